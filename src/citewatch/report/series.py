"""A watch's answers over time: as a spreadsheet, and as a chart where they are figures."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from citewatch.models.changes import StandingAnswer
from citewatch.models.report import Report
from citewatch.report.changes import label, short
from citewatch.report.csv import csv_text
from citewatch.report.timeline import of_latest_question, places

_COLUMNS = (
    "time",
    "run_id",
    "outcome",
    "question",
    "cell",
    "answer",
    "value",
    "unit",
    "quote",
    "url",
    "link",
)
MOST_CHARTS = 12
# Past this, only the runs at which a figure begins and ends are drawn.
_MOST_POINTS = 60
_MOST_LABELS = 6


class Figure(NamedTuple):
    value: float
    unit: str


class Point(NamedTuple):
    """`x` and `y` run from 0 to 1."""

    report: Report
    answer: StandingAnswer
    x: float
    y: float


class Chart(NamedTuple):
    title: str
    stretches: list[list[Point]]
    """The points of each value in turn."""

    @property
    def labelled(self) -> list[Point]:
        """Where each value begins. Of many, only the lowest, the highest and the latest."""
        starts = [stretch[0] for stretch in self.stretches]
        if len(starts) <= _MOST_LABELS:
            return starts
        return [min(starts, key=lambda each: each.y), max(starts, key=lambda each: each.y), starts[-1]]


def series_csv(reports: Sequence[Report]) -> str:
    """A row for each run and answer. A run that read no answer has one with those columns empty."""
    return csv_text([_COLUMNS, *(row for report in reports for row in _rows(report))])


def _rows(report: Report) -> Iterator[list[object]]:
    run = [report.started_at.isoformat(timespec="seconds"), report.run_id, label(report).text.lower()]
    answers = _read_answers(report)
    for each in answers:
        text = each.text or (short(each) if each.items else None)
        value, unit = _figure(each) or (None, None)
        yield [
            *run,
            each.question,
            each.cell,
            text,
            value,
            unit,
            each.claim.quote,
            each.claim.url,
            each.claim.link,
        ]
    if not answers:
        # A watch of news holds no short answer, so its row has the run's first quote.
        first = report.claims[0].citations[0] if report.claims else None
        yield [*run, report.question, *[None] * 4, first and first.quote, None, first and first.link]


def _read_answers(report: Report) -> list[StandingAnswer]:
    """Not those that only stand because their page could not be read."""
    if report.changes is None or report.status == "failed":
        return []
    unread = {each.before for each in report.changes.items if each.kind == "unreachable"}
    return [each for each in report.changes.answers if each.claim.quote not in unread]


def _figure(answer: StandingAnswer) -> Figure | None:
    return Figure(answer.items, "items") if answer.items is not None else _figure_in(answer.text or "")


@lru_cache(maxsize=4096)
def _figure_in(text: str) -> Figure | None:
    from citewatch.text.facts import read_values
    from citewatch.values.quantities import Quantity
    from citewatch.values.units import base_unit_name

    match read_values(text):
        case [Quantity() as only]:
            return Figure(float(f"{only.amount:.12g}"), base_unit_name(only.unit) if only.unit else "")
    return None


def charts(reports: Sequence[Report]) -> list[Chart]:
    """One for each part of today's question that has a figure, or for each cell whose figure changed."""
    series: dict[tuple[str, str | None], list[tuple[Report, StandingAnswer, Figure]]] = {}
    for report in of_latest_question(reports):
        for answer in _read_answers(report):
            if figure := _figure(answer):
                series.setdefault((answer.question, answer.cell), []).append((report, answer, figure))
    found = []
    for (question, cell), readings in series.items():
        alike = [each for each in readings if each[2].unit == readings[-1][2].unit]
        stretches = _stretches(alike)
        if len(alike) > 1 and (len(stretches) > 1 or not cell):
            found.append(Chart(cell or question * (len(series) > 1), stretches))
    return found[:MOST_CHARTS]


def _stretches(readings: Sequence[tuple[Report, StandingAnswer, Figure]]) -> list[list[Point]]:
    values = [figure.value for *_, figure in readings]
    low, high = min(values), max(values)
    points = [
        Point(report, answer, x, (figure.value - low) / (high - low) if high > low else 0.5)
        for (report, answer, figure), x in zip(readings, places([each[0] for each in readings]), strict=True)
    ]
    stretches = [list(group) for _, group in groupby(points, lambda point: point.y)]
    return stretches if len(points) <= _MOST_POINTS else [[each[0], *each[1:][-1:]] for each in stretches]
