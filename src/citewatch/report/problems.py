"""What a run tried to read or search and could not, each with its reason."""

from itertools import chain
from typing import NamedTuple

from citewatch.models.answer import Gap
from citewatch.models.report import Report
from citewatch.models.search import Search
from citewatch.report.escape import clip
from citewatch.report.reasons import LONGEST_REASON, Reason, page_reason, reason, search_reason

_SEARCH_STATES = {
    "pending": "still pending",
    "transport_error": "could not be reached",
    "http_error": "failed",
    "unmapped": "gave a reply that is not a list of results",
    "empty": "found nothing",
    "observed": "answered",
}
# Gaps that say why there is no answer. One of them follows the status.
VERDICT_GAPS = {"no_answer", "nothing_relevant", "all_excluded", "no_results"}
# Gaps that repeat, for programs, what a reader finds under the searches and the unread pages.
LISTED_GAPS = {"search_failed", "search_pending", "fetch_failed"}


class ReportedProblem(NamedTuple):
    subject: str
    reason: Reason


def has_read_nothing(report: Report) -> bool:
    has_a_page = any(page.outcome == "ok" for page in report.retrievals)
    return report.status == "failed" or not (has_a_page or report.claims)


def is_a_written_brief(report: Report) -> bool:
    """One that waits for review or has read nothing is told as any other run is, with its cures."""
    return bool(report.sections) and report.status != "awaiting_review" and not has_read_nothing(report)


def why_no_answer(report: Report) -> Gap | None:
    old = (gap for gap in report.gaps if gap.reason == "only_old_pages")
    verdicts = (gap for gap in report.gaps if gap.reason in VERDICT_GAPS)
    return next(chain(old, verdicts), None) if report.status == "no_evidence" else None


def other_gaps(report: Report) -> list[Gap]:
    """The gaps that no other part of a written report tells."""
    told = LISTED_GAPS | ({"not_reviewed"} if report.status == "awaiting_review" else set())
    verdict = why_no_answer(report)
    if verdict and verdict.reason == "only_old_pages":
        told |= {"no_answer"}
    return [gap for gap in report.gaps if gap.reason not in told and gap is not verdict]


def unread_pages(report: Report) -> list[ReportedProblem]:
    failed = (retrieval for retrieval in report.retrievals if retrieval.outcome != "ok")
    return list(dict.fromkeys(ReportedProblem(each.requested_url, page_reason(each)) for each in failed))


def search_ending(search: Search) -> str:
    """As a gap stores it, and as `search` and `doctor` tell it to the one who runs them."""
    if search.state in ("transport_error", "http_error") and search.cause and search.detail:
        return clip(search.detail, LONGEST_REASON)  # It says what happened better than the state does.
    ending = _SEARCH_STATES[search.state]
    if search.task_id:
        ending += f" (task {clip(search.task_id, 80)})"
    if search.detail:
        ending += f": {clip(search.detail, LONGEST_REASON)}"
    elif search.state == "http_error" and search.http_status:
        ending += f": HTTP {search.http_status}"
    if search.ignored:
        ending += f", ignoring {', '.join(search.ignored)}"
    return ending


def engine_and_ending(search: Search) -> str:
    """With the engine named once."""
    ending = search_ending(search)
    return ending if ending.startswith(f"{search.engine} ") else f"{search.engine}: {ending}"


def troubled_searches(report: Report) -> list[ReportedProblem]:
    """An empty search is worth a line only when there is no answer."""
    fine = ("observed", "empty") if report.claims else ("observed",)
    notices = dict.fromkeys(
        ReportedProblem(f"{each.engine}:", reason(each.notice)) for each in report.searches if each.notice
    )
    return list(notices) + [
        ReportedProblem(
            f"{each.engine} “{clip(each.query, 60)}”:" if each.query else f"{each.engine}:",
            search_reason(each),
        )
        for each in report.searches
        if each.state not in fine or each.ignored or each.partial
    ]
