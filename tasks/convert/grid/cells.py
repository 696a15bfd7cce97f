"""A table's cells in their places, with each figure whole and no column that only spaces the others."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from citewatch import lang
from citewatch.tasks.convert.currency import SIGNS
from citewatch.tasks.convert.limits import MAX_TABLE_COLUMNS

CURRENCY = f"[A-Z]{{0,3}}[{SIGNS}]"
_AMOUNT = lang.pattern(
    rf"[(（]? ?[-–−+△▲]? ?(?:{CURRENCY})? ?\(? ?[-–−+△▲]? ?\.?\d[\d,.，．' ]*+"
    rf"(?:[%％]? ?[)）]? ?(?:[%％{SIGNS}x]|<ja money.after_price>|bps|pts?|[kmMp]|bn)?)"
    r"(?: ?(?:\^\S+|\(\w\)|\[\w\]|\*+))*"
)
_YEAR = re.compile(r"(?:19|20)\d\d(?: ?(?:\^\S+|\(\w\)|\[\w\]|\*+|\d\b))*")
_NIL = re.compile(rf"(?:{CURRENCY})? ?[-–—―－−]+ ?[%％]?|(?i:n/?[am])")
_OPENS = re.compile(rf"(?:{CURRENCY}) ?\(?|[(△▲]")
_CLOSES = re.compile(r"\)? ?[%％]\)?|\)")
_SIGN = re.compile(f"{_OPENS.pattern}|{_CLOSES.pattern}")


@dataclass(slots=True, eq=False)
class GridCell:
    text: str
    is_header: bool = False
    columns: int = 1
    rows: int = 1
    indent: float = 0
    """Of a row's name, in points."""
    is_bold: bool = False
    unbroken: str = ""
    """Its lines joined as a header's are, if that differs from `text`."""


Row = list[GridCell]
"""With a cell in every column: one that spans several stands in them all."""


def is_amount(text: str) -> bool:
    """A bare year is none, since it may as well head a column."""
    return _AMOUNT.fullmatch(text) is not None and not is_year(text) and not text.endswith(",")


def is_year(text: str) -> bool:
    return _YEAR.fullmatch(text) is not None


def is_nil(text: str) -> bool:
    """It stands where there is no figure."""
    return _NIL.fullmatch(text) is not None


def filled(row: Sequence[GridCell]) -> Row:
    """Its distinct cells that have text."""
    return [cell for cell in dict.fromkeys(row) if cell.text]


def placed(rows: Sequence[Sequence[GridCell]]) -> Iterator[Row]:
    hanging: dict[int, tuple[GridCell, int]] = {}
    for index, cells in enumerate(rows):
        places = {column: cell for column, (cell, until) in hanging.items() if index < until}
        column = 0
        for cell in cells:
            while column in places:
                column += 1
            for _ in range(max(1, min(cell.columns, MAX_TABLE_COLUMNS - column))):
                places[column] = cell
                if cell.rows > 1:
                    hanging[column] = (cell, index + cell.rows)
                column += 1
        yield [places.get(column) or GridCell("") for column in range(max(places, default=-1) + 1)]


def tidied(grid: list[Row]) -> list[Row]:
    """Rows of one length, with `$`, `%` and `)` in their figures' cells, and one column for each column of figures."""
    width, empty = max(map(len, grid)), GridCell("")
    named: set[int] = set()
    rows = []
    for row in grid:
        rows.append(_with_whole_figures(row, named) + [empty] * (width - len(row)))
        if len(rows) == 1 and len(filled(row)) == width:
            # Under a header of its own, such as `Unit`, a sign is a value.
            named = {column for column, cell in enumerate(row) if cell.is_header}
    columns = _without_spacers([list(column) for column in zip(*rows, strict=True)])
    joined = columns[:1]
    for column in columns[1:]:
        if _are_one(joined[-1], column):
            joined[-1] = [
                left if left.text else right for left, right in zip(joined[-1], column, strict=True)
            ]
        else:
            joined.append(column)
    if len(joined) > 2 and _only_indents(joined[0], joined[1]):
        pairs = zip(joined[0], joined[1], strict=True)
        joined[:2] = [
            [left if left.text else replace(right, indent=right.indent + 10) for left, right in pairs]
        ]
    return [list(row) for row in zip(*joined, strict=True)]


def _with_whole_figures(row: Row, named: set[int]) -> Row:
    signs = {cell for at, cell in enumerate(row) if _SIGN.fullmatch(cell.text) and at not in named}
    if not signs:
        return row
    cells = filled(row)
    signs_follow = cells[-1] in signs and not _CLOSES.fullmatch(cells[-1].text) and cells[0] not in signs
    runs = [[cells[0]]]
    for before, cell in pairwise(cells):
        is_figure = is_amount(before.text) or is_nil(before.text) or len(runs[-1]) > 1
        closes = cell in signs and is_figure and (signs_follow or _CLOSES.fullmatch(cell.text))
        opens = before in signs and _OPENS.fullmatch(before.text) and not signs_follow
        if closes or (opens and (_AMOUNT.fullmatch(cell.text) or is_nil(cell.text))):
            runs[-1].append(cell)
        else:
            runs.append([cell])
    whole: dict[GridCell, GridCell] = {}
    for run in runs:
        if len(run) > 1:
            figure = GridCell("".join(cell.text for cell in run))
            whole |= {cell: GridCell("") if _CLOSES.fullmatch(cell.text) else figure for cell in run}
    return [whole.get(cell, cell) for cell in row]


def _without_spacers(columns: list[Row]) -> list[Row]:
    """A spacer has no cell that its neighbour does not have too."""
    kept: list[Row] = []
    for column in columns:
        if kept and _lies_in(column, kept[-1]):
            continue
        while kept and _lies_in(kept[-1], column):
            kept.pop()
        kept.append(column)
    return kept


def _lies_in(column: Row, other: Row) -> bool:
    return all(cell is beside or not cell.text for cell, beside in zip(column, other, strict=True))


def _never_meet(left: Row, right: Row) -> bool:
    return all(one is other or not (one.text and other.text) for one, other in zip(left, right, strict=True))


def _are_one(left: Row, right: Row) -> bool:
    """A header may stand over the `$` alone, or a figure in either half of its column."""
    return _never_meet(left, right) and any(
        one is other and is_amount(one.text) for one, other in zip(left, right, strict=True)
    )


def _only_indents(first: Row, second: Row) -> bool:
    """Names stand in one column or the other."""
    is_names = not any(cell.is_header or is_amount(cell.text) for cell in second if cell.text)
    return is_names and _never_meet(first, second)
