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
from citewatch.report.timeline import answers_read, of_latest_question, places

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
# As a share of the chart's height, which charts.css gives in lines of the labels' own text.
_LABEL_HEIGHT = 0.14
_LONGEST_LABEL = 18
_DOTTED = re.compile(r"\d{1,9}(?:\.\d{1,9})+")

_AsVersion = Literal["surely", "maybe"] | None


class Figure(NamedTuple):
    value: float
    unit: str


class Point(NamedTuple):
    """What one run read. `x` and `y` run from 0 to 1, and there is no `y` where it read no value."""

    report: Report
    answer: StandingAnswer | None
    text: str
    x: float
    y: float | None


class Chart(NamedTuple):
    title: str
    stretches: list[list[Point]]
    """The points of each value, and of each gap between values, in turn."""
    is_of_versions: bool

    @property
    def labels(self) -> list[tuple[str, float]]:
        """Each value at its height, as far as they keep clear of each other. The latest and the ends go first."""
        values = [(first.text, first.y) for first, *_ in reversed(self.stretches) if first.y is not None]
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
    """A row for each run and answer. One that a run did not read has its columns empty."""
    return csv_text([_COLUMNS, *(row for report in reports for row in _rows(report))])


def _rows(report: Report) -> Iterator[list[object]]:
    run, outcome = (
        [report.started_at.isoformat(timespec="seconds"), report.run_id],
        label(report).text.lower(),
    )
    held, read = report.changes.answers if report.changes else [], set(answers_read(report))
    for each in held:
        asked, claim = [each.question, each.cell], each.claim
        if each not in read:
            yield [*run, OUTAGE.text.lower(), *asked, *[None] * 4, claim.url, None]
            continue
        text = each.text or (short(each) if each.items else None)
        value, unit = (not _as_version(each) and _figure(each)) or (None, None)
        yield [*run, outcome, *asked, text, value, unit, claim.quote, claim.url, claim.link]
    if not held:
        # A watch of news holds no short answer, so its row has the run's first quote.
        first = report.claims[0].citations[0] if report.claims else None
        yield [*run, outcome, report.question, *[None] * 4, first and first.quote, None, first and first.link]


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
    held: dict[tuple[str, str | None], dict[int, StandingAnswer | None]] = {}
    for number, report in enumerate(runs):
        read = set(answers_read(report))
        # A brief's section is several sentences, whose figures are of different things.
        for answer in report.changes.answers if report.changes and not report.sections else []:
            held.setdefault((answer.question, answer.cell), {})[number] = answer if answer in read else None
    found = []
    for (question, cell), answers in held.items():
        readings = set(map(_as_version, filter(None, answers.values())))
        is_of_versions = "surely" in readings
        values = _ranks(answers) if is_of_versions else _amounts(answers)
        if "maybe" in readings and _in_order(values) != _in_order(_ranks(answers)):
            continue  # What rises as a version falls as a number, and it may be either.
        if len(values) > 1 and (len(set(values.values())) > 1 or not cell):
            title = cell or (question if len(held) > 1 else "")
            found.append(Chart(title, _stretches(runs, answers, values), is_of_versions))
    return found


def _amounts(answers: dict[int, StandingAnswer | None]) -> dict[int, float]:
    """By run, those in the latest one's unit."""
    figures = {run: figure for run, answer in answers.items() if answer and (figure := _figure(answer))}
    unit = figures[max(figures)].unit if figures else None
    return {run: figure.value for run, figure in figures.items() if figure.unit == unit}


def _ranks(answers: dict[int, StandingAnswer | None]) -> dict[int, float]:
    """By run, each version's place in their order. Empty if one has letters, as `3.10rc1` has."""
    parts = {}
    for run, answer in answers.items():
        if numbers := answer and answer.text and re.findall(r"\d\S*", answer.text):
            if len(numbers) > 1 or not re.fullmatch(r"\d{1,9}(?:\.\d{1,9})*", numbers[0]):
                return {}
            parts[run] = tuple(map(int, numbers[0].split(".")))
    order = {version: rank for rank, version in enumerate(sorted(set(parts.values())))}
    return {run: order[version] for run, version in parts.items()}


def _in_order(values: dict[int, float]) -> list[int]:
    return sorted(values, key=values.__getitem__)


def _stretches(
    runs: Sequence[Report], answers: dict[int, StandingAnswer | None], values: dict[int, float]
) -> list[list[Point]]:
    """From the first run that read a value to the latest run."""
    low, high, first = min(values.values()), max(values.values()), min(values)
    points = []
    for number, x in enumerate(places(runs[first:]), first):
        report, answer, y = runs[number], answers.get(number), None
        if number in values:
            y = (values[number] - low) / (high - low) if high > low else 0.5
        is_unread = number in answers or report.changes is None or report.status == "failed"
        text = short(answer) if answer else "not read" if is_unread else "no answer"
        points.append(Point(report, answer, text, x, y))
    stretches = [list(own) for _, own in groupby(points, lambda it: it.text if it.y is None else it.y)]
    return stretches if len(points) <= _MOST_POINTS else [[each[0], *each[1:][-1:]] for each in stretches]
