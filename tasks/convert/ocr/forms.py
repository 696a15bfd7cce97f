"""A scanned form or invoice. OCR gives no bold type or drawing order, so only places and colons set things apart."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from citewatch.models.parts import Block, Headers
from citewatch.tasks.convert.grid.cells import is_amount
from citewatch.tasks.convert.labelled import LABELLED, with_value
from citewatch.tasks.convert.pdf.geometry import Line, split_at_gaps
from citewatch.tasks.convert.pdf.text import text_of
from citewatch.tasks.convert.rows import headed_row

_FAR_EMS = 4


def runs_apart(lines: list[Line]) -> Iterator[list[Line]]:
    """Yields the runs of lines within which a paragraph may go on."""
    pieces = [piece for line in lines for piece in _pieces(line)]
    start = 0
    for index, (above, line) in enumerate(pairwise(pieces), 1):
        is_beside = line.left > above.right or line.right < above.left
        is_field = _is_field(above) and not text_of(line)[0].islower()
        if is_field or _is_field(line) or (is_beside and abs(line.left - above.left) > _FAR_EMS * line.size):
            yield pieces[start:index]
            start = index
    yield pieces[start:]


def _is_field(line: Line) -> bool:
    return bool(LABELLED.fullmatch(text_of(line)))


def _pieces(line: Line) -> list[Line]:
    """A name stays with its value, however far away that is."""
    pieces = split_at_gaps(line, _FAR_EMS)
    return pieces if any(map(_is_field, pieces)) else [line]


def with_fields(blocks: list[Block]) -> Iterator[Block]:
    """Yields the blocks, with the named values and the totals of scanned ones as such."""
    for key, run in groupby(blocks, lambda block: block.part_of):
        if key and key.kind == "table":
            yield from _with_totals(list(run))
        else:
            yield from (with_value(block) if block.is_scanned and not block.cells else block for block in run)


def _with_totals(rows: list[Block]) -> Iterator[Block]:
    """`Total` under the unit prices names its row, and is no unit price."""
    of_figures: set[Headers] = set()
    for row in rows:
        values = [row.text[cell.start : cell.end] for cell in row.cells] if row.is_scanned else []
        amounts = list(map(is_amount, values))
        if amounts == [False, True] and row.cells[0].headers in of_figures:
            total = headed_row([(), row.cells[1].headers], values)
            row = row._replace(text=total.text, cells=total.cells)
        elif values:
            of_figures |= {
                cell.headers for cell, amount in zip(row.cells[1:], amounts[1:], strict=True) if amount
            }
        yield row
