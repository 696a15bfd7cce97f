"""A table as a workbook: the answers with their quotes as notes, every citation, and what the colours mean."""

import re
from collections.abc import Iterable, Sequence
from io import BytesIO
from itertools import islice
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl.comments.comments import Comment
from openpyxl.styles.alignment import Alignment
from openpyxl.styles.borders import Border, Side
from openpyxl.styles.fills import PatternFill
from openpyxl.styles.fonts import Font
from openpyxl.utils.cell import get_column_letter
from openpyxl.workbook.workbook import Workbook
from openpyxl.writer.excel import ExcelWriter
from rich.cells import cell_len

from citewatch.models.table import Cell, Table
from citewatch.report.escape import clip, href, visible
from citewatch.report.outlines.table import cell_working
from citewatch.report.table import wording
from citewatch.report.table.csv import CITATION_HEADERS, citation_rows
from citewatch.report.table.number_format import sheet_number
from citewatch.report.terminal import plain_items
from citewatch.report.wording import moment, title

# Excel's own limits. It calls a file that passes them damaged.
_LONGEST_TEXT = 32_767
_LONGEST_LINK = 2_000
_MOST_LINKS = 65_000

_NOT_IN_XML = re.compile("[\v\f\ufffe\uffff]")
_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_QUOTES_IN_A_NOTE = 4
_NARROWEST, _WIDEST = 10, 50
_LINE_HEIGHT, _MOST_LINES = 13, 12
_EDGE = Side("thin", color="D0D0D0")
_BORDER = Border(_EDGE, _EDGE, _EDGE, _EDGE)
_TOP = Alignment(horizontal="left", vertical="top", wrap_text=True)
_TOP_RIGHT = Alignment(horizontal="right", vertical="top")
_FONT = Font(name="Arial", size=10)
_BOLD, _LINK = (
    Font(name="Arial", size=10, bold=True),
    Font(name="Arial", size=10, color="1C5A96", underline="single"),
)
_HEADER, _DOUBTFUL, _DISPUTED, _EMPTY = (
    PatternFill("solid", fgColor=colour) for colour in ("D9E2EC", "FFF0B3", "F9CFC9", "EFEFEF")
)


def table_xlsx(table: Table) -> bytes:
    book = Workbook()
    book.properties.title, book.properties.creator = _xml_safe(table.name), "citewatch"
    answers = book.worksheets[0]
    answers.title = "Table"
    _answers(answers, table)
    _citations(book.create_sheet("Citations"), table)
    _about(book.create_sheet("About"), table)
    # Dated by the run, so that the same table is always the same file.
    made = (table.finished_at or table.started_at).replace(tzinfo=None, microsecond=0)
    book.properties.created = book.properties.modified = made
    ExcelWriter(book, ZipFile(draft := BytesIO(), "w")).save()
    with ZipFile(draft) as parts, ZipFile(out := BytesIO(), "w") as dated:
        for name in parts.namelist():
            dated.writestr(ZipInfo(name, made.timetuple()[:6]), parts.read(name), ZIP_DEFLATED)
    return out.getvalue()


def _answers(sheet: Any, table: Table) -> None:
    headers, quotes = list(table.rows[0].input), wording.Quotes(table)
    rows = ([*row.input.values(), *map(wording.shown, row.cells.values())] for row in table.rows)
    _fill(sheet, [*headers, *(wording.head(column.name, table.rows) for column in table.columns)], rows)
    for at, column in enumerate(table.columns, len(headers) + 1):
        sheet.cell(1, at).comment = _comment(wording.head(column.question, table.rows))
        for number, row in enumerate(table.rows, 2):
            place, cell = sheet.cell(number, at), row.cells[column.name]
            place.comment = _comment(_note(cell, quotes))
            if figure := cell.value and cell.text and sheet_number(cell.value, cell.text):
                place.value, place.number_format = figure
                place.alignment, place.quotePrefix = _TOP_RIGHT, False
            for best in quotes.of(cell)[:1]:
                _link(place, best.file_link or href(best.citation.link))
            if cell.status != "answered" or wording.is_doubtful(cell):
                place.fill = _DISPUTED if cell.conflicts else _DOUBTFUL if cell.claims else _EMPTY


def _citations(sheet: Any, table: Table) -> None:
    # A row has the number, and a column the head, that the first sheet shows.
    heads = {column.name: wording.head(column.name, table.rows) for column in table.columns}
    rows = ([int(number or 0) + 1, heads[str(name)], *rest] for number, name, *rest in citation_rows(table))
    _fill(sheet, CITATION_HEADERS, rows)
    links = sheet[get_column_letter(CITATION_HEADERS.index("link") + 1)]
    for place in islice(links, 1, _MOST_LINKS):
        _link(place, href(place.value))


def _about(sheet: Any, table: Table) -> None:
    key = [
        (
            None,
            "No colour",
            "A sure answer. It links to its quote, and its note shows the quote or the working.",
        ),
        (_DOUBTFUL, "Yellow", "A doubtful answer. Read its quote before you rely on it."),
        (_DISPUTED, "Red", "Sources disagree. The note has each side's quote."),
        (_EMPTY, "Grey", "Empty. The note says why."),
    ]
    tally = ", ".join(label.text for label in wording.tally(table))
    rows = [
        *([name, meaning] for _, name, meaning in key),
        *([wording.head(text, table.rows) for text in (each.name, each.question)] for each in table.columns),
        ["Cells", f"{wording.headline(table)}: {tally}."],
        *(["Unfinished", each.replace("`", "")] for each in [wording.unfinished(table)] if each),
        ["Started", moment(table.started_at)],
        ["Run", wording.usage(table)],
    ]
    _fill(sheet, ["citewatch", table.name], rows, 2 * _WIDEST)
    sheet.auto_filter.ref = None
    for number, (fill, _, _) in enumerate(key, 2):
        if fill:
            sheet.cell(number, 1).fill = fill


def _note(cell: Cell, quotes: wording.Quotes) -> str:
    standing, reason = wording.standing(cell).text.capitalize(), wording.reason(cell)
    parts = [reason if cell.conflicts else f"{standing}. {reason}".strip()]
    if period := wording.period(cell):
        parts.append(f"Period: {period}")
    for quote in [] if wording.is_worked(cell) else quotes.of(cell)[:_QUOTES_IN_A_NOTE]:
        page = quote.page
        where = " › ".join(filter(None, [title(page), quote.label]))
        parts.append(f"“{quote.citation.quote}”\n{where}\n{quote.origin}, read {moment(page.retrieved_at)}")
    parts += [plain_items([item]) for item in cell_working(cell, quotes)]
    parts += [f"Nearest text, not confirmed as an answer: “{clip(each.text, 300)}”" for each in cell.nearest]
    return "\n\n".join(parts)


def _comment(text: str) -> Comment:
    lines = sum(1 + cell_len(line) // 55 for line in text.split("\n"))
    return Comment(_xml_safe(text), "citewatch", height=min(600, 20 * lines + 20), width=420)


def _link(place: Any, address: str | None) -> None:
    address = address or ""
    if len(address) > _LONGEST_LINK:
        address = address.partition("#")[0]
    if 0 < len(address) <= _LONGEST_LINK:
        place.hyperlink, place.font = address, _LINK


def _fill(
    sheet: Any, headers: Sequence[str], given: Iterable[Sequence[str | float | None]], widest: int = _WIDEST
) -> None:
    rows = list(given)
    widths = [cell_len(header) + 2 for header in headers]
    for at, header in enumerate(headers, 1):
        place = _put(sheet, 1, at, header)
        place.font, place.fill = _BOLD, _HEADER
    for number, row in enumerate(rows, 2):
        for at, value in enumerate(row, 1):
            _put(sheet, number, at, value)
            widths[at - 1] = max(widths[at - 1], cell_len(str(value or "")[:widest]))
    widths = [min(widest, max(_NARROWEST, width + 3)) for width in widths]
    for at, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(at)].width = width
    # LibreOffice does not fit a row to its text on opening.
    for number, row in enumerate(rows, 2):
        wrapped = (_lines(value, width) for value, width in zip(row, widths, strict=True))
        sheet.row_dimensions[number].height = 3 + _LINE_HEIGHT * min(_MOST_LINES, max(wrapped))
    sheet.freeze_panes, sheet.auto_filter.ref = "B2", sheet.dimensions
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr.fitToPage = True


def _lines(value: str | float | None, width: int) -> int:
    return sum(1 + cell_len(line) // width for line in str(value or "").split("\n"))


def _put(sheet: Any, row: int, column: int, value: str | float | None) -> Any:
    place = sheet.cell(row, column)
    place.alignment, place.font, place.border = _TOP, _FONT, _BORDER
    if isinstance(value, str) and value:
        place.value = _xml_safe(value)
        # openpyxl takes a text that opens with = for a formula, and so would Excel once the cell was edited.
        place.data_type, place.quotePrefix = "s", value.startswith(("=", "+", "-", "@"))
    elif value != "":
        place.value = value
    return place


def _xml_safe(text: str) -> str:
    return _ESCAPE.sub("_x005F_", _NOT_IN_XML.sub(" ", visible(text)))[:_LONGEST_TEXT]
