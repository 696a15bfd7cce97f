"""Excel workbooks: each visible sheet under its name, with values as their formats show them."""

from collections.abc import Iterator
from io import BytesIO
from itertools import count
from typing import Any

from openpyxl.reader.excel import load_workbook

from citewatch.models.parts import Block, Body
from citewatch.tasks.convert.content import Content
from citewatch.tasks.convert.office.package import open_package
from citewatch.tasks.convert.office.sheet_cells import Row, visible_rows
from citewatch.tasks.convert.office.sheet_tables import sheet_blocks


def read(body: Body) -> Content:
    book = open_workbook(body)
    return Content(_blocks(book), title=book.properties.title)


def open_workbook(body: Body) -> Any:
    open_package(body)
    return load_workbook(BytesIO(body.data), read_only=True, data_only=True, keep_links=False, rich_text=True)


def visible_sheets(book: Any) -> Iterator[tuple[str, list[Row]]]:
    """The title and the rows of each that shows any."""
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible" and (rows := visible_rows(sheet)):
            yield sheet.title, rows


def _blocks(book: Any) -> Iterator[Block]:
    numbers = count()
    for title, rows in visible_sheets(book):
        yield Block(title, level=1)
        yield from sheet_blocks(rows, numbers)
