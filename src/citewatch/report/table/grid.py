"""A table as its page lays it out: the order of its columns, its rows' addresses, and the badges that filter it."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple
from urllib.parse import unquote

from rich.cells import cell_len

from citewatch.models.parts import LABEL_SEPARATOR
from citewatch.models.rows import header_key
from citewatch.models.table import URL_HEADER, Cell, Column, Place, Row, Table, filled, placeholders, urls_in
from citewatch.models.urls import page_url, web_url
from citewatch.report.escape import clip, href
from citewatch.report.table import wording
from citewatch.report.wording import Label, count, site

_FIT_A_PHONE, _FIT_A_PAGE = 2, 6
_LONGEST_SHORT_ANSWER = 80
_LONGEST_PAGE_NAME = 40


@dataclass(frozen=True)
class Marks:
    """What a watch adds to a grid. Rows are numbered from 0."""

    changed: Mapping[Place, str | None] = field(default_factory=dict)
    """Each cell that changed, to its earlier answer if it had one."""
    added: Collection[int] = ()
    removed: Collection[int] = ()
    notes: Mapping[Place, Label] = field(default_factory=dict)
    """A few words beneath a cell's answer."""


class Address(NamedTuple):
    url: str
    text: str
    is_unread: bool


class Head(NamedTuple):
    name: str
    question: list[tuple[str, bool]]
    """In `head_pieces`. Empty where the rows are whole questions."""
    has_passages: bool
    """Most of its answers are long, so it is given more width."""


class GridCell(NamedTuple):
    id: str
    head: Head
    cell: Cell
    kinds: list[str]
    """Those of the badges that lead to it."""
    remarks: list[Label]
    before: str | None


class GridRow(NamedTuple):
    number: int
    name: str
    input: dict[str, str]
    cells: list[GridCell | None]
    """None where a removed row lacks a later column."""
    mark: Label | None
    kinds: list[str]


class Badge(NamedTuple):
    kind: str
    label: Label
    rows: int


class Grid:
    def __init__(self, table: Table, marks: Marks) -> None:
        self.quotes, self._marks = wording.Quotes(table), marks
        self.heads = {column.name: _head(column, table.rows) for column in table.columns}
        asked = {header_key(header) for each in table.columns for header in placeholders(each.question)}
        brief = wording.brief_headers(table.rows[0])
        self._naming = [header for header in brief if header_key(header) in asked] or brief[:1]
        # What names a row comes first, and its addresses after the answers.
        self.before = list(dict.fromkeys([*self._naming, *brief]))
        self.after = [header for header in table.rows[0].input if header not in brief]
        self._unread = _unread(table)
        self.rows = [self._row(number, row) for number, row in enumerate(table.rows)]

    @property
    def size(self) -> str:
        """Its class in the style sheet."""
        printed = len(self.before) + len(self.heads)
        if printed > _FIT_A_PAGE:
            return "wide"
        return "narrow" if printed + len(self.after) <= _FIT_A_PHONE else "medium"

    def addresses(self, header: str, value: str) -> list[Address]:
        """Empty unless the value is a list of addresses. That of a `url` may have other words among them."""
        urls = urls_in(value)
        # Elsewhere `Node.js` is a name, and no host.
        if header_key(header) != URL_HEADER and not all(href(url) and url in value for url in urls):
            return []
        return [Address(url, _short(url), page_url(url) in self._unread) for url in urls]

    def badges(self) -> list[Badge]:
        """What a watch marked, then each standing. One that would count nothing is left out."""
        cells = [cell for row in self.rows for cell in row.cells if cell and "removed" not in cell.kinds]
        of_cells = Counter(kind for cell in cells for kind in cell.kinds)
        of_rows = Counter(kind for row in self.rows for kind in row.kinds)
        labels = {
            "changed": Label(f"{of_cells['changed']:,} changed", "warn"),
            "added": Label(f"{count(of_rows['added'], 'row')} added", "good"),
            "removed": Label(f"{count(of_rows['removed'], 'row')} removed", "bad"),
            **{
                _kind(label): wording.counted(label, number)
                for label, number in wording.standings(cell.cell for cell in cells).items()
            },
            "unread": Label(f"{of_cells['unread']:,} with a page unread", "warn"),
        }
        return [Badge(kind, label, of_rows[kind]) for kind, label in labels.items() if of_rows[kind]]

    def _row(self, number: int, row: Row) -> GridRow:
        mark = None
        if number in self._marks.removed:
            mark = Label("removed", "bad")
        elif number in self._marks.added:
            mark = Label("added", "good")
        cells = [
            self._cell(f"cell-{number + 1}-{at}", (number, name), row.cells[name])
            if name in row.cells
            else None
            for at, name in enumerate(self.heads, 1)
        ]
        kinds = dict.fromkeys(kind for cell in cells if cell for kind in cell.kinds)
        name = ", ".join(filter(None, (row.input.get(header) for header in self._naming)))
        return GridRow(number + 1, name, row.input, cells, mark, list(kinds))

    def _cell(self, id: str, place: Place, cell: Cell) -> GridCell:
        marks, (number, name) = self._marks, place
        kinds = {
            _kind(wording.standing(cell)): True,
            "unread": bool(wording.lack(cell)),
            "changed": place in marks.changed,
            "added": number in marks.added,
        }
        return GridCell(
            id,
            self.heads[name],
            cell,
            ["removed"] if number in marks.removed else [kind for kind, holds in kinds.items() if holds],
            list(filter(None, [*wording.remarks(cell), marks.notes.get(place)])),
            marks.changed.get(place),
        )


def _head(column: Column, rows: Sequence[Row]) -> Head:
    has_words = any(map(str.isalnum, filled(column.question, {})))
    answers = (wording.shown(row.cells[column.name]) for row in rows if column.name in row.cells)
    lengths = [cell_len(answer) for answer in answers if answer]
    return Head(
        wording.head(column.name, rows),
        list(wording.head_pieces(column.question, rows)) if has_words else [],
        median(lengths or [0]) > _LONGEST_SHORT_ANSWER,
    )


def _unread(table: Table) -> set[int | str]:
    """The addresses that failed, and those that the settings kept from being fetched, which only a gap names."""
    gaps = (gap for _, cell in table.placed_cells() for gap in cell.gaps)
    named = {cause.args.get("url", "") for gap in gaps if gap.cause for cause in gap.cause.because}
    read = {page.requested_url for page in table.retrievals if page.outcome == "ok"}
    return {*named, *(page.requested_url for page in table.retrievals)} - read


def _kind(standing: Label) -> str:
    return standing.text.replace(" ", "-")


def _short(url: str) -> str:
    """Its site and the last step of its path, which tells two pages of one site apart."""
    address = web_url(url)
    if address is None:
        return url
    last = unquote(address.pathname.rstrip("/").rpartition("/")[2] + address.search)
    return LABEL_SEPARATOR.join(filter(None, [site(url), clip(last, _LONGEST_PAGE_NAME)]))
