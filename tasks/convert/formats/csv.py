"""CSV and TSV. Values stay as they were written, each with its column's header."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import chain, islice

from citewatch.models.parts import Block, Body, GroupKey
from citewatch.tasks.convert.content import Content, Refusal
from citewatch.tasks.convert.decode import decode
from citewatch.tasks.convert.limits import MAX_CHARACTERS
from citewatch.tasks.convert.rows import headed_row

# In a tie the rarer mark wins: commas are also in numbers and in prose.
_DELIMITERS = "\t;|,"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\r?\n')
_NUMBER = re.compile(r"[-+$€£¥]?\d[\d.,]*%?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_SAMPLE_ROWS = 50
_END = "\uffff"

csv.field_size_limit(MAX_CHARACTERS)


def read(body: Body) -> Content:
    text = decode(body)
    if hint := _EXCEL_HINT.match(text):
        text, delimiter = text[hint.end() :], hint[1]
    else:
        delimiter = max(_DELIMITERS, key=lambda each: _regularity(text[:100_000], each))
    return Content(_blocks(_rows(text, delimiter)))


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    # Tab-separated files seldom quote, so there a quotation mark may just open a value.
    is_bare = delimiter == "\t" and re.search(r'(?:^|\t)"[^"\t\n]*"[^"\t\r\n]', text, re.MULTILINE)
    quote = None if is_bare else '"'
    # The reader swallows this last line only if a quotation mark was left open.
    lines = chain(StringIO(text, newline=""), [_END])
    for row in csv.reader(lines, delimiter=delimiter, quotechar=quote, skipinitialspace=True):
        if row == [_END]:
            return
        if row and row[-1].endswith(_END):
            raise Refusal("unreadable", f"the quotation mark before {row[-1][:40]!r} is never closed")
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield cells


def _regularity(sample: str, delimiter: str) -> int:
    """How many rows this delimiter cuts into the same number of cells."""
    rows = islice(
        csv.reader(StringIO(sample, newline=""), delimiter=delimiter, skipinitialspace=True), _SAMPLE_ROWS
    )
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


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
    if start == len(sample) - 1 or any(
        _NUMBER.fullmatch(name) and not _YEAR.fullmatch(name) for name in headers
    ):
        yield headed_row((), headers)._replace(part_of=table)
        headers = []
    columns = [(name,) if name else () for name in headers]
    for row in chain(sample[start + 1 :], rows):
        line = Block(row[0]) if len(row) == 1 < len(headers) else headed_row(columns, row)
        yield Block(line.text, part_of=table, cells=line.cells)
