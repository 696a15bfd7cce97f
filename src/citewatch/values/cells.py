"""A table's figures as they are meant: each with its sign, scale, unit and period."""

import re
import weakref
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from citewatch import lang
from citewatch.models.document import Document
from citewatch.models.parts import Cell, Group
from citewatch.values.covering import Place, scale_for
from citewatch.values.periods import EARLY_MONTHS, FRAMING, Calendar, Period, period_in
from citewatch.values.printed import read_printed
from citewatch.values.scale import scale_note

_REFERENCE = lang.pattern("<scale_notes.reference_header>", re.IGNORECASE)
_CURRENCY_SIGN = re.compile(r"[A-Z]{0,2}[$€£¥₹₩](?= ?\(?\d)")
_FISCAL_YEAR = lang.pattern(r"<periods.fiscal> ((?:19|20)\d\d)", re.IGNORECASE)
_NEAREST_LABELS = 4
_QUARTERS_SO_FAR = {"half": 2, "nine_months": 3}


class CellFigure(NamedTuple):
    start: int
    end: int
    number: Decimal
    """Full size and signed."""
    step: Decimal
    """The worth of its last digit."""
    unit: str | None
    text: str
    """As a person would write it: `$6,140 million`."""
    period: Period | None
    headers: tuple[str, ...]


class FigureRow(NamedTuple):
    start: int
    end: int
    name: str
    """Its cells that are words."""
    labels: tuple[str, ...]
    """What it stands under, outermost first."""
    cells: Sequence[Cell]
    """The others."""
    table: Group | None


class Figures:
    """The rows of one document that have figures. Each is read when it is first asked for."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._read: dict[int, list[CellFigure]] = {}
        self._signs: dict[Group | None, str] = {}

    @cached_property
    def rows(self) -> list[FigureRow]:
        document = self.document
        tables = (group for group in document.groups if group.kind == "table")
        lines = (line for table in tables for line in document.lines(table.start, table.end))
        return [row for start, _ in lines if (row := self.row_at(start))]

    def row_at(self, offset: int) -> FigureRow | None:
        """None if the line there is no row, or has no figure."""
        document, text = self.document, self.document.text
        cells = document.row_at(offset)
        figures = [cell for cell in cells if _is_figure(text[cell.start : cell.end], cell is cells[0])]
        if not figures:
            return None
        start, end = text.rfind("\n", 0, offset) + 1, text.find("\n", offset)
        words = [text[cell.start : cell.end] for cell in cells if cell not in figures]
        name = " ".join(word for word in words if any(map(str.isalnum, word)))
        labels, table = tuple(document.context_at(start)), document.group_at(start)
        return FigureRow(start, len(text) if end < 0 else end, name, labels, figures, table)

    def of(self, row: FigureRow) -> list[CellFigure]:
        if row.start not in self._read:
            self._read[row.start] = [figure for cell in row.cells if (figure := self._figure(row, cell))]
        return self._read[row.start]

    def within(self, start: int, end: int) -> Iterator[tuple[FigureRow, CellFigure]]:
        """The figures that lie, at least in part, between these offsets."""
        for line, _ in self.document.lines(start, end):
            if row := self.row_at(line):
                yield from ((row, each) for each in self.of(row) if each.start < end and start < each.end)

    @cached_property
    def calendar(self) -> Calendar:
        dated, quarters = Counter[tuple[int, int]](), {}
        for headers, count in Counter(cell.headers for cell in self.document.cells).items():
            if (period := period_in(" ".join(headers))) and len(period.years) == 1 and period.days:
                dated[period.end[:2]] += count
                if period.part in _QUARTERS_SO_FAR:
                    quarters[period.end[1]] = _QUARTERS_SO_FAR[period.part]
        if not dated:
            return Calendar()
        year, month = max(day for day, count in dated.items() if 2 * count >= max(dated.values()))
        named = Counter(int(match[1]) for match in _FISCAL_YEAR.finditer(self.document.text))
        return Calendar(
            int(month in EARLY_MONTHS and named[year - 1] > 2 * named[year]), tuple(quarters.items())
        )

    def _figure(self, row: FigureRow, cell: Cell) -> CellFigure | None:
        printed = read_printed(self.document.text[cell.start : cell.end])
        if not printed or any(map(_REFERENCE.fullmatch, cell.headers)):
            return None
        if not printed.suffix and not (printed.may_be_a_year and _may_hold_years(row, cell)):
            first = self.document.row_at(row.start)[0]
            corner = () if first in row.cells else first.headers
            labels = (*reversed(row.labels[-_NEAREST_LABELS:]), *corner)
            printed = printed.at(
                scale_for(printed, Place(row.name, cell.headers[::-1], labels, self._sign(row)))
            )
        return CellFigure(
            *cell[:2],
            printed.number,
            printed.step,
            printed.unit,
            printed.text,
            _period(row, cell),
            cell.headers,
        )

    def _sign(self, row: FigureRow) -> str:
        """Of the one currency that its table has, if it has just one."""
        if row.table not in self._signs:
            start, end = (row.table.start, row.table.end) if row.table else (0, 0)
            signs = set(_CURRENCY_SIGN.findall(self.document.text, start, end))
            self._signs[row.table] = signs.pop() if len(signs) == 1 else ""
        return self._signs[row.table]


_known: dict[int, Figures] = {}


def figures_of(document: Document) -> Figures:
    """The same one for as long as the document lives, which it does not prolong."""
    if id(document) not in _known:
        _known[id(document)] = Figures(weakref.proxy(document))
        weakref.finalize(document, _known.pop, id(document), None)
    return _known[id(document)]


def _is_figure(text: str, is_first: bool) -> bool:
    """In the first column, `2024`, `12` and `1 year` name their rows."""
    printed = read_printed(text)
    return printed is not None and not (is_first and (text.isdecimal() or printed.suffix.strip().isalpha()))


def _may_hold_years(row: FigureRow, cell: Cell) -> bool:
    """A column that is for a period, or has a scale, holds none."""
    return not any(map(scale_note, [row.name, *cell.headers])) and not period_in(" ".join(cell.headers))


def _period(row: FigureRow, cell: Cell) -> Period | None:
    """From its column. What that leaves open, its row or the nearest label may say."""
    texts = [header for header in cell.headers if period_in(header) or FRAMING.search(header)]
    if (joined := period_in(" ".join(cell.headers))) and joined.part:
        texts = list(cell.headers)  # `Second` may stand over `Quarter`.
    for text in [row.name, *reversed(row.labels[-_NEAREST_LABELS:])]:
        found, own = period_in(" ".join(texts)) or Period(""), period_in(text) or Period("")
        gives_the_year = own.text and not found.years and len(own.years) <= 1
        if gives_the_year or (text is row.name and own.part and not own.years and not found.part):
            texts.append(text)
    return period_in(" ".join(texts))
