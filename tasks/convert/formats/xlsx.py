"""Excel workbooks: each visible sheet under its name, with values as their formats show them."""

from collections.abc import Iterator
from io import BytesIO
from itertools import count
from typing import Any

from openpyxl.reader.excel import load_workbook

from citewatch.causes import Cause
from citewatch.models.parts import Block, Body
from citewatch.tasks.convert.content import Content
from citewatch.tasks.convert.office.package import open_package
from citewatch.tasks.convert.office.sheet_cells import Row, visible_rows
from citewatch.tasks.convert.office.sheet_tables import sheet_blocks


def read(body: Body) -> Content:
    book = open_workbook(body)
    uncalculated: set[str] = set()
    blocks = list(_blocks(book, uncalculated))
    caveats = [Cause.of("uncalculated", sheets=", ".join(sorted(uncalculated)))] if uncalculated else []
    return Content(blocks, title=book.properties.title, caveats=caveats)


def open_workbook(body: Body) -> Any:
    open_package(body)
    return load_workbook(BytesIO(body.data), read_only=True, data_only=True, keep_links=False, rich_text=True)


def visible_sheets(book: Any, uncalculated: set[str] | None = None) -> Iterator[tuple[str, list[Row]]]:
    """The title and the rows of each that shows any."""
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible" and (
            rows := visible_rows(sheet, set() if uncalculated is None else uncalculated)
        ):
            yield sheet.title, rows


def _blocks(book: Any, uncalculated: set[str]) -> Iterator[Block]:
    numbers = count()
    for title, rows in visible_sheets(book, uncalculated):
        yield Block(title, level=1)
        yield from sheet_blocks(rows, numbers)
