"""From retrieved pages to evidence: which candidates were read, and which of those may be cited."""

from collections.abc import Sequence
from datetime import date

from citewatch.causes import Cause
from citewatch.flows.runtime.context import RunContext
from citewatch.flows.steps.candidate_queue import CandidateQueue
from citewatch.flows.steps.reconvert import EarlierBody, reconvert
from citewatch.flows.steps.retrieved_pages import RetrievedPages
from citewatch.models.document import Document, Source
from citewatch.models.evidence import Decision, Review
from citewatch.models.report import Report
from citewatch.models.search import Candidate
from citewatch.models.urls import host_in, hostname
from citewatch.storage.decisions import load_decisions
from citewatch.storage.pages import documents_with_text, text_sha256
from citewatch.tasks.answer.evidence import ReviewedPages
from citewatch.tasks.decide import decided, standing_decisions
from citewatch.text.timing import is_from_the_future

AUTOMATIC = "citewatch"


def match_retrievals(
    queue: CandidateQueue, pages: RetrievedPages, prefer_hosts: Sequence[str]
) -> tuple[CandidateQueue, list[Source]]:
    """Ties each chosen candidate to its retrieval. The sources are the pages that were read, each once."""
    sources: dict[str, Source] = {}
    candidates = []
    for candidate_id, url in queue.chosen.items():
        retrieval = pages.retrieval(url)
        document = pages.document(retrieval)
        candidate = queue.by_id[candidate_id].replace(
            retrieval_id=retrieval.retrieval_id,
            reviewed_by=AUTOMATIC,
            reviewed_at=None,
            evidence_state="retrieved" if document else "discovery_only",
        )
        if document is None:
            candidate = candidate.reviewed("inaccessible", retrieval.failure)
            if retrieval.outcome != "ok":
                candidate = candidate.replace(review_reason=f"{retrieval.outcome}: {retrieval.detail}")
        elif first := sources.get(retrieval.url):
            candidate = candidate.reviewed("superseded", Cause.of("same_page", candidate=first.candidate_id))
        else:
            preferred = host_in(hostname(retrieval.url) or "", prefer_hosts)
            sources[retrieval.url] = Source(
                candidate_id=candidate_id, retrieval=retrieval, document=document, preferred=preferred
            )
        candidates.append(candidate)
    return queue.with_changed(candidates), list(sources.values())


def people_decisions(run: RunContext, question: str, sources: Sequence[Source]) -> dict[str, Decision]:
    """By candidate id, those that still hold. One made on another converter's text holds for the same page."""
    by_url = {source.retrieval.url: source for source in sources}
    with run.store.reading() as db:
        decisions = [each for each in load_decisions(db, question) if each.url in by_url]
        judged = documents_with_text(db, [each.text_sha256 for each in decisions])
    bodies = {
        number: EarlierBody(document.content_sha256, document.media_type, by_url[each.url])
        for number, each in enumerate(decisions)
        if (document := _judged_otherwise(judged.get(each.text_sha256, []), by_url[each.url].document))
    }
    for number, document in reconvert(run.store, run.settings.convert, bodies).items():
        decisions[number] = decisions[number].replace(text_sha256=text_sha256(document.text))
    return standing_decisions(sources, decisions)


def _judged_otherwise(judged: Sequence[Document], now: Document) -> Document | None:
    """The document that a person saw, if today's converter does not make that text. The same bytes come first."""
    if any(each.recipe == now.recipe or each.text == now.text for each in judged):
        return None
    return max(judged, key=lambda each: each.content_sha256 == now.content_sha256, default=None)


def passed_over(earlier: Report) -> frozenset[str | None]:
    """The retrieval ids of the pages that a resumed run goes on without. With none approved, it waits on."""
    if not any(each.review_state == "relevant" for each in earlier.candidates):
        return frozenset()
    return frozenset(each.retrieval_id for each in earlier.candidates if each.review_state == "needs_review")


def without_later_pages(
    queue: CandidateQueue, sources: list[Source], as_of: date
) -> tuple[CandidateQueue, list[Source]]:
    """Seen from a past day, the pages that were published since do not exist."""
    later = {
        each.candidate_id: each.document.published_at
        for each in sources
        if is_from_the_future(each.document, as_of)
    }
    left_out = (
        queue.by_id[key].reviewed("irrelevant", Cause.of("published_later", day=str(day), as_of=str(as_of)))
        for key, day in later.items()
    )
    return queue.with_changed(left_out), [each for each in sources if each.candidate_id not in later]


def record_reviews(queue: CandidateQueue, reviewed: ReviewedPages) -> CandidateQueue:
    """The queue with the review that stands for each page that was read."""

    def judged(candidate: Candidate, review: Review | Decision) -> Candidate:
        if isinstance(review, Decision):
            return decided(candidate, review)
        candidate = candidate.reviewed(review.state, review.cause)
        return candidate.replace(reviewed_by=None) if review.state == "needs_review" else candidate

    return queue.with_changed(
        judged(queue.by_id[source.candidate_id], review)
        for source, review in zip(reviewed.sources, reviewed.reviews, strict=True)
    )
