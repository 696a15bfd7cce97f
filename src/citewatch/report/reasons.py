"""A record's cause as a reader is told it. A record that has none is told by its state and its stored detail."""

from dataclasses import dataclass

from citewatch.causes import Cause, pages, searches, status_cause
from citewatch.models.answer import Gap
from citewatch.models.retrieval import Retrieval
from citewatch.models.search import Search
from citewatch.report.addresses import readable
from citewatch.report.escape import clip

LONGEST_REASON = 400
_LONGEST_DETAIL = 2000
_LIMITS = {"since": "date"}


@dataclass(frozen=True)
class Reason:
    sentence: str
    """What happened, for a reader who has never run citewatch."""
    detail: str = ""
    """The stored message and the cure, for whoever runs it."""

    def __str__(self) -> str:
        """For a place that has no room beneath."""
        return f"{self.sentence} Details: {self.detail}".strip() if self.detail else self.sentence


def reason(sentence: str, *details: str | None) -> Reason:
    told = " ".join(full_stop(detail) for detail in details if detail)
    return Reason(clip(readable(sentence), 2 * LONGEST_REASON), clip(readable(told), _LONGEST_DETAIL))


def worded(cause: Cause | None, detail: str | None) -> Reason | None:
    """None if there is no cause with a sentence."""
    if cause and cause.is_known and cause.sentence:
        return reason(cause.sentence, *cause.particulars(detail or ""))
    return None


def page_reason(page: Retrieval) -> Reason:
    cause, detail = page.cause, page.detail
    if cause is None and page.outcome == "http_error" and page.http_status:
        detail = detail or f"HTTP {page.http_status}"
        # A redirect's status does not say what was wrong with it.
        cause = status_cause(page.http_status) if page.http_status >= 400 else None
    return worded(cause, detail) or reason(pages.OUTCOMES.get(page.outcome, "It could not be read."), detail)


def search_reason(search: Search) -> Reason:
    status = f"HTTP {search.http_status}" if search.state == "http_error" and search.http_status else ""
    detail = search.detail or status
    task = f"Task {clip(search.task_id, 80)}" if search.task_id and search.task_id not in detail else None
    told = worded(search.cause, detail)
    sentence = told.sentence if told else searches.STATES["partial" if search.partial else search.state]
    if search.ignored:
        limits = " or ".join(_LIMITS.get(option, option) for option in search.ignored)
        sentence += f" This service cannot limit a search by {limits}."
    return reason(sentence, detail, task)


def gap_reason(gap: Gap) -> Reason:
    return worded(gap.cause, gap.detail) or reason(gap.detail)


def full_stop(text: str) -> str:
    text = text.strip()
    return text if text.endswith((".", "!", "?", "…", "。", "！", "？")) else f"{text}."
