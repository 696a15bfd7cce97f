"""A table without headers that only goes on with the one above it, as after a page break, takes that one's."""

from collections.abc import Iterable, Iterator

from citewatch.models.parts import Block, Headers
from citewatch.tasks.convert.grid.cells import is_amount, is_nil
from citewatch.tasks.convert.rows import headed_row
from citewatch.values.periods import period_in

_MOST_LINES_BETWEEN = 3
_LONGEST_LINE_BETWEEN = 60


def with_continued_headers(blocks: Iterable[Block]) -> Iterator[Block]:
    """Only a row with a figure in every column gets them, since nothing tells where the others' figures stand."""
    columns: list[Headers] = []
    table, between = None, 0
    for block in blocks:
        if len(block.cells) > 2 and block.cells[-1].headers:
            if block.part_of != table or len(block.cells) >= len(columns):
                table, columns = block.part_of, [cell.headers for cell in block.cells]
            between = 0
        elif columns and block.part_of and block.part_of.kind == "table":
            if block.part_of != table and _fits(block, columns):
                row = headed_row(columns, [block.text[cell.start : cell.end] for cell in block.cells])
                block, between = block._replace(text=row.text, cells=row.cells), 0
        elif columns:
            between += 1
            is_prose = len(block.text) > _LONGEST_LINE_BETWEEN or block.text.endswith((":", "：", "。"))
            if block.level or is_prose or between > _MOST_LINES_BETWEEN or period_in(block.text):
                columns = []
        yield block


def _fits(row: Block, columns: list[Headers]) -> bool:
    if len(row.cells) != len(columns) or any(cell.headers for cell in row.cells):
        return False
    name, *values = (row.text[cell.start : cell.end] for cell in row.cells)
    if is_amount(name) or not all(is_amount(value) or is_nil(value) for value in values):
        return False
    # Under a year of its own, it is not for the years above.
    is_dated = any(map(period_in, (*row.titles, *row.sections)))
    return not (is_dated and any(period_in(" ".join(headers)) for headers in columns))
