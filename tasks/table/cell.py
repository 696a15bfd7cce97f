"""One question's report as a cell."""

from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from citewatch.causes import Cause
from citewatch.models.answer import Gap
from citewatch.models.report import Report
from citewatch.models.retrieval import Retrieval
from citewatch.models.table import Cell
from citewatch.models.urls import page_url
from citewatch.tasks.caveats import caveat_gaps
from citewatch.text.questions import Question

_MOST_NAMED = 5
_OF_NO_ANSWER = ("no_answer", "nothing_relevant")
_MORE_TELLING = ("subject_not_found", "needs_calculation", "llm_unsupported", "too_unsure", "only_old_pages")


def unaskable(question: str, fault: Gap) -> Cell:
    return Cell(question=question, status="no_evidence", gaps=[fault])


def cell_from(report: Report, question: Question, retrievals: Sequence[Retrieval] = ()) -> Cell:
    """`retrievals` are those of the pages that were chosen for it."""
    idle = _of_other_files(report, retrievals)
    gaps = [*_unread(report, retrievals), *(gap for gap in report.gaps if gap not in idle)]
    if not report.claims:
        if any(gap.reason in _MORE_TELLING for gap in gaps):
            gaps = [gap for gap in gaps if gap.reason not in _OF_NO_ANSWER]
        gaps[1:1] = _unread_links(report, retrievals)
        is_failed = report.status == "failed" or any(each.state == "pending" for each in report.searches)
        status = "failed" if is_failed else "no_evidence"
        return Cell(
            question=report.question, status=status, gaps=gaps, nearest=report.nearest[:1], steps=report.steps
        )
    only = report.answers[0] if len(report.answers) == 1 and not report.conflicts else None
    return Cell(
        value=only.value if only else None,
        span=only.span if only else None,
        question=report.question,
        status="conflicting" if report.conflicts else "answered",
        text=None if report.conflicts else _text(report, question),
        confidence=min(
            (each.confidence for each in report.answers if each.confidence is not None), default=None
        ),
        claims=report.claims,
        conflicts=report.conflicts,
        gaps=gaps,
        steps=report.steps,
    )


def _unread(report: Report, retrievals: Sequence[Retrieval]) -> Iterator[Gap]:
    """The gap for the user's own pages and files that failed. If all failed, the report has one already."""
    return _failures("source_unread", ("url", "file"), report, retrievals)


def _unread_links(report: Report, retrievals: Sequence[Retrieval]) -> Iterator[Gap]:
    """The gap for the pages that a crawl or a link led to and that failed, any of which may have the answer."""
    return _failures("links_unread", ("crawl", "link"), report, retrievals)


def _failures(
    code: str, ways: Sequence[str], report: Report, retrievals: Sequence[Retrieval]
) -> Iterator[Gap]:
    urls = {page_url(each.url) for each in report.candidates if each.found_via in ways}
    failed = [page for page in retrievals if page.outcome != "ok" and page.requested_url in urls]
    if failed and not any(gap.reason == "fetch_failed" for gap in report.gaps):
        named = failed[:_MOST_NAMED]
        causes = (Cause.of("at_url", page.failure, url=page.requested_url) for page in named)
        names = ", ".join(map(_name, named)) + (", …" if len(failed) > len(named) else "")
        yield Gap.of(code, *causes, count=len(failed), names=names)


def _of_other_files(report: Report, retrievals: Sequence[Retrieval]) -> list[Gap]:
    """The guessed encodings of files that its answer does not quote. An unread page may still change an answer."""
    cited = {citation.retrieval_id for claim in report.claims for citation in claim.citations}
    others = (page for page in retrievals if cited and page.retrieval_id not in cited)
    return [gap for page in others for gap in caveat_gaps([page]) if gap.reason == "encoding_guessed"]


def _name(page: Retrieval) -> str:
    url = page.requested_url
    return unquote(url.rpartition("/")[2]) if url.startswith("file:") else url


def _text(report: Report, question: Question) -> str:
    """Each part's short answer, or else its quotes."""
    most = 1 if question.shape in ("fact", "yes_no") else None
    parts = (
        answer.text or "\n".join(report.claims[number].text for number in answer.claims[:most])
        for answer in report.answers
    )
    return "; ".join(parts) or report.claims[0].text
