"""CSV and TSV. Values stay as they were written, each with its column's header."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from io import StringIO
from itertools import chain, islice
from operator import itemgetter
from typing import NamedTuple

from citewatch.models.parts import Block, Body, GroupKey
from citewatch.tasks.convert.content import Content, Refusal
from citewatch.tasks.convert.currency import SIGNS
from citewatch.tasks.convert.decode import decode
from citewatch.tasks.convert.grid.cells import GridCell, is_amount, is_nil
from citewatch.tasks.convert.limits import MAX_STATEMENT_ROWS, MAX_TEXT_BYTES
from citewatch.tasks.convert.rows import headed_row, is_printable, table_rows

# In a tie the rarer mark wins: commas are also in numbers and in prose.
_DELIMITERS = "\t;|,"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[^\w\r\n]*(?=[\r\n])')
_NUMBER = re.compile(rf"[-+{SIGNS}]?\d[\d.,]*%?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_SAMPLE_ROWS = 50
_END = "\uffff"

Fit = Callable[[Iterator[list[str]]], tuple[int, ...]]

csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_BYTES))


class Line(NamedTuple):
    number: int
    cells: list[str]


def read(body: Body) -> Content:
    text = decode(body)
    delimiter = stated_delimiter(text) or best_delimiter(text, _regularity)[0]
    return Content(_blocks(_trimmed(line.cells) for line in split_lines(text, delimiter)))


def stated_delimiter(text: str) -> str | None:
    hint = _EXCEL_HINT.match(text)
    return hint and hint[1]


def best_delimiter(text: str, fit: Fit) -> tuple[str, tuple[int, ...]]:
    """The one whose rows `fit` scores highest, and that score."""

    def score(delimiter: str) -> tuple[int, ...]:
        rows = csv.reader(StringIO(text[:100_000], newline=""), delimiter=delimiter, skipinitialspace=True)
        return fit(rows)

    return max(((delimiter, score(delimiter)) for delimiter in _DELIMITERS), key=itemgetter(1))


def split_lines(text: str, delimiter: str) -> Iterator[Line]:
    """Those that hold anything."""
    hint = _EXCEL_HINT.match(text)
    text = text[hint.end() :] if hint else text
    # Tab-separated files seldom quote, so there a quotation mark may just open a value.
    is_bare = delimiter == "\t" and re.search(r'(?:^|\t)"[^"\t\n]*"[^"\t\r\n]', text, re.MULTILINE)
    # The reader swallows this last line only if a quotation mark was left open.
    lines = chain(StringIO(text, newline=""), [_END])
    reader = csv.reader(lines, delimiter=delimiter, quotechar=None if is_bare else '"', skipinitialspace=True)
    line = 1
    for row in reader:
        if row == [_END]:
            return
        if row and row[-1].endswith(_END):
            raise Refusal("open_quotation", text=row[-1].removesuffix(_END)[:40], line=line)
        if any(cells := [cell.strip() for cell in row]):
            yield Line(line, cells)
        line = reader.line_num + 1


def _trimmed(cells: list[str]) -> list[str]:
    while not cells[-1]:
        cells.pop()
    return cells


def _regularity(rows: Iterator[list[str]]) -> tuple[int]:
    """How many of the first have the same number of cells."""
    return (max(Counter(len(row) for row in islice(rows, _SAMPLE_ROWS) if len(row) > 1).values(), default=0),)


def _blocks(rows: Iterator[list[str]]) -> Iterator[Block]:
    sample = list(islice(rows, _SAMPLE_ROWS))
    if not sample:
        return
    # Titles and notes above the header are narrower than the table.
    width = Counter(map(len, sample[len(sample) // 2 :])).most_common(1)[0][0]
    start = next(index for index, row in enumerate(sample) if len(row) >= min(width, max(2, width - 1)))
    titles = [headed_row((), row).text for row in sample[:start]]
    yield from map(Block, titles)
    table = GroupKey("table", 0, titles[0] if titles else None)
    headers = sample[start]
    has_figures = any(_NUMBER.fullmatch(name) and not _YEAR.fullmatch(name) for name in headers)
    has_headers = start < len(sample) - 1 and not has_figures
    first = [*sample[start + has_headers :], *islice(rows, MAX_STATEMENT_ROWS)]
    if has_headers and len(first) > 1 and all(is_nil(value) or not value for value in first[0]):
        del first[0]  # A row of units, where no column has one.
    if has_headers and is_printable(len(first), max(map(len, [headers, *first]))) and _has_amounts(first):
        tiers = [headers, first.pop(0)] if _names_groups(headers, first[0]) else [headers]
        grid = [*([GridCell(name, is_header=True) for name in tier] for tier in tiers), *map(_cells, first)]
        yield from (line._replace(part_of=table) for line in table_rows(grid))
        return
    columns = [(name,) if name else () for name in headers] if has_headers else []
    for row in chain(first, rows):
        line = Block(row[0]) if len(row) == 1 < len(columns) else headed_row(columns, row)
        yield Block(line.text, part_of=table, cells=line.cells)


def _names_groups(row: list[str], below: list[str]) -> bool:
    """A merged cell is saved with gaps after it, and the columns' own names are then in the row below."""
    is_names = all(name and not is_amount(name) and not is_nil(name) for name in below[1:])
    return is_names and len(below) >= len(row) and not all(row[1:])


def _has_amounts(rows: list[list[str]]) -> bool:
    return any(is_amount(value) for row in rows for value in row[1:])


def _cells(row: list[str]) -> list[GridCell]:
    return [GridCell(value) for value in (row if len(row) > 1 else [*row, ""])]
