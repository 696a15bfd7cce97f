"""What a report must say of sources that were read only in part or by OCR, or that are old versions."""

from collections.abc import Iterable, Mapping
from urllib.parse import unquote

from citewatch.causes import Cause
from citewatch.models.answer import Answer, Claim, Gap, PartAnswer, with_premises
from citewatch.models.document import Source
from citewatch.models.retrieval import Retrieval
from citewatch.tasks.editions import current_address, is_asked_for, is_old
from citewatch.text.questions import Question

# Just under "sure". The fitted chance knows nothing of a misread digit.
MOST_FROM_A_SCAN = 0.79
_MOST_FROM_AN_OLD_VERSION = 0.6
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


def unsure_of_old_versions(question: Question, found: Answer, sources: Mapping[str, Source]) -> Answer:
    """An answer that only an old version of a page gives says so, unless that version was asked for."""

    def is_outdated(source: Source) -> bool:
        url, document = source.retrieval.url, source.document
        return is_old(url, document) and not is_asked_for(question, url, document.title)

    answers, gaps = [], []
    for answer in found.answers:
        claims = (found.claims[index] for index in with_premises(answer.claims, found.claims))
        pages = (citation.retrieval_id for claim in claims for citation in claim.citations)
        cited = [sources[page] for page in pages if page in sources]
        if not cited or not all(map(is_outdated, cited)):
            answers.append(answer)
            continue
        url = cited[0].retrieval.url
        current = current_address(url, cited[0].document)
        gaps.append(
            Gap.of("has_newer_version", url=current) if current else Gap.of("from_old_version", url=url)
        )
        confidence = answer.confidence and min(answer.confidence, _MOST_FROM_AN_OLD_VERSION)
        answers.append(answer.replace(confidence=confidence))
    return found.replace(answers=answers, gaps=[*gaps, *found.gaps])


def _name(url: str) -> str:
    return unquote(url.rpartition("/")[2]) if url.startswith("file:") else url
