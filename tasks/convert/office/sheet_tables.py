"""The tables on a sheet, with their titles and headers. A sheet marks none of these, so its layout must tell."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, filterfalse, groupby, pairwise
from statistics import median_low

from citewatch import lang
from citewatch.models.parts import Block, GroupKey, Headers
from citewatch.tasks.convert.office.sheet_cells import Row, SheetCell
from citewatch.tasks.convert.rows import (
    GridCell,
    across,
    headed_row,
    is_printable,
    keyed_row,
    labelled,
    table_rows,
)

_SAMPLE_ROWS = 20
_MOST_HEADER_ROWS = 4
_MOST_TITLES = 3
_LONGEST_TITLE = 150
_LONGEST_UNIT = 25
_NO_UNIT = lang.pattern("[-–—]|<tables.unit>", re.IGNORECASE)
_BRACKETED = re.compile(r"\(\D.*\)|\[.+\]")


@dataclass(eq=False)
class _Table:
    key: GroupKey
    titles: tuple[str, ...]
    header_rows: Sequence[Row] = ()
    has_figures: set[int] = field(default_factory=set)
    """The columns that have had one so far."""
    rows: list[Row] = field(default_factory=list)
    section_rows: set[int] = field(default_factory=set)
    """The positions of those that name the ones below, such as `Current assets`."""

    def __post_init__(self) -> None:
        columns = {column for row in self.header_rows for column in row.cells}
        self.headers: dict[int, Headers] = {}
        for at in columns:
            top, *lower = (row.cells[at].text for row in self.header_rows if at in row.cells)
            self.headers[at] = tuple(dict.fromkeys([top, *filterfalse(_NO_UNIT.fullmatch, lower)]))

    def add(self, row: Row) -> None:
        self.has_figures.update(column for column, cell in row.cells.items() if cell.kind != "text")
        self.rows.append(row)

    def blocks(self) -> Iterator[Block]:
        rows = [*self.header_rows, *self.rows]
        columns = sorted({column for row in rows for column in row.cells})
        if is_printable(len(rows), len(columns)) and any(_has_figures(row.cells) for row in self.rows):
            lines = table_rows(self._grid(columns))
        else:
            lines = self._records()
        return (line._replace(labels=self.titles, part_of=self.key) for line in lines)

    def _grid(self, columns: list[int]) -> list[list[GridCell]]:
        grid = []
        for index, row in enumerate([*self.header_rows, *self.rows]):
            is_header = index < len(self.header_rows)
            cells = []
            for cell, run in groupby(map(row.cells.get, columns)):
                width = len(list(run))
                if cell is None or (is_header and index and _NO_UNIT.fullmatch(cell.text)):
                    cells += [GridCell("", is_header) for _ in range(width)]
                else:
                    cells.append(GridCell(cell.text, is_header, width, 1, cell.indent, cell.stands_out))
            grid.append(cells)
        return grid

    def _records(self) -> Iterator[Block]:
        section: tuple[str, ...] = ()
        for row in self.rows:
            if row.position in self.section_rows:
                section = (_distinct(row)[0].text,)
                yield Block(section[0], sections=section)
            else:
                yield self._record(row, section)

    def _record(self, row: Row, section: tuple[str, ...]) -> Block:
        covered: dict[SheetCell, list[Headers]] = {}
        for column, cell in row.cells.items():
            covered.setdefault(cell, []).append(self.headers.get(column, ()))
        values = [cell.text for cell in covered]
        if self.headers:
            line = headed_row([own[0] if len(own) == 1 else across(own) for own in covered.values()], values)
        else:
            line = keyed_row(*values) if len(values) == 2 else headed_row((), values)
        return Block(line.text, cells=line.cells, sections=section)


def sheet_blocks(rows: list[Row], numbers: Iterator[int]) -> Iterator[Block]:
    """`numbers` gives each table its own."""
    for side in _side_by_side(rows):
        ordered = [row for band in _bands(side) for part in _side_by_side(band) for row in part]
        yield from _blocks(ordered, numbers)


def _bands(rows: list[Row]) -> Iterator[list[Row]]:
    """The runs of rows between empty ones."""
    starts = [at for at in range(len(rows)) if _follows_a_gap(rows, at)]
    return (rows[start:end] for start, end in pairwise([*starts, len(rows)]))


def _side_by_side(rows: list[Row]) -> list[list[Row]]:
    """An empty column parts two tables if names start again after it. Else it only spaces one table out."""
    wide = [row for row in rows if len(_distinct(row)) > 1]
    columns: dict[int, dict[int, SheetCell]] = {}
    for row in wide:
        for column, cell in row.cells.items():
            columns.setdefault(column, {})[row.position] = cell
    used, start = sorted(columns), 0
    cuts = []
    for at in range(2, len(used) - 1):
        if used[at] > used[at - 1] + 1 and at - start > 1 and used[at + 1] == used[at] + 1:
            first, second = columns[used[at]], columns[used[at + 1]]
            has_own_rows = not first.keys() <= columns[used[start]].keys()
            is_keyed = (
                not _has_figures(first) and _has_figures(second) and _has_figures(columns[used[at - 1]])
            )
            if has_own_rows or is_keyed:
                cuts.append(used[at])
                start = at
    if not cuts:
        return [rows]
    return [
        [row._replace(cells=cells) for row in rows if (cells := _between(row, left, right))]
        for left, right in pairwise([0, *cuts, 2**20])
    ]


def _has_figures(cells: dict[int, SheetCell]) -> bool:
    return any(cell.kind == "figure" for cell in cells.values())


def _between(row: Row, left: int, right: int) -> dict[int, SheetCell]:
    return {column: cell for column, cell in row.cells.items() if left <= column < right}


def _blocks(rows: list[Row], numbers: Iterator[int]) -> Iterator[Block]:
    table = _Table(GroupKey("table", next(numbers)), ())
    titles: list[str] = []
    loose: list[Row] = []
    """Lines of one cell since the last row. What follows tells whether they are in its table."""
    at = 0
    while at < len(rows):
        row, is_apart = rows[at], bool(titles) or _follows_a_gap(rows, at)
        first, *rest = _distinct(row)
        is_loose = is_apart or not table.headers
        if not rest and (is_loose or first.stands_out or first.is_merged):
            if len(first.text) <= _LONGEST_TITLE and not first.text.endswith((".", "。")):
                titles.append(first.text)
            loose.append(row)
            at += 1
            continue
        header = _header_rows(rows, at, is_apart) if is_loose else []
        if header and table.headers and not _replaces(table, header, rows[at + len(header)], bool(titles)):
            header = []
        if header or (is_apart and not _continues(table, row)):
            # Notes such as `Prepared by | Ann` may stand between a table and its title.
            kept = table.titles if header and not table.headers else ()
            yield from chain(table.blocks(), map(_line, loose))
            table = _Table(GroupKey("table", next(numbers)), tuple(titles[-_MOST_TITLES:]) or kept, header)
        else:
            table.rows += loose
            table.section_rows.update(each.position for each in loose)
        titles, loose = [], []
        if not header:
            table.add(row)
            if is_apart and not table.headers and _tops_header(rows, at):
                titles = [labelled(first.text, rest[0].text)]
        at += len(header) or 1
    yield from chain(table.blocks(), map(_line, loose))


def _line(row: Row) -> Block:
    return Block(_distinct(row)[0].text)


def _tops_header(rows: list[Row], at: int) -> bool:
    """Two words straight above a header of two may be a note or its upper line. As a title they serve as both."""
    row = rows[at]
    if at + 1 == len(rows) or _follows_a_gap(rows, at + 1) or row.cells.keys() != rows[at + 1].cells.keys():
        return False
    is_pair = len(_distinct(row)) == len(_distinct(rows[at + 1])) == 2
    return is_pair and not _has_figures(row.cells) and bool(_header_rows(rows, at + 1, is_apart=True))


def _continues(table: _Table, row: Row) -> bool:
    """Its first cell may stand under an empty corner, and its last be a note beside the table."""
    return 2 * len(row.cells.keys() & table.headers.keys()) >= len(row.cells)


def _header_rows(rows: list[Row], at: int, is_apart: bool) -> list[Row]:
    """The header that starts at this row, if one does."""
    row, below = rows[at], _rows_below(rows, at)
    if not below:
        return []
    has_second_line = len(below) > 1 and (
        _gives_units(below[0], row, below[1])
        or (_is_bolder(row, below[1]) and _is_bolder(below[0], below[1]) and _is_words(below[0], below[1]))
    )
    data = below[has_second_line:]
    if not ((is_apart and _is_bolder(row, data[0])) or _names_columns(row, data)):
        return []
    header = [row]
    for following, under in pairwise(below[:_MOST_HEADER_ROWS]):
        is_bold_too = _is_bolder(header[-1], under) and _is_bolder(following, under)
        if not (_goes_on(header[-1], following, is_bold_too) and _is_words(following, under)):
            break
        header.append(following)
    after = rows[at + len(header) : at + len(header) + 2]
    if len(after) == 2 and _gives_units(after[0], header[-1], after[1]):
        header.append(after[0])
    # Notes are narrower than the table under them. A header lacks at most its corner and a few names.
    columns = {column for each in header for column in each.cells}
    width = median_low(len(each.cells) for each in below) - (min(columns) > min(below[-1].cells))
    return header if len(columns) >= min(width, max(3, width // 2 + 1)) else []


def _rows_below(rows: list[Row], at: int) -> list[Row]:
    """Those with several cells, up to the next gap. A gap straight after a header is only spacing."""
    below: list[Row] = []
    for index in range(at + 1, min(len(rows), at + _SAMPLE_ROWS)):
        row, is_wide = rows[index], len(_distinct(rows[index])) > 1
        may_be_a_note = len(rows[at].cells) < 3 and not _is_bolder(rows[at], row)
        is_next_header = may_be_a_note and is_wide and not _has_figures(row.cells)
        if _follows_a_gap(rows, index) and (below or is_next_header):
            break
        if is_wide:
            below.append(row)
    return below


def _is_words(row: Row, under: Row) -> bool:
    """Years and months head columns of figures too, and are data above more of their kind."""
    dates = (column for column, cell in row.cells.items() if cell.kind == "date" and column in under.cells)
    return not _has_figures(row.cells) and all(under.cells[column].kind != "date" for column in dates)


def _names_columns(row: Row, below: Sequence[Row]) -> bool:
    if not _is_words(row, below[0]):
        return False
    if len(row.cells) > 2 or len(below[0].cells) > 2:
        return True
    # Two columns may be names and their values. The names are then set off, or the values of mixed kinds.
    (_, name), (column, value) = row.cells.items()
    are_words = [each.cells[column].kind == "text" for each in below if column in each.cells]
    # A column of figures may have the odd remark.
    is_mixed = len(set(are_words)) > 1 and (are_words[0] or 4 * sum(are_words) > len(are_words))
    return not (name.text.endswith((":", "：")) or name.stands_out > value.stands_out or is_mixed)


def _replaces(table: _Table, header: Sequence[Row], under: Row, is_titled: bool) -> bool:
    """Whether what looks like a header after a gap starts a new table, and is not more of the one above."""
    row = header[-1]
    if _has_figures(row.cells):
        return False  # A bold total.
    if _is_bolder(row, under) or not _continues(table, row):
        return True
    has_other_columns = row.cells.keys() != table.headers.keys()
    if table.has_figures:
        return has_other_columns or not table.has_figures.isdisjoint(row.cells)
    was_bold = _is_bolder(table.header_rows[0], row)
    return _has_figures(under.cells) or (not was_bold and (is_titled or has_other_columns))


def _goes_on(header: Row, row: Row, is_bold_too: bool) -> bool:
    """Whether `row` may be a header's next line: it divides a wider header, or is set as that is."""
    spans = len(_distinct(header)) < len(header.cells) or len(row.cells) > len(header.cells) + 1
    hangs = any(row.cells.get(column) is cell for column, cell in header.cells.items())
    is_indented = min(row.cells) > min(header.cells)
    return row.position == header.position + 1 and (spans or hangs or is_indented or is_bold_too)


def _gives_units(row: Row, header: Row, under: Row) -> bool:
    """It names no row, and has short words or dashes above figures."""
    units = dict(row.cells)
    if row.position != header.position + 1 or not units.keys() <= header.cells.keys():
        return False
    name = units.pop(min(under.cells), None)
    is_named = name and not (_NO_UNIT.fullmatch(name.text) or _BRACKETED.fullmatch(name.text))
    if is_named and not all(_BRACKETED.fullmatch(cell.text) for cell in units.values()):
        return False
    return _has_figures({at: under.cells[at] for at in units if at in under.cells}) and all(
        _NO_UNIT.fullmatch(cell.text) or (cell.kind == "text" and len(cell.text) <= _LONGEST_UNIT)
        for cell in units.values()
    )


def _is_bolder(row: Row, other: Row) -> bool:
    mine, theirs = (all(cell.stands_out for cell in each.cells.values()) for each in (row, other))
    return mine and not theirs


def _distinct(row: Row) -> list[SheetCell]:
    return list(dict.fromkeys(row.cells.values()))


def _follows_a_gap(rows: list[Row], at: int) -> bool:
    return not at or rows[at].position != rows[at - 1].position + 1
