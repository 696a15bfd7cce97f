"""What changed in the answer since the baseline."""

from collections.abc import Mapping, Sequence

from citewatch.models.changes import Baseline, Change, Changes, StandingClaim
from citewatch.models.document import Document, Source
from citewatch.models.report import Report


def compare(
    question: str,
    baseline: Baseline | None,
    earlier: Mapping[str, Document],
    report: Report,
    sources: Sequence[Source],
) -> tuple[Changes, Baseline]:
    read = {source.retrieval.requested_url: source.document for source in sources}
    urls = {each.retrieval_id: each.requested_url for each in report.retrievals}
    claims = [
        StandingClaim(url=urls[each.retrieval_id], quote=each.quote, start=each.start, link=each.link)
        for claim in report.claims
        for each in claim.citations
    ]
    items = [
        Change(kind="withdrawn", before=claim.quote, url=claim.url)
        for claim in (baseline.claims if baseline else [])
        if claim.url in read and claim.quote not in read[claim.url].text
    ]
    pages = {url: document.document_id for url, document in read.items()}
    changes = Changes(previous_run_id=baseline.run_id if baseline else None, changed=bool(items), items=items)
    return changes, Baseline(run_id=report.run_id, claims=claims, pages=pages)
