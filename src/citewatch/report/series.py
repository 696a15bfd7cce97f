"""A watch's answers over time: as a spreadsheet, and as a chart where they are figures or versions."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Literal, NamedTuple

from rich.cells import cell_len

from citewatch.models.changes import StandingAnswer
from citewatch.models.report import Report
from citewatch.report.changes import OUTAGE, label, short
from citewatch.report.csv import csv_text
from citewatch.report.escape import clip
from citewatch.report.outages import pages_down
from citewatch.report.readings import answers_read, each_side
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
    "disputed",
)
MOST_CHARTS = 12
# Past this, only the runs at which a figure begins and ends are drawn.
_MOST_POINTS = 60
# As a share of the chart's height, which charts.css gives in lines of the labels' own text.
_LABEL_HEIGHT = 0.14
_LONGEST_LABEL = 18
_DOTTED = re.compile(r"\d{1,9}(?:\.\d{1,9})+")

_AsVersion = Literal["surely", "maybe"] | None
_Reading = tuple[int, int]
"""The number of a run, and of a side of its answer."""


class Figure(NamedTuple):
    value: float
    unit: str


class Point(NamedTuple):
    """What one run read. `x` and the heights run from 0 to 1."""

    report: Report
    answers: list[StandingAnswer]
    """Of a dispute, each side that was read."""
    text: str
    x: float
    heights: dict[float, str]
    """Each with its value. Empty where the run read none."""
    is_disputed: bool


class Chart(NamedTuple):
    title: str
    stretches: list[list[Point]]
    """The points of each value, and of each gap between values, in turn."""
    is_of_versions: bool

    @property
    def labels(self) -> list[tuple[str, float]]:
        """Each value at its height, as far as they keep clear of each other. The latest and the ends go first."""
        values = [(text, y) for first, *_ in reversed(self.stretches) for y, text in first.heights.items()]
        ends = [max(values, key=lambda value: value[1]), min(values, key=lambda value: value[1])]
        placed: list[tuple[str, float]] = []
        for text, y in [values[0], *ends, *values]:
            if all(abs(y - other) >= _LABEL_HEIGHT for _, other in placed):
                placed.append((clip(text, _LONGEST_LABEL), y))
        return placed

    @property
    def label_width(self) -> int:
        """In narrow characters."""
        return max(cell_len(text) for text, _ in self.labels)


def series_csv(reports: Sequence[Report]) -> str:
    """A row for each run and answer or side of a dispute. One that was not read has its columns empty."""
    return csv_text([_COLUMNS, *(row for report in reports for row in _rows(report))])


def _rows(report: Report) -> Iterator[list[object]]:
    run, outcome = (
        [report.started_at.isoformat(timespec="seconds"), report.run_id],
        label(report).text.lower(),
    )
    outcome_if_read = "no change" if label(report) == OUTAGE else outcome
    held, read = report.changes.answers if report.changes else [], set(answers_read(report))
    for each, rivals in [(side, answer.rivals or None) for answer in held for side in each_side(answer)]:
        asked, claim = [each.question, each.cell], each.claim
        if each not in read:
            yield [*run, OUTAGE.text.lower(), *asked, *[None] * 4, claim.url, None, rivals]
            continue
        text = each.text or (short(each) if each.items else None)
        value, unit = (not _as_version(each) and _figure(each)) or (None, None)
        yield [*run, outcome_if_read, *asked, text, value, unit, claim.quote, claim.url, claim.link, rivals]
    if not held:
        # A watch of news holds no short answer, so its row has the run's first quote.
        first = report.claims[0].citations[0] if report.claims else None
        yield [
            *run,
            outcome,
            report.question,
            *[None] * 4,
            first and first.quote,
            None,
            first and first.link,
            None,
        ]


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


def _as_version(answer: StandingAnswer) -> _AsVersion:
    return _version_in(answer.text or "", answer.question, answer.claim.quote)


@lru_cache(maxsize=4096)
def _version_in(text: str, question: str, quote: str) -> _AsVersion:
    """`3.10` alone reads as a number, so the question has a say. `Python 3.10` reads as `Rating 4.25` does."""
    from citewatch.text.facts import read_values
    from citewatch.text.questions import read_question

    number, figure = _DOTTED.search(text), _figure_in(text)
    if number is None or (figure and figure.unit):
        return None
    asked = read_question(question)
    if "version" in asked.kinds:
        return "surely"
    versions = [value.text for value in read_values(quote) if value.kind == "version"]
    if not any(version.endswith(number[0]) for version in versions):
        return None
    return "surely" if figure is None else None if asked.wants_figure else "maybe"


def charts(reports: Sequence[Report]) -> list[Chart]:
    """One for each part of today's question that has figures, or for each cell whose figure changed."""
    runs = of_latest_question(reports)
    held: dict[tuple[str, str | None], dict[int, StandingAnswer]] = {}
    read = [set(answers_read(report)) for report in runs]
    for number, report in enumerate(runs):
        # A brief's section is several sentences, whose figures are of different things.
        for answer in report.changes.answers if report.changes and not report.sections else []:
            held.setdefault((answer.question, answer.cell), {})[number] = answer
    found = []
    for (question, cell), by_run in held.items():
        answers = {
            (run, place): side
            for run, answer in by_run.items()
            for place, side in enumerate(each_side(answer))
            if side in read[run]
        }
        readings = set(map(_as_version, answers.values()))
        is_of_versions = "surely" in readings
        values = _ranks(answers) if is_of_versions else _amounts(answers)
        if "maybe" in readings and _in_order(values) != _in_order(_ranks(answers)):
            continue  # What rises as a version falls as a number, and it may be either.
        if len({run for run, _ in values}) > 1 and (len(set(values.values())) > 1 or not cell):
            title = cell or (question if len(held) > 1 else "")
            found.append(Chart(title, _stretches(runs, cell, by_run, answers, values), is_of_versions))
    return found


def _amounts(answers: dict[_Reading, StandingAnswer]) -> dict[_Reading, float]:
    """Those in the latest one's unit."""
    figures = {run: figure for run, answer in answers.items() if (figure := _figure(answer))}
    unit = figures[max(figures)].unit if figures else None
    return {run: figure.value for run, figure in figures.items() if figure.unit == unit}


def _ranks(answers: dict[_Reading, StandingAnswer]) -> dict[_Reading, float]:
    """Each version's place in their order. Empty if one has letters, as `3.10rc1` has."""
    parts = {}
    for run, answer in answers.items():
        if numbers := answer.text and re.findall(r"\d\S*", answer.text):
            if len(numbers) > 1 or not re.fullmatch(r"\d{1,9}(?:\.\d{1,9})*", numbers[0]):
                return {}
            parts[run] = tuple(map(int, numbers[0].split(".")))
    order = {version: rank for rank, version in enumerate(sorted(set(parts.values())))}
    return {run: order[version] for run, version in parts.items()}


def _in_order(values: dict[_Reading, float]) -> list[_Reading]:
    return sorted(values, key=values.__getitem__)


def _stretches(
    runs: Sequence[Report],
    cell: str | None,
    held: dict[int, StandingAnswer],
    read: dict[_Reading, StandingAnswer],
    values: dict[_Reading, float],
) -> list[list[Point]]:
    """From the first run that read a value to the latest run."""
    low, high, (first, _) = min(values.values()), max(values.values()), min(values)
    points, is_watched = [], True
    for number, x in enumerate(places(runs[first:]), first):
        report, answer = runs[number], held.get(number)
        is_watched = bool(answer) or _is_still_watched(
            cell, report, had_an_answer=number - 1 in held, was=is_watched
        )
        sides = [(number, place) for place in range(len(each_side(answer)) if answer else 0)]
        answers = [read[side] for side in sides if side in read]
        heights = {
            (values[side] - low) / (high - low) if high > low else 0.5: short(read[side])
            for side in sides
            if side in values
        }
        if answer and len(answers) == len(sides):
            text = short(answer)
        elif answers:
            text = " or ".join(map(short, answers))
        else:
            text = _why_none(report, is_held=bool(answer)) if is_watched else "row not watched"
        points.append(Point(report, answers, text, x, heights, is_disputed=len(sides) > 1))
    stretches = [
        list(own) for _, own in groupby(points, lambda it: (set(it.heights) or it.text, it.is_disputed))
    ]
    return stretches if len(points) <= _MOST_POINTS else [[each[0], *each[1:][-1:]] for each in stretches]


def _why_none(report: Report, *, is_held: bool) -> str:
    if is_held and pages_down(report):
        return "page down"
    if report.status == "awaiting_review":
        return "awaiting review"
    return "run failed" if is_held or report.changes is None or report.status == "failed" else "no answer"


def _is_still_watched(cell: str | None, report: Report, *, had_an_answer: bool, was: bool) -> bool:
    """Of a cell with no answer. One that lost it with no change told has left the table."""
    changes = report.changes
    if not (cell and changes):
        return was
    for row in changes.row_changes:
        if cell.startswith(f"{row.name} › "):
            return row.kind == "added"
    return any(change.cell == cell for change in changes.answer_changes) if had_an_answer else was
