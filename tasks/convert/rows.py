"""Rows as lines that make sense alone, such as `Country: France; Capital: Paris`, with where each value is."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat

from citewatch.models.parts import Block, Cell, Headers
from citewatch.tasks.convert.grid.cells import GridCell as GridCell
from citewatch.tasks.convert.grid.cells import Row, is_amount, placed, tidied
from citewatch.tasks.convert.grid.headers import figure_columns, is_marked_header
from citewatch.tasks.convert.grid.statement import Reading, read_statement
from citewatch.tasks.convert.limits import MAX_STATEMENT_CELLS, MAX_STATEMENT_ROWS

AFTER_LABEL = ":： "
"""What an author may end a label with. We write our own colon."""

Piece = tuple[str, str, Headers]
"""What is written before a value, the value, and its headers."""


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
    grid = list(placed(rows))
    is_small = is_printable(len(grid), max(map(len, grid), default=0))
    if is_small and any(is_amount(cell.text) for row in grid for cell in row[1:]):
        tidy = tidied(grid)
        if figures := figure_columns(tidy):
            return map(_statement_row, tidy, read_statement(tidy, figures))
    return _rows_of_words(grid)


def is_printable(rows: int, columns: int) -> bool:
    """Whether a table of this size may have been laid out for people to read."""
    return rows <= MAX_STATEMENT_ROWS and rows * columns <= MAX_STATEMENT_CELLS


def _statement_row(row: Row, reading: Reading) -> Block:
    line = _data_row(row, reading.written) if reading.text is None else Block(reading.text)
    cells = line.cells
    if reading.written != reading.columns:
        whole = _data_row(row, reading.columns).cells if cells else ()
        cells = tuple(cell._replace(headers=own.headers) for cell, own in zip(cells, whole, strict=True))
    return Block(line.text, cells=cells, titles=reading.titles, sections=reading.sections)


def _data_row(row: Row, columns: list[Headers]) -> Block:
    cells = list(dict.fromkeys(row))
    if columns:
        headers = columns if len(cells) == len(row) else _merged(row, columns)
        return headed_row(headers, [cell.text for cell in cells])
    if len(cells) == 2 or (cells and cells[0].is_header):
        return row_of(_keyed_pieces(cells))
    return headed_row((), [cell.text for cell in cells])


def _rows_of_words(grid: list[Row]) -> Iterator[Block]:
    """Without figures to stand above, only a mark makes a header."""
    heads = [is_marked_header(row) for row in grid]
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
        else:
            yield _data_row(row, columns)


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
