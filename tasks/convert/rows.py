"""A table's rows as lines that make sense alone: `Country: France; Capital: Paris`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from citewatch.tasks.convert.limits import MAX_TABLE_COLUMNS


@dataclass(slots=True, eq=False)
class Cell:
    text: str
    is_header: bool = False
    columns: int = 1
    rows: int = 1


def labelled(label: str, value: str) -> str:
    return f"{label.rstrip(':： ')}: {value}" if label and label != value else value


def row_line(headers: Sequence[str], values: Sequence[str]) -> str:
    if len(values) > 1 and headers and not headers[0]:
        # Under an empty corner stands the row's own header.
        return labelled(values[0], row_line(headers[1:], values[1:])) if any(values[1:]) else values[0]
    pairs = zip_longest(headers[: len(values)], values, fillvalue="")
    return "; ".join(labelled(header, value) for header, value in pairs if value)


def table_lines(rows: Sequence[Sequence[Cell]]) -> Iterator[str]:
    """One line for each row; it is empty for a header row whose words go into the lines below."""
    grid = list(_grid(rows))
    heads = [_is_header_row(row) for row in grid]
    last_data_row = max((index for index, is_head in enumerate(heads) if not is_head), default=-1)
    above: list[list[Cell]] = []
    for index, row in enumerate(grid):
        cells = list(dict.fromkeys(row))
        if len(cells) == 1 and (len(row) > 1 or not above):
            yield cells[0].text  # A title or a note, across the whole table.
        elif heads[index] and (index < last_data_row or (index == 0 and len(grid) > 1)):
            above = [*above[-3:], row] if index and heads[index - 1] else [row]
            yield ""
        elif above:
            yield row_line(_headers(row, above), [cell.text for cell in cells])
        elif len(cells) == 2 or (cells and cells[0].is_header):
            yield _keyed_line(cells)
        else:
            yield row_line((), [cell.text for cell in cells])


def _grid(rows: Sequence[Sequence[Cell]]) -> Iterator[list[Cell]]:
    """Each row with a cell in every column: one that spans several stands in them all."""
    hanging: dict[int, tuple[Cell, int]] = {}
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
        yield [placed.get(column) or Cell("") for column in range(max(placed, default=-1) + 1)]


def _is_header_row(row: list[Cell]) -> bool:
    named = [cell for cell in row[1:] if cell.text]
    return bool(named) and all(cell.is_header for cell in named) and (row[0].is_header or not row[0].text)


def _headers(row: list[Cell], above: list[list[Cell]]) -> list[str]:
    """For each cell of the row, the headers of every column that it covers."""
    names: dict[Cell, list[str]] = {}
    for column, cell in enumerate(row):
        stack = dict.fromkeys(each[column].text for each in above if column < len(each))
        names.setdefault(cell, []).append(" ".join(filter(None, stack)))
    return [" / ".join(filter(None, dict.fromkeys(each))) for each in names.values()]


def _keyed_line(cells: list[Cell]) -> str:
    """A row whose headers stand beside their values."""
    line = ""
    after_header = False
    for index, cell in enumerate(cells):
        if cell.text:
            line = labelled(line, cell.text) if after_header else "; ".join(filter(None, (line, cell.text)))
            after_header = cell.is_header or index == 0
    return line
