"""A watch's runs as periods: each change stands alone, and like runs in a row are told once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from itertools import takewhile
from typing import NamedTuple, TypeVar

from citewatch.models.changes import Change, distinct_changes
from citewatch.models.report import Report
from citewatch.models.table import Table
from citewatch.report import wording
from citewatch.report.changes import OUTAGE, causes, doubt_and_advice, label, lost_searches, short
from citewatch.report.outages import Outage, outages, pages_down, why_down
from citewatch.report.readings import answers_read

NEW_QUESTION = wording.Label("New question, new baseline", "good")
PARTLY_READ = wording.Label("No change on the pages that were up", "faint")
_ALL_DOWN = wording.Label("Nothing was read", "bad")
_MOST_ALERTS = 3

Result = TypeVar("Result", Report, Table)


class Beyond(NamedTuple):
    """What a history needs of the store besides the reports that it shows."""

    is_cut: bool = False
    """There are earlier runs."""
    last_compared: Report | None = None
    """The run that set today's baseline, which may be one of those."""
    listed: Mapping[str, Sequence[str]] = {}
    """As that baseline has them: the first items of each list that is watched."""
    tables: Sequence[Table] = ()
    """If the watch is of a table, those of the runs that its standing answers come from."""


def in_zone(results: Sequence[Result], zone: tzinfo | None) -> list[Result]:
    """A history tells each time in the zone that it is given in."""
    return [
        result.replace(
            started_at=result.started_at.astimezone(zone),
            retrievals=[
                each.replace(retrieved_at=each.retrieved_at.astimezone(zone)) for each in result.retrievals
            ],
        )
        for result in results
    ]


def moment(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M %Z}"


def when(reports: Sequence[Report]) -> str:
    return " to ".join(dict.fromkeys(moment(reports[index].started_at) for index in (0, -1)))


def which_runs(reports: Sequence[Report]) -> str:
    last = f"run {reports[-1].run_id}"
    return f"{len(reports):,} runs, ending with {last}" if len(reports) > 1 else last


@dataclass
class Period:
    label: wording.Label
    reports: list[Report]
    next_run: Report | None = None

    @property
    def question(self) -> str:
        """Where another was asked before or after."""
        is_last = self.next_run and self.next_run.question != self.reports[0].question
        return self.reports[0].question if self.label == NEW_QUESTION or is_last else ""

    @property
    def is_baseline(self) -> bool:
        return self.label in (wording.BASELINE, NEW_QUESTION)

    @property
    def notes(self) -> list[str]:
        first, last, runs = self.reports[0], self.reports[-1], which_runs(self.reports)
        if self.label.tone == "bad":
            return [*dict.fromkeys([*causes(first), *causes(last)]), self._end, runs]
        if self.is_baseline and first.changes and first.changes.doubt:
            return [doubt_and_advice(first), runs]
        if last.claims or (last.changes and last.changes.answers):
            return [*(lost_searches(last) if last.changes and last.changes.outage else []), runs]
        return [runs, wording.what_happened(last)]

    @property
    def _end(self) -> str:
        if self.next_run is None:
            return "It has not ended."
        is_still_ailing = _is_blind(self.next_run) or pages_down(self.next_run)
        return (
            f"{'Lasted until' if is_still_ailing else 'Working again on'} {moment(self.next_run.started_at)}."
        )

    @property
    def changes(self) -> list[Change]:
        every = (item for report in self.reports if report.changes for item in report.changes.news)
        return distinct_changes(every)


def periods(reports: Sequence[Report]) -> list[Period]:
    """Without the runs of which the outages of their pages say all."""
    found: list[Period] = []
    has_baseline = False
    for report in reports:
        own, last = label(report), found[-1] if found else None
        if own == wording.BASELINE and has_baseline:
            own = NEW_QUESTION
        elif own == OUTAGE and pages_down(report):
            own = PARTLY_READ if answers_read(report) or report.claims else _ALL_DOWN
        has_baseline |= report.changes is not None
        stands_alone = has_news(report) or own == NEW_QUESTION
        is_alike = last and (last.reports[0].question, disputes(last.reports[0])) == (
            report.question,
            disputes(report),
        )
        if last and last.label == own and is_alike and not stands_alone:
            last.reports.append(report)
            continue
        if last:
            last.next_run = report
        found.append(Period(own, [report]))
    return [period for period in found if period.label != _ALL_DOWN]


def of_latest_question(reports: Sequence[Report]) -> list[Report]:
    return list(takewhile(lambda each: each.question == reports[-1].question, reversed(reports)))[::-1]


def disputes(report: Report) -> list[str]:
    """A sentence for each answer that is disputed after this run."""
    answers = [answer for answer in report.changes.answers if answer.sides] if report.changes else []
    told = [f"{answer.cell or 'The answer'} is {short(answer)}." for answer in answers]
    rest = len(told) - _MOST_ALERTS
    return [*told[:_MOST_ALERTS], f"Disputed as well: {rest:,} more."] if rest > 0 else told


def legend(reports: Sequence[Report]) -> dict[str, str]:
    """What the dots of these runs mean, by their class in the style sheet."""
    meanings: dict[str, dict[str, None]] = {}
    for own in map(label, reports):
        if own != OUTAGE:
            meanings.setdefault(own.tone, {})[own.text] = None
    found = {tone: " or ".join(texts).capitalize() for tone, texts in meanings.items()}
    if any(label(report) == OUTAGE or pages_down(report) for report in reports):
        found["bad"] = "Failed, or a source was down" if "bad" in found else "A source was down"
    return found


def places(reports: Sequence[Report]) -> list[float]:
    """Where each run lies between the first (0) and the last (1)."""
    times = [report.started_at.timestamp() for report in reports]
    return [(each - times[0]) / (times[-1] - times[0]) if times[-1] > times[0] else 0.5 for each in times]


def history_summary(reports: Sequence[Report], beyond: Beyond) -> str:
    if not reports:
        return "This watch has not run yet."
    own, since = of_latest_question(reports), moment(reports[0].started_at)
    runs = f"{wording.count(len(reports), 'run')} since {since}."
    if beyond.is_cut:
        runs = f"Only the latest {_runs(len(reports))}, since {since}."
    if len(own) < len(reports):
        runs += f" This question has been asked since {moment(own[0].started_at)}."
    is_whole = len(own) < len(reports) or not beyond.is_cut
    return f"{runs} {_how_it_moved(own, '' if is_whole else ' in that time')}"


def _how_often(reports: Sequence[Report], within: str) -> str:
    times = f"once{within}, on" if len(reports) == 1 else f"{len(reports):,} times{within}, last on"
    return f"{times} {moment(reports[-1].started_at)}"


def _how_it_moved(reports: Sequence[Report], within: str) -> str:
    """`within` limits what is said to the runs that are shown."""
    regrouped = [report for report in reports if report.changes and report.changes.row_changes]
    rows = f" Rows were added or removed {_how_often(regrouped, within)}." if regrouped else ""
    return _how_the_answer_moved(reports, within) + rows


def _how_the_answer_moved(reports: Sequence[Report], within: str) -> str:
    if changed := [report for report in reports if report.changes and report.changes.changed]:
        return f"The answer changed {_how_often(changed, within)}."
    looked = [report for report in reports if report.status not in ("failed", "awaiting_review")]
    if not looked:
        return f"No run has got as far as an answer{within or ' yet'}."
    if not any(report.claims or (report.changes and report.changes.answers) for report in looked):
        return f"No answer has been found{within or ' yet'}."
    if looked[-1] is not reports[-1] or _is_blind(looked[-1]) or pages_down(looked[-1]):
        return f"No change has been seen{within}, but the latest run could not check all of the answer."
    return f"The answer did not change{within}." if within else "The answer has not changed."


def alerts(reports: Sequence[Report], beyond: Beyond) -> list[str]:
    """What is wrong now: the latest runs if they failed, and each page that is down."""
    told = []
    if blind := list(takewhile(_is_blind, reversed(reports)))[::-1]:
        fault = "failed" if blind[-1].status == "failed" else "could not read every source"
        since = _since(blind, is_older=beyond.is_cut and blind[0] is reports[0])
        why = lost_searches(blind[-1]) if pages_down(blind[-1]) else causes(blind[-1])
        told.append([f"The latest {_runs(len(blind))} {fault}, {since}", *why[:1]])
    going_on = [outage for outage in outages(reports) if outage.ended_by is None]
    for outage in going_on[:_MOST_ALERTS]:
        pages = "A page" if len(outage.urls) == 1 else wording.count(len(outage.urls), "page")
        since = _since(outage.reports, is_older=began_earlier(outage, reports, beyond))
        told.append([f"{pages} could not be read, {since}", *why_down(outage.reports[-1], outage.urls[:1])])
    if rest := sum(len(outage.urls) for outage in going_on[_MOST_ALERTS:]):
        told.append([f"{wording.count(rest, 'more page')} could not be read. The timeline has them all"])
    return [" ".join(f"{sentence.rstrip('.')}." for sentence in alert) for alert in told]


def began_earlier(outage: Outage, reports: Sequence[Report], beyond: Beyond) -> bool:
    """Whether it is, or may be, older than the runs that are shown."""
    first = outage.reports[0]
    if not beyond.is_cut or first is not next(report for report in reports if report.changes):
        return False
    stored = first.changes.page_outages if first.changes else []
    return not any(each.url == outage.urls[0] and each.runs == 1 for each in stored)


def has_news(report: Report) -> bool:
    return bool(report.changes and (report.changes.changed or report.changes.row_changes))


def _runs(number: int) -> str:
    return "run" if number == 1 else f"{number:,} runs"


def _since(reports: Sequence[Report], *, is_older: bool) -> str:
    began = moment(reports[0].started_at)
    return f"since {began} or earlier" if is_older else f"{'on' if len(reports) == 1 else 'since'} {began}"


def _is_blind(report: Report) -> bool:
    """Whether it fell short for another reason than a page that is down."""
    has_outage = report.changes is not None and report.changes.outage is not None
    if pages_down(report):
        return has_outage and bool(lost_searches(report))
    return report.status == "failed" or has_outage
