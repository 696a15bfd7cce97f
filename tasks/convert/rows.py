"""Rows as lines that make sense alone, such as `Country: France; Capital: Paris`, with where each value is."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat

from citewatch.models.parts import Block, Cell, Headers
from citewatch.tasks.convert.limits import MAX_TABLE_COLUMNS

AFTER_LABEL = ":： "
"""What an author may end a label with. We write our own colon."""

Piece = tuple[str, str, Headers]
"""What is written before a value, the value, and its headers."""


@dataclass(slots=True, eq=False)
class GridCell:
    text: str
    is_header: bool = False
    columns: int = 1
    rows: int = 1


def row_of(pieces: Iterable[Piece]) -> Block:
    """Every line that has cells is written here. An empty value is no cell."""
    text, cells = "", []
    for lead, value, headers in pieces:
        text += lead + value
        if value:
            end = len(text)
            cells.append(Cell(end - len(value), end, headers))
    return Block(text, cells=tuple(cells))


def labelled(label: str, value: str) -> str:
    return _lead(label, value) + value


def keyed_row(key: str, value: str) -> Block:
    return row_of([(_lead(key, value), value, (key,))])


def headed_row(headers: Sequence[Headers], values: Sequence[str]) -> Block:
    """Each value after its column's headers. There may be fewer headers than values."""
    if len(values) > 1 and headers and not headers[0]:
        return _named(values[0], headed_row(headers[1:], values[1:]))
    pieces, separator = [], ""
    for value, own in zip(values, chain(headers, repeat(())), strict=False):
        if value:
            pieces.append((separator + _lead(" ".join(own), value), value, own))
            separator = "; "
    return row_of(pieces)


def across(columns: Iterable[Headers]) -> Headers:
    """The headers of a cell that covers these columns. Where they differ, it has one that names them all."""
    distinct = {" ".join(headers): headers for headers in columns if headers}
    return (" / ".join(distinct),) if len(distinct) > 1 else next(iter(distinct.values()), ())


def _lead(label: str, value: str) -> str:
    return f"{label.rstrip(AFTER_LABEL)}: " if label and label != value else ""


def _named(name: str, row: Block) -> Block:
    """Under an empty corner stands the row's own header."""
    if not row.text:
        return row_of([("", name, ())])
    if not (lead := _lead(name, row.text)):
        return row
    shift = len(lead)
    own = row_of([("", lead.removesuffix(": "), ())]).cells
    moved = (Cell(start + shift, end + shift, headers) for start, end, headers in row.cells)
    return Block(lead + row.text, cells=(*own, *moved))


def table_rows(rows: Sequence[Sequence[GridCell]]) -> Iterator[Block]:
    """One for each row; it is empty for a header row whose words go into the lines below."""
    grid = list(_grid(rows))
    heads = [_is_header_row(row) for row in grid]
    last_data_row = max((index for index, is_head in enumerate(heads) if not is_head), default=-1)
    above: list[list[GridCell]] = []
    columns: list[Headers] = []
    for index, row in enumerate(grid):
        cells = list(dict.fromkeys(row))
        if len(cells) == 1 and (len(row) > 1 or not above):
            yield Block(cells[0].text)  # A title or a note, across the whole table.
        elif heads[index] and (index < last_data_row or (index == 0 and len(grid) > 1)):
            above = [*above[-3:], row] if index and heads[index - 1] else [row]
            columns = _columns(above)
            yield Block("")
        elif above:
            headers = columns if len(cells) == len(row) else _merged(row, columns)
            yield headed_row(headers, [cell.text for cell in cells])
        elif len(cells) == 2 or (cells and cells[0].is_header):
            yield row_of(_keyed_pieces(cells))
        else:
            yield headed_row((), [cell.text for cell in cells])


def _grid(rows: Sequence[Sequence[GridCell]]) -> Iterator[list[GridCell]]:
    """Each row with a cell in every column: one that spans several stands in them all."""
    hanging: dict[int, tuple[GridCell, int]] = {}
    for index, cells in enumerate(rows):
        placed = {column: cell for column, (cell, until) in hanging.items() if index < until}
        column = 0
        for cell in cells:
            while column in placed:
                column += 1
            for _ in range(max(1, min(cell.columns, MAX_TABLE_COLUMNS - column))):
                placed[column] = cell
                if cell.rows > 1:
                    hanging[column] = (cell, index + cell.rows)
                column += 1
        yield [placed.get(column) or GridCell("") for column in range(max(placed, default=-1) + 1)]


def _is_header_row(row: list[GridCell]) -> bool:
    named = [cell for cell in row[1:] if cell.text]
    return bool(named) and all(cell.is_header for cell in named) and (row[0].is_header or not row[0].text)


def _columns(header_rows: list[list[GridCell]]) -> list[Headers]:
    return [
        tuple(
            dict.fromkeys(row[column].text for row in header_rows if column < len(row) and row[column].text)
        )
        for column in range(max(map(len, header_rows)))
    ]


def _merged(row: list[GridCell], columns: list[Headers]) -> list[Headers]:
    """For each distinct cell of the row, the headers of the columns that it covers."""
    covered: dict[GridCell, list[Headers]] = {}
    for cell, headers in zip(row, chain(columns, repeat(())), strict=False):
        covered.setdefault(cell, []).append(headers)
    return list(map(across, covered.values()))


def _keyed_pieces(cells: list[GridCell]) -> Iterator[Piece]:
    """Of a row whose headers stand beside their values. A value has the nearest ones before it."""
    filled = [cell for cell in cells if cell.text]
    keys: Headers = ()
    label = separator = ""
    for cell in filled:
        # A key that repeats its value is dropped only at the start of the line.
        lead = _lead(label, "" if separator else cell.text)
        if (cell.is_header or cell is cells[0]) and not (label and cell is filled[-1]):
            keys = (*keys, cell.text) if lead else (cell.text,)
            label = lead + cell.text
        else:
            yield separator + lead, cell.text, keys
            label, separator = "", "; "
    if label:
        yield separator + label, "", ()
