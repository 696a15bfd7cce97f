"""A table's figures as they are meant: each with its sign, scale, unit and period."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from citewatch import lang
from citewatch.models.derived import per_document
from citewatch.models.document import Document
from citewatch.models.parts import Cell, Group
from citewatch.values.covering import Place, scale_for
from citewatch.values.fiscal_year import calendar_of
from citewatch.values.periods import (
    FRAMING,
    Calendar,
    Period,
    period_in,
    without_period,
)
from citewatch.values.printed import Printed, read_printed
from citewatch.values.scale import scale_note

_REFERENCE = lang.pattern("<scale_notes.reference_header>", re.IGNORECASE)
_CURRENCY_SIGN = re.compile(r"[A-Z]{0,2}[$€£¥₹₩](?= ?\(?\d)")
_DASH = re.compile(r"[-–—―−]+")
_NEAREST_LABELS = 4
_NEAREST_ROWS, _NEAREST_COLUMNS = 30, 12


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
            self._read[row.start] = [
                figure for cell in row.cells if (figure := self._figure(row, cell, self._text(cell)))
            ]
        return self._read[row.start]

    def nils_of(self, row: FigureRow) -> list[CellFigure]:
        """Its dashes, as zeros. With neither a period nor a scale, as in a price list, one means `not offered`."""
        dashes = (
            cell
            for cell in self.document.row_at(row.start)[1:]
            if not any(map(str.isalnum, self._text(cell)))
        )
        nils = (self._figure(row, cell, _DASH.sub("0", self._text(cell))) for cell in dashes)
        return [nil for nil in nils if nil and (nil.period or nil.step > 1)]

    def within(self, start: int, end: int) -> Iterator[tuple[FigureRow, CellFigure]]:
        """The figures that lie, at least in part, between these offsets."""
        for line, _ in self.document.lines(start, end):
            if row := self.row_at(line):
                yield from ((row, each) for each in self.of(row) if each.start < end and start < each.end)

    @cached_property
    def calendar(self) -> Calendar:
        return calendar_of(self.document)

    def _text(self, cell: Cell) -> str:
        return self.document.text[cell.start : cell.end]

    def _figure(self, row: FigureRow, cell: Cell, text: str) -> CellFigure | None:
        printed = read_printed(text)
        if not printed or any(map(_REFERENCE.fullmatch, cell.headers)):
            return None
        if not printed.suffix and not (printed.may_be_a_year and _may_hold_years(row, cell)):
            first = self.document.row_at(row.start)[0]
            corner = () if first in row.cells else first.headers
            labels = (*reversed(row.labels[-_NEAREST_LABELS:]), *corner, *self._notes_beside(row, cell))
            place = Place(row.name, cell.headers[::-1], labels, self._sign(row), self._upwards(row, cell))
            printed = printed.at(scale_for(printed, place))
        return CellFigure(
            *cell[:2],
            printed.number,
            printed.step,
            printed.unit,
            printed.text,
            _period(row, cell),
            cell.headers,
        )

    def _notes_beside(self, row: FigureRow, cell: Cell) -> list[str]:
        """Of columns that differ only in their periods, one may have the scale of all in its header."""
        own = " ".join(cell.headers)
        if not (period := period_in(own)) or without_period(own):
            return []
        beside = (" ".join(each.headers) for each in self.document.row_at(row.start)[:_NEAREST_COLUMNS])
        notes = {text: note for text in beside if (note := scale_note(text))}
        return [
            note.text
            for text, note in notes.items()
            if len(notes) == 1 and not without_period(note.rest) and period.fit(period_in(text)) == "other"
        ]

    def _upwards(self, row: FigureRow, cell: Cell) -> Iterator[tuple[str, Printed]]:
        """The figures of its column from this one up, each with its row's name."""
        start = row.start
        for _ in range(_NEAREST_ROWS):
            if above := self.row_at(start):
                own = (read_printed(self._text(each)) for each in above.cells if each.headers == cell.headers)
                yield from ((above.name, printed) for printed in own if printed)
            if not row.table or start <= row.table.start:
                return
            start = self.document.text.rfind("\n", 0, start - 1) + 1

    def _sign(self, row: FigureRow) -> str:
        """Of the one currency that its table has or, if it has none and a row of 100%, that of a percentage."""
        if row.table not in self._signs:
            start, end = (row.table.start, row.table.end) if row.table else (0, 0)
            signs = set(_CURRENCY_SIGN.findall(self.document.text, start, end))
            if not signs and any(self._is_all_of_it(line) for line, _ in self.document.lines(start, end)):
                signs = {"%"}
            self._signs[row.table] = signs.pop() if len(signs) == 1 else ""
        return self._signs[row.table]

    def _is_all_of_it(self, offset: int) -> bool:
        row = self.row_at(offset)
        printed = [read_printed(self._text(cell)) for cell in row.cells] if row else []
        return bool(printed) and all(
            each is not None and each.size == 100 and each.unit == "%" for each in printed
        )


@per_document
def figures_of(document: Document) -> Figures:
    return Figures(document)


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
        gives_the_part = own.part and not (
            own.years or found.part or (found.is_a_year and text is not row.name)
        )
        if gives_the_year or (gives_the_part and (text is row.name or not without_period(text))):
            texts.append(text)
    return period_in(" ".join(texts))
