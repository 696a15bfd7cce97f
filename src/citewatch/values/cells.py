"""A table's figures as they are meant: each with its sign, scale, unit and period."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property, lru_cache
from threading import Lock
from typing import NamedTuple

from citewatch import lang
from citewatch.models.document import Document
from citewatch.models.parts import Cell, Group
from citewatch.text.terms import content_terms
from citewatch.values.numerals import plain
from citewatch.values.periods import EARLY_MONTHS, FRAMING, Period, period_in
from citewatch.values.quantities import Quantity, find_quantities
from citewatch.values.scale import Scale, ScaleNote, currency_of, scale_note
from citewatch.values.units import base_unit_name, currencies, unit_named

# Brackets or a triangle are a minus. A footnote's mark may follow.
_PRINTED = re.compile(
    r"(?P<open>\()? ?(?P<minus>[-–△▲])? ?(?P<sign>[A-Z]{0,3}[$€£¥₹₩]|[A-Z]{3}(?=[ (\d]))? ?"
    r"(?P<inner>\()? ?(?P<late>[-–△▲+])? ?(?P<digits>\.?\d(?:[\d,.']| (?=\d{3}\b))*(?<![,.]))"
    r"(?P<inside>[^()\d]{0,16}?) ?(?P<close>\))?(?P<after>[^()\d]{0,16}?)(?: ?(?:\^\S+|\(\w\)|\[\w\]|\*+))*"
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_PERCENT = lang.pattern("%|<whole scale_notes.percent>", re.IGNORECASE)
PER_SHARE = lang.pattern("<whole scale_notes.per_share>", re.IGNORECASE)
_COUNT = lang.pattern("<whole scale_notes.count>", re.IGNORECASE)
_REFERENCE = lang.pattern("<scale_notes.reference_header>", re.IGNORECASE)
_IN_BRACKETS = re.compile(r"\((?:in )?([^()]{1,16})\)")
_FISCAL_YEAR = lang.pattern(r"<periods.fiscal> ((?:19|20)\d\d)", re.IGNORECASE)
_NEAREST_LABELS = 4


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
        # Without headers, a row of two cells is a key and its value.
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
    def fiscal_lag(self) -> int:
        """1 if it calls the year that ends in February 2025 fiscal 2024."""
        headers = Counter(cell.headers for cell in self.document.cells)
        dated = Counter[tuple[int, int]]()
        for own, count in headers.items():
            if (period := period_in(" ".join(own))) and len(period.years) == 1 and period.days:
                dated[max(period.years), period.days[0].month or 0] += count
        if not dated:
            return 0
        year, month = max(day for day, count in dated.items() if 2 * count >= max(dated.values()))
        named = Counter(int(match[1]) for match in _FISCAL_YEAR.finditer(self.document.text))
        return int(month in EARLY_MONTHS and named[year - 1] > 2 * named[year])

    def _figure(self, row: FigureRow, cell: Cell) -> CellFigure | None:
        written = self.document.text[cell.start : cell.end]
        printed = _printed(written)
        if not printed or any(map(_REFERENCE.fullmatch, cell.headers)):
            return None
        match, quantity = printed
        own = quantity.readings[0]
        number, step = Decimal(f"{own.value:.15g}"), Decimal(f"{own.step:.15g}")
        is_bracketed = bool(match["close"] and (match["open"] or match["inner"]))
        mark = (match["minus"] or match["late"] or "").replace("+", "")
        sign, suffix = match["sign"] or "", (match["inside"] + match["after"]).rstrip()
        unit = unit_of(quantity) or currency_of(sign)
        if not suffix and not (_YEAR.fullmatch(match["digits"]) and not sign and _is_a_date(row, cell)):
            scale = self._scale(row, cell, has_sign=bool(sign))
            number, step, suffix = number * scale.factor, step * scale.factor, scale.word
            unit, sign = unit or scale.unit, sign or scale.sign
        sign += " " * sign.isalpha()
        digits = f"({match['digits']})" if is_bracketed else match["digits"]
        text = f"{mark.replace('–', '-')}{sign}{digits}{suffix}"
        number = -number if is_bracketed or mark else number
        return CellFigure(cell.start, cell.end, number, step, unit, text, _period(row, cell), cell.headers)

    def _scale(self, row: FigureRow, cell: Cell, *, has_sign: bool) -> Scale:
        """The nearest words decide: the row's name, its column's headers, and then what it stands under."""
        own = [row.name, *reversed(cell.headers)]
        above = list(reversed(row.labels[-_NEAREST_LABELS:]))
        section = [label for label in above[:1] if not scale_note(label) and len(label) < 80]
        for text in own:
            note = scale_note(text)
            if not has_sign and _PERCENT.search(text) and not note and not _mentions_a_rate(text):
                return Scale(1, "%", "%")
            if not note and (unit := _unit_in_brackets(text)):
                return unit
            if note and (text is row.name or not note.exceptions):
                is_per_share = PER_SHARE.search(row.name) and not _COUNT.search(row.name)
                if text is row.name or not is_per_share:
                    return self._with_currency(note.scales[0], row, text)
        note = next(filter(None, map(scale_note, [*own, *above, *self._corner(row)])), None)
        naming = " ".join(text for text in [*own, *section] if not scale_note(text))
        scale = _covering(note, naming, row.name, has_sign=has_sign) if note else Scale(1, "")
        return self._with_currency(scale, row, naming)

    def _corner(self, row: FigureRow) -> tuple[str, ...]:
        """The header over the rows' names."""
        first = self.document.row_at(row.start)[0]
        return () if first in row.cells else first.headers

    def _with_currency(self, scale: Scale, row: FigureRow, naming: str) -> Scale:
        """A printed statement has its `$` only in the first row and the totals."""
        if _COUNT.search(naming) and not scale.word.strip().endswith(scale.unit or "\n"):
            return scale._replace(unit=None, sign="")
        if scale.unit or not (scale.factor > 1 or PER_SHARE.search(naming)) or not row.table:
            return scale
        if row.table not in self._signs:
            cells = self.document.text[row.table.start : row.table.end]
            signs = set(re.findall(r"[A-Z]{0,2}[$€£¥₹₩](?= ?\(?\d)", cells))
            self._signs[row.table] = signs.pop() if len(signs) == 1 else ""
        sign = self._signs[row.table]
        return scale._replace(unit=currency_of(sign), sign=sign) if sign else scale


_recent: dict[str, Figures] = {}
_lock = Lock()
_MOST_KEPT = 32


def figures_of(document: Document) -> Figures:
    """The same one for the questions of a table, which mostly ask the same few documents in turn."""
    with _lock:
        found = _recent.pop(document.document_id, None)
        if not (found and found.document.text is document.text and found.document.spans is document.spans):
            found = Figures(document)
        _recent[document.document_id] = found
        if len(_recent) > _MOST_KEPT:
            del _recent[next(iter(_recent))]
        return found


def unit_of(quantity: Quantity) -> str | None:
    """`%`, a currency's code, or a unit of measure as it is written."""
    unit = quantity.unit
    if not unit:
        return None
    if unit.dimension in currencies() or unit.size == 1:
        return base_unit_name(unit)
    return re.split(r"\d\)? ?", quantity.text)[-1].strip() or None


def _is_figure(text: str, is_first: bool) -> bool:
    """In the first column, a year or a plain whole number names its row."""
    return len(text) < 40 and not (is_first and text.isdecimal()) and _printed(text) is not None


@lru_cache(maxsize=16_384)
def _printed(text: str) -> tuple[re.Match[str], Quantity] | None:
    match = _PRINTED.fullmatch(plain(text))
    if not match or bool(match["close"]) != bool(match["open"] or match["inner"]):
        return None
    if match["sign"] and not currency_of(match["sign"]):
        return None
    suffix = (match["inside"] + match["after"]).rstrip()
    bare = f"{'$' if match['sign'] else ''}{match['digits']}{suffix}"
    found = find_quantities(bare)
    if len(found) != 1 or (found[0].end < len(bare) and suffix.strip() != "x") or found[0].ordinal:
        return None
    if found[0].unit and found[0].kind == "duration" and _YEAR.fullmatch(match["digits"]):
        return None
    quantity = found[0]
    return match, quantity if not match["sign"] else Quantity(quantity.text, 0, 0, quantity.readings)


def _covering(note: ScaleNote, naming: str, name: str, *, has_sign: bool) -> Scale:
    """The one of its scales that is for a figure with these words, which may be none."""
    general, terms = note.scales[0], set(content_terms(naming))
    unscaled = general._replace(factor=1, word="")
    is_count = bool(_COUNT.search(name) or (_COUNT.search(naming) and not PER_SHARE.search(naming)))
    if PER_SHARE.search(naming) and (has_sign or not is_count):
        return unscaled
    if has_sign:
        return general
    if special := next((each for each in note.scales[1:] if each.only & terms), None):
        return special
    # `Except per share` leaves a number of shares scaled, and `except share and per share` does not.
    exceptions = note.exceptions & set(content_terms(PER_SHARE.sub(" ", note.text)))
    is_excepted = exceptions & terms and (is_count or not _COUNT.search(" ".join(exceptions & terms)))
    return Scale(1, "") if is_excepted or (is_count and general.unit) else general


def _mentions_a_rate(text: str) -> bool:
    """`4.5% notes` are a sum of money."""
    return bool(re.search(r"\d ?%", text))


def _unit_in_brackets(text: str) -> Scale | None:
    for name in _IN_BRACKETS.findall(plain(text)):
        if code := currency_of(name):
            return Scale(1, "", code, name)
        if len(name) > 1 and unit_named(name):
            return Scale(1, f" {name}", name)
    return None


def _is_a_date(row: FigureRow, cell: Cell) -> bool:
    """Four digits with no comma, among figures that have none either or under no scale, are a year."""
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
