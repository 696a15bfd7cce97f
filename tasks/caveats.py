"""What a report must say of sources that were read only in part, or by OCR."""

from collections.abc import Iterable
from urllib.parse import unquote

from citewatch.causes import Cause
from citewatch.models.answer import Answer, Claim, Gap, PartAnswer, with_premises
from citewatch.models.retrieval import Retrieval

# Just under "sure". The fitted chance knows nothing of a misread digit.
MOST_FROM_A_SCAN = 0.79
_MOST_GAPS = 10


def caveat_gaps(retrievals: Iterable[Retrieval], claims: Iterable[Claim] = ()) -> list[Gap]:
    """One for each caveat, first those that `claims` cite. Beyond ten, one gap counts the other sources."""
    cited = {citation.retrieval_id for claim in claims for citation in claim.citations}
    pages = {page.retrieval_id: page for page in retrievals if page.caveats}
    ordered = sorted(pages.values(), key=lambda page: page.retrieval_id not in cited)
    caveats: list[tuple[Retrieval, Cause]] = [(page, caveat) for page in ordered for caveat in page.caveats]
    gaps = [Gap.of("in_file", caveat, name=_name(page.url)) for page, caveat in caveats[:_MOST_GAPS]]
    others = {page.retrieval_id for page, _ in caveats[_MOST_GAPS:]}
    return [*gaps, Gap.of("more_caveats", count=len(others))] if others else gaps


def unsure_of_scans(found: Answer) -> Answer:
    def capped(answer: PartAnswer) -> PartAnswer:
        claims = (found.claims[index] for index in with_premises(answer.claims, found.claims))
        if answer.confidence and any(citation.scanned for claim in claims for citation in claim.citations):
            return answer.replace(confidence=min(answer.confidence, MOST_FROM_A_SCAN))
        return answer

    return found.replace(answers=list(map(capped, found.answers)))


def _name(url: str) -> str:
    return unquote(url.rpartition("/")[2]) if url.startswith("file:") else url
