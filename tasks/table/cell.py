"""One question's report as a cell."""

from collections.abc import Sequence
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
_WAYS = {
    "source_unread": ("url", "file"),
    "links_unread": ("crawl", "link"),
    "results_unread": ("search", "capture"),
}
_NEVER_FETCHED = ("deny_hosts", "allow_hosts", "invalid_web_url", "outranked")
_OF_NO_ANSWER = ("no_answer", "nothing_relevant")
_MORE_TELLING = ("subject_not_found", "needs_calculation", "llm_unsupported", "too_unsure", "only_old_pages")


def unaskable(question: str, fault: Gap) -> Cell:
    return Cell(question=question, status="no_evidence", gaps=[fault])


def cell_from(report: Report, question: Question, retrievals: Sequence[Retrieval] = ()) -> Cell:
    """`retrievals` are those of the pages that were chosen for it."""
    idle = _of_other_files(report, retrievals)
    unread = _unread(report, retrievals)
    given = [unread.pop("source_unread")] if "source_unread" in unread else []
    gaps = [*given, *(gap for gap in report.gaps if gap not in idle)]
    if not report.claims:
        if any(gap.reason in _MORE_TELLING for gap in gaps):
            gaps = [gap for gap in gaps if gap.reason not in _OF_NO_ANSWER]
        # Any page that was found and not read may have the answer.
        gaps[1:1] = unread.values()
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


def _unread(report: Report, retrievals: Sequence[Retrieval]) -> dict[str, Gap]:
    """By their codes, the gaps that name the pages which it went without. If all failed, the report has one already."""
    if any(gap.reason == "fetch_failed" for gap in report.gaps):
        return {}
    failed = {page.requested_url: page.failure for page in retrievals if page.outcome != "ok"}
    for candidate in report.candidates:
        cause = candidate.cause
        # A remark beside a row's addresses, such as `(old)`, is no page.
        if candidate.found_via == "url" and cause and cause.code in _NEVER_FETCHED and "/" in candidate.url:
            failed[page_url(candidate.url)] = cause
    gaps = {}
    for code, ways in _WAYS.items():
        found = (each.resolved_url or each.url for each in report.candidates if each.found_via in ways)
        urls = {page_url(url) for url in found if isinstance(url, str)}
        if unread := [(url, failed.pop(url)) for url in list(failed) if url in urls]:
            named = unread[:_MOST_NAMED]
            causes = (Cause.of("at_url", failure, url=url) for url, failure in named)
            names = ", ".join(_name(url) for url, _ in named) + (", …" if len(unread) > len(named) else "")
            gaps[code] = Gap.of(code, *causes, count=len(unread), names=names)
    return gaps


def _of_other_files(report: Report, retrievals: Sequence[Retrieval]) -> list[Gap]:
    """The guessed encodings of files that its answer does not quote. An unread page may still change an answer."""
    cited = {citation.retrieval_id for claim in report.claims for citation in claim.citations}
    others = (page for page in retrievals if cited and page.retrieval_id not in cited)
    return [gap for page in others for gap in caveat_gaps([page]) if gap.reason == "encoding_guessed"]


def _name(url: str) -> str:
    return unquote(url.rpartition("/")[2]) if url.startswith("file:") else url


def _text(report: Report, question: Question) -> str:
    """Each part's short answer, or else its quotes."""
    most = 1 if question.shape in ("fact", "yes_no") else None
    parts = (
        answer.text or "\n".join(report.claims[number].text for number in answer.claims[:most])
        for answer in report.answers
    )
    return "; ".join(parts) or report.claims[0].text
