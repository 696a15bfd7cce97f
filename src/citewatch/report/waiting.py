"""The pages of a run that are put before a person."""

from typing import NamedTuple

from citewatch.models.report import Report
from citewatch.models.search import Candidate
from citewatch.report import wording
from citewatch.report.candidates import CandidateWords
from citewatch.report.reasons import Reason

# An answer nearly always quotes one of a run's first few passages, so a reviewer sees each of those.
_LEADING_PASSAGES = 5


class WaitingPage(NamedTuple):
    candidate: Candidate
    title: str
    url: str
    reason: Reason
    passages: list[str]
    """Whole, and best first."""


def pages_to_review(report: Report) -> list[WaitingPage]:
    """Each page once: those that wait for a person, and those that a person has decided on."""
    words, passages = CandidateWords(report), leading_passages(report)
    found: dict[str, WaitingPage] = {}
    for each in report.candidates:
        page = words.page(each)
        if page and page.outcome == "ok" and (each.reviewed_at or each.review_state == "needs_review"):
            shown = passages.get(page.retrieval_id, [])
            title = words.title(each) or wording.title(page)
            found.setdefault(page.url, WaitingPage(each, title, page.url, words.reason(each), shown))
    return list(found.values())


def waiting_pages(report: Report) -> list[WaitingPage]:
    pages = pages_to_review(report) if report.status == "awaiting_review" else []
    return [each for each in pages if each.candidate.review_state == "needs_review"]


def leading_passages(report: Report) -> dict[str, list[str]]:
    """By retrieval id, the page's best passage and any others that lead the run."""
    found: dict[str, list[str]] = {}
    for place, passage in enumerate(report.passages):
        if place < _LEADING_PASSAGES or passage.retrieval_id not in found:
            found.setdefault(passage.retrieval_id, []).append(passage.text)
    return found
