"""The cells of a worksheet that a reader sees. Only those that hold something cost time or memory."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from functools import cache, partial
from typing import Any, Literal, NamedTuple

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils.datetime import to_excel
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from citewatch.tasks.convert.content import Refusal
from citewatch.tasks.convert.currency import SIGNS
from citewatch.tasks.convert.limits import MAX_MERGED_CELLS
from citewatch.tasks.convert.office.number_formats import is_date_format, shown
from citewatch.tasks.convert.office.text import join_runs

Kind = Literal["text", "date", "figure"]
# Built-in formats whose look depends on the reader's computer. Day and month get the order that has one meaning.
_LOCAL_FORMATS = {
    **dict.fromkeys([14, *range(27, 32), 36, *range(50, 59)], "yyyy-mm-dd"),
    **dict.fromkeys(range(32, 36), "h:mm:ss"),
    22: "yyyy-mm-dd h:mm",
    44: '"$"#,##0.00;"$"(#,##0.00);"$"-;@',
}
_INDENT_STEP = 9
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-–/]\d\d(?:[-/]?\d\d)?)?")
# A figure that was typed as text, or a mark for one that is missing.
_FIGURE = re.compile(
    rf"(?:(?:about|approx\.?|ca?\.|over|under|up to) ?)?[-+−(<>~{SIGNS} ]*\d[\d., ]*[%){SIGNS}*]*"
    r"|[-–—.:…]+|n/?a|nan|-?inf(?:inity)?|tb[acd]|\[\w\]|#[A-Z/0]+[!?]?",
    re.IGNORECASE,
)


@dataclass(slots=True, eq=False)
class SheetCell:
    text: str
    kind: Kind
    stands_out: bool
    """It is bold, as headers are."""
    is_merged: bool = False
    indent: float = 0
    """In points."""


class Row(NamedTuple):
    cells: dict[int, SheetCell]
    """By column, in order. A merged cell is in each column that it covers."""
    position: int
    """Counted among the visible rows, so that only an empty row leaves a gap."""


class _Style(NamedTuple):
    number_format: str
    is_bold: bool
    is_struck: bool
    indent: float


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> Any:
        """A formula whose result is empty text was saved with the type `str`."""
        cell = super().parse_cell(element)  # type: ignore[no-untyped-call]
        is_lacking = cell["value"] is None and element.get("t") != "str"
        cell["is_uncalculated"] = is_lacking and element.find(FORMULA_TAG) is not None
        return cell


def visible_rows(sheet: Any, uncalculated: set[str]) -> list[Row]:
    """Adds the sheet's title to `uncalculated` if a formula was saved without its result."""
    # A read-only sheet tells nothing of what is hidden or merged, and a full one makes a cell of every merged
    # position. The parser under both does neither.
    style_of = cache(partial(_style, sheet))
    rows: dict[int, dict[int, SheetCell]] = {}
    with sheet._get_source() as source:
        parser: Any = _Parser(source, sheet._shared_strings, data_only=True, rich_text=True)  # type: ignore[no-untyped-call]
        for number, parsed in parser.parse():
            for each in parsed:
                if each["is_uncalculated"]:
                    uncalculated.add(sheet.title)
                if each["value"] is not None and (
                    cell := _cell(each["value"], style_of(each["style_id"] or 0), sheet)
                ):
                    rows.setdefault(number, {})[each["column"]] = cell
    _spread(rows, parser.merged_cells.mergeCell if parser.merged_cells else [])
    hidden_rows = sorted(
        int(number) for number, row in parser.row_dimensions.items() if _is_hidden(row, "ht")
    )
    hidden_columns = {
        number
        for column in parser.column_dimensions.values()
        if _is_hidden(column, "width")
        for number in range(int(column["min"]), min(int(column["max"]), 2**14) + 1)
    }
    visible = []
    for number in sorted(rows.keys() - hidden_rows):
        if cells := {
            column: cell for column, cell in sorted(rows[number].items()) if column not in hidden_columns
        }:
            visible.append(Row(cells, number - bisect_left(hidden_rows, number)))
    return _without_hidden_columns(visible, sorted(hidden_columns)) if hidden_columns else visible


def _without_hidden_columns(rows: list[Row], hidden: list[int]) -> list[Row]:
    """Those on each side of one are neighbours."""
    return [
        row._replace(cells={column - bisect_left(hidden, column): cell for column, cell in row.cells.items()})
        for row in rows
    ]


def _is_hidden(attributes: dict[str, str], size: str) -> bool:
    return attributes.get("hidden") in ("1", "true") or float(attributes.get(size, 1)) == 0


def _style(sheet: Any, style_id: int) -> _Style:
    cell = ReadOnlyCell(sheet, 1, 1, None, style_id=style_id)
    number_format = _LOCAL_FORMATS.get(cell.style_array.numFmtId, cell.number_format)
    return _Style(
        number_format, bool(cell.font.b), bool(cell.font.strike), _INDENT_STEP * cell.alignment.indent
    )


def _cell(value: Any, style: _Style, sheet: Any) -> SheetCell | None:
    if isinstance(value, CellRichText):
        value = _rich_text(value, style.is_struck)
    elif style.is_struck:
        return None
    epoch, number_format = sheet.parent.epoch, style.number_format
    if isinstance(value, date | time | timedelta):
        value = to_excel(value, epoch)
        number_format = number_format if is_date_format(number_format) else "yyyy-mm-dd"
    if isinstance(value, bool):
        return SheetCell(str(value).upper(), "figure", style.is_bold)
    is_text = isinstance(value, str)
    text = shown(unescape(value) if is_text else value, number_format, epoch).strip()
    kind: Kind = "text" if is_text and not _FIGURE.fullmatch(text) else "figure"
    if _YEAR.fullmatch(text) or (not is_text and is_date_format(number_format)):
        kind = "date"
    return SheetCell(text, kind, style.is_bold, indent=style.indent) if text else None


def _rich_text(runs: Any, is_struck: bool) -> str:
    """A run without a font of its own has the cell's."""
    return join_runs(
        (run, False) if isinstance(run, str) else (run.text, run.font.vertAlign == "superscript")
        for run in runs
        if not (is_struck if isinstance(run, str) else run.font.strike)
    )


def _spread(rows: dict[int, dict[int, SheetCell]], merged: Sequence[Any]) -> None:
    """Puts each merged cell in all of its positions, in the rows and columns that are in use."""
    numbers, columns = sorted(rows), sorted({column for cells in rows.values() for column in cells})
    places = 0
    for area in merged:
        if cell := rows.get(area.min_row, {}).get(area.min_col):
            cell.is_merged = True
            covered = columns[bisect_left(columns, area.min_col) : bisect_right(columns, area.max_col)]
            spanned = numbers[bisect_left(numbers, area.min_row) : bisect_right(numbers, area.max_row)]
            if (places := places + len(covered) * len(spanned)) > MAX_MERGED_CELLS:
                raise Refusal("too_many_merged", limit=MAX_MERGED_CELLS)
            for number in spanned:
                rows[number].update(dict.fromkeys(covered, cell))
