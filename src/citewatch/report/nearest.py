"""What a reader is given where there is no answer: the nearest text, and the pages that were read."""

from typing import NamedTuple

from citewatch.models.answer import NearestText
from citewatch.models.report import Report
from citewatch.models.retrieval import Retrieval
from citewatch.report.sources import Sources


class NearestOnPage(NamedTuple):
    nearest: NearestText
    page: Retrieval
    link: str


def nearest_on_pages(report: Report) -> list[NearestOnPage]:
    pages = {each.retrieval_id: each for each in report.retrievals}
    return [
        NearestOnPage(each, pages[each.retrieval_id], _link(each, pages[each.retrieval_id], report))
        for each in report.nearest
    ]


def uncited_pages(report: Report) -> list[Retrieval]:
    """Those that were read, if the question or a part of it is left open."""
    is_open = report.status == "no_evidence" or any(gap.reason == "unanswered_part" for gap in report.gaps)
    if not (report.nearest or is_open):
        return []
    cited = {source.retrieval.url for source in Sources(report).listed}
    read = {each.url: each for each in report.retrievals if each.outcome == "ok" and each.url not in cited}
    return list(read.values())


def _link(nearest: NearestText, page: Retrieval, report: Report) -> str:
    numbers = (
        each.page
        for each in report.passages
        if each.retrieval_id == nearest.retrieval_id and each.start <= nearest.start < each.end
    )
    number = next(numbers, None)
    return f"{page.url.partition('#')[0]}#page={number}" if number else page.url
