"""The outages of a watch's pages. Each stands alone: what other pages do neither begins nor ends it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from citewatch.models.changes import PageOutage
from citewatch.models.report import Report
from citewatch.models.urls import page_url
from citewatch.report.addresses import readable
from citewatch.report.escape import clip
from citewatch.report.reasons import LONGEST_REASON, page_reason
from citewatch.report.wording import count


class LastRead(NamedTuple):
    run_id: str
    at: datetime


@dataclass
class Outage:
    """Of the pages that went down in the same run and, if they have, came back in the same run."""

    urls: list[str]
    reports: list[Report] = field(default_factory=list)
    """The runs that could not read them."""
    ended_by: Report | None = None
    were_read: bool = False
    """If it has ended and they were not, the watch no longer needs them."""


def pages_down(report: Report) -> list[str]:
    """Those that the watch names or stands on, and that this run could not read."""
    changes = report.changes
    if changes is None:
        return []
    if changes.page_outages:
        return [outage.url for outage in changes.page_outages]
    named = {candidate.retrieval_id for candidate in report.candidates if candidate.found_via == "url"}
    failed = (page for page in report.retrievals if page.retrieval_id in named and page.outcome != "ok")
    lost = (item.url for item in changes.items if item.kind == "unreachable")
    return list(dict.fromkeys([*lost, *(page_url(page.requested_url) for page in failed)]))


def could_not_read(what: str, runs: int) -> str:
    return f"could not read {what} {'in its latest run' if runs == 1 else f'{runs:,} times in a row'}"


def pages_missed(alike: Sequence[PageOutage]) -> str:
    """`could not read a page 3 times in a row`, of pages that went down in the same run."""
    return could_not_read("a page" if len(alike) == 1 else count(len(alike), "page"), alike[0].runs)


def why_down(report: Report, urls: Iterable[str]) -> list[str]:
    """A line for each."""
    tried = {page_url(url): page for page in report.retrievals for url in (page.url, page.requested_url)}

    def why(url: str) -> str:
        if url not in tried:
            return "It was not among the sources that the run could open."
        if tried[url].outcome == "ok":
            return "It showed an outage notice in place of its text."
        return str(page_reason(tried[url]))

    return [clip(f"{readable(url)}: {why(url)}", 2 * LONGEST_REASON) for url in urls]


def outages(reports: Sequence[Report]) -> list[Outage]:
    """In the order in which they began. A run that never got to a page says nothing of it."""
    found: list[Outage] = []
    going_on: list[Outage] = []
    for report in reports:
        down, read = dict.fromkeys(pages_down(report)), _pages_read(report)
        for outage in going_on:
            over = [url for url in outage.urls if url not in down and (report.changes or url in read)]
            for were_read in (True, False):
                if urls := [url for url in over if (url in read) == were_read]:
                    found.append(Outage(urls, list(outage.reports), report, were_read))
            ended = set(over)
            outage.urls = [url for url in outage.urls if url not in ended]
        going_on = [outage for outage in going_on if outage.urls]
        known = {url for outage in going_on for url in outage.urls}
        if begun := [url for url in down if url not in known]:
            going_on.append(Outage(begun))
        for outage in going_on if report.changes else []:
            outage.reports.append(report)
    return sorted([*found, *going_on], key=lambda outage: outage.reports[0].started_at)


def last_read(reports: Sequence[Report]) -> dict[str, LastRead | None]:
    """For each page that is down in the last of these runs. None if none of them, nor their records, can say."""
    latest = reports[-1]
    found: dict[str, LastRead | None] = dict.fromkeys(pages_down(latest))
    for outage in latest.changes.page_outages if latest.changes else []:
        if outage.last_read_run_id and outage.last_read_at:
            found[outage.url] = LastRead(
                outage.last_read_run_id, outage.last_read_at.astimezone(latest.started_at.tzinfo)
            )
    unknown = {url for url, read in found.items() if read is None}
    for report in reversed(reports[:-1] if unknown else []):
        for url in unknown & _pages_read(report) if report.changes else ():
            found[url] = found[url] or LastRead(report.run_id, report.started_at)
    return found


def _pages_read(report: Report) -> set[str]:
    """A table's report lists few of its retrievals, so its answers speak for their pages."""
    fetched = (page for page in report.retrievals if page.outcome == "ok")
    read = {page_url(url) for page in fetched for url in (page.url, page.requested_url)}
    answers = report.changes.answers if report.changes else []
    return (read | {claim.url for answer in answers for claim in answer.claims}) - set(pages_down(report))
