"""A watch's runs as periods: each change stands alone, and like runs in a row are told once."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from itertools import takewhile
from typing import NamedTuple

from citewatch.models.changes import Change, StandingAnswer, distinct_changes
from citewatch.models.report import Report
from citewatch.report import wording
from citewatch.report.changes import OUTAGE, causes, doubt_and_advice, from_and_to, how_it_came, label, short
from citewatch.report.figures import Mark, standing_marks
from citewatch.report.sources import Sources
from citewatch.report.working import KINDS

NEW_QUESTION = wording.Label("New question, new baseline", "good")


class HeldQuote(NamedTuple):
    """A part of the answer that stands."""

    answer: str
    """Empty where the quote is all there is to say."""
    quote: str
    label: str
    link: str
    marks: Sequence[Mark] = ()


class Standing(NamedTuple):
    read_in: Report
    """The last run that read all that it stands on."""
    quotes: list[HeldQuote]
    doubt: str


def in_zone(reports: Sequence[Report], zone: tzinfo) -> list[Report]:
    """A history tells each time in the zone that it is given in."""
    return [
        report.replace(
            started_at=report.started_at.astimezone(zone),
            retrievals=[
                each.replace(retrieved_at=each.retrieved_at.astimezone(zone)) for each in report.retrievals
            ],
        )
        for report in reports
    ]


def moment(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M %Z}"


@dataclass
class Period:
    label: wording.Label
    reports: list[Report]
    next_run: Report | None = None

    @property
    def when(self) -> str:
        return " to ".join(dict.fromkeys(moment(self.reports[index].started_at) for index in (0, -1)))

    @property
    def question(self) -> str:
        """Where another was asked before or after."""
        is_last = self.next_run and self.next_run.question != self.reports[0].question
        return self.reports[0].question if self.label == NEW_QUESTION or is_last else ""

    @property
    def answer_changes(self) -> list[str]:
        changes = self.reports[0].changes
        return list(map(from_and_to, changes.answer_changes)) if changes else []

    @property
    def workings(self) -> list[str]:
        changes = self.reports[0].changes
        return [line for each in changes.answer_changes for line in how_it_came(each)] if changes else []

    @property
    def notes(self) -> list[str]:
        first, last = self.reports[0], self.reports[-1]
        runs = f"run {last.run_id}"
        if len(self.reports) > 1:
            runs = f"{len(self.reports):,} runs, ending with {runs}"
        if _is_blind(last):
            return [*dict.fromkeys([*causes(first), *causes(last)]), self._end, runs]
        if _is_baseline(first) and first.changes and first.changes.doubt:
            return [doubt_and_advice(first), runs]
        return [runs] if last.claims or _held(last) else [runs, wording.what_happened(last)]

    @property
    def _end(self) -> str:
        if self.next_run is None:
            return "It has not ended."
        return (
            f"{'Lasted until' if _is_blind(self.next_run) else 'Over by'} {moment(self.next_run.started_at)}."
        )

    @property
    def quotes(self) -> list[HeldQuote]:
        """The answer that later changes start from."""
        first = self.reports[0]
        return [] if _is_blind(first) or not _is_baseline(first) else _held(first)

    @property
    def changes(self) -> list[Change]:
        every = (item for report in self.reports if report.changes for item in report.changes.news)
        return distinct_changes(every)


def periods(reports: Sequence[Report]) -> list[Period]:
    found: list[Period] = []
    has_baseline = False
    for report in reports:
        own, last = label(report), found[-1] if found else None
        if own == wording.BASELINE and has_baseline:
            own = NEW_QUESTION
        has_baseline |= report.changes is not None
        stands_alone = _changed(report) or own == NEW_QUESTION
        if last and last.label == own and last.reports[0].question == report.question and not stands_alone:
            last.reports.append(report)
            continue
        if last:
            last.next_run = report
        found.append(Period(own, [report]))
    return found


def of_latest_question(reports: Sequence[Report]) -> list[Report]:
    return list(takewhile(lambda each: each.question == reports[-1].question, reversed(reports)))[::-1]


def standing(reports: Sequence[Report]) -> Standing | None:
    """The answer to today's question, which an outage leaves as it was."""
    looked = [each for each in of_latest_question(reports) if each.status != "awaiting_review"]
    compared = [each for each in looked if each.changes and each.changes.answers]
    last = next((each for each in reversed(looked) if not _is_blind(each)), None) or next(
        iter(compared), None
    )
    if last is None:
        return None
    return Standing(last, _held(last), doubt_and_advice(last) if last.changes and last.changes.doubt else "")


def is_told_by_its_report(held: Standing, reports: Sequence[Report]) -> bool:
    """A run may pick other words than those that the watch holds on to."""
    report = held.read_in
    looked = [run for run in reports if run.status not in ("failed", "awaiting_review")]
    if not looked or report is not looked[-1]:
        return False
    answers, picked = report.changes.answers if report.changes else [], {each.text for each in report.answers}
    return bool(report.claims) and all(each.text in picked or not each.text for each in answers)


def _held(report: Report) -> list[HeldQuote]:
    if report.changes and report.changes.answers:
        return [quote for answer in report.changes.answers for quote in _quotes_of(answer)]
    sources, cited = Sources(report), [(claim, claim.citations[0]) for claim in report.claims]
    return [
        HeldQuote("", claim.text, wording.innermost(first.context, sources.of(first).retrieval), first.link)
        for claim, first in cited
    ]


def _quotes_of(answer: StandingAnswer) -> list[HeldQuote]:
    """The answer stands beside the first."""
    told = short(answer) if answer.text or answer.items or answer.working else ""
    if answer.working and not answer.has_lapsed:
        told += f" ({KINDS[answer.kind]}, from what follows)"
    more = " …" if answer.items and answer.items > 1 else ""
    return [
        HeldQuote(
            "" if place else told, claim.quote + more, answer.cell or "", claim.link, standing_marks(answer)
        )
        for place, claim in enumerate(answer.claims)
    ]


def places(reports: Sequence[Report]) -> list[float]:
    """Where each run lies between the first (0) and the last (1)."""
    times = [report.started_at.timestamp() for report in reports]
    return [(each - times[0]) / (times[-1] - times[0]) if times[-1] > times[0] else 0.5 for each in times]


def history_summary(reports: Sequence[Report]) -> str:
    if not reports:
        return "This watch has not run yet."
    own = of_latest_question(reports)
    changed = [report for report in own if _changed(report)]
    runs = f"{wording.count(len(reports), 'run')} since {moment(reports[0].started_at)}."
    if len(own) < len(reports):
        runs += f" This question has been asked since {moment(own[0].started_at)}."
    if not changed:
        return f"{runs} The answer has not changed."
    times = "once, on" if len(changed) == 1 else f"{len(changed):,} times, last on"
    return f"{runs} The answer changed {times} {moment(changed[-1].started_at)}."


def latest_failure(reports: Sequence[Report]) -> str:
    """Empty if the latest run went well."""
    blind = list(takewhile(_is_blind, reversed(reports)))
    if not blind:
        return ""
    runs = "run" if len(blind) == 1 else f"{len(blind):,} runs"
    fault = "failed" if blind[0].status == "failed" else "could not read every source"
    when = f"{'on' if len(blind) == 1 else 'since'} {moment(blind[-1].started_at)}"
    told = [f"The latest {runs} {fault}, {when}", *causes(blind[0])[:1]]
    return " ".join(f"{each.rstrip('.')}." for each in told)


def _is_blind(report: Report) -> bool:
    return report.status == "failed" or label(report) == OUTAGE


def _is_baseline(report: Report) -> bool:
    return not (report.changes and report.changes.previous_run_id)


def _changed(report: Report) -> bool:
    return report.changes is not None and report.changes.changed
