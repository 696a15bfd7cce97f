"""The rows of a CSV, TSV, XLSX or plain text file. A converter reads it; this finds its header."""

import logging
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from citewatch.errors import InputError
from citewatch.models.parts import Body
from citewatch.models.rows import LIST_HEADER, MOST_CELLS, header_key
from citewatch.tasks.convert.clean import clean
from citewatch.tasks.convert.content import Refusal
from citewatch.tasks.convert.decode import plain_text
from citewatch.tasks.convert.formats.csv import Line, best_delimiter, split_lines, stated_delimiter
from citewatch.tasks.convert.grid.cells import is_year
from citewatch.tasks.table.summary_rows import summary_rows

if TYPE_CHECKING:
    from citewatch.settings.convert import ConvertSettings

MOST_BYTES = 20_000_000
# What is left round a table that was copied from a chat.
_FENCE = re.compile(r"^```\w*(?=\r?$)", re.MULTILINE)
_HEADER_WITHIN = 50
_MOST_NAMED = 10

_log = logging.getLogger(__name__)

Rows = list[dict[str, str]]


def read_rows(
    path: Path,
    wanted: Collection[str],
    settings: "ConvertSettings",
    tell: Callable[[str], None] = _log.warning,
) -> Rows:
    """`wanted` are the headers that the questions name. They tell the header row from a title above it.

    `tell` hears of a guessed encoding, and of rows that are no subjects.
    """
    # Late, since the worker imports this module and should start quickly.
    from citewatch.tasks.convert.pool import in_worker

    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
        rows, notes = in_worker(
            partial(_rows, data, path.suffix.lower(), set(map(header_key, wanted))), settings
        )
    except OSError as error:
        raise InputError(f"Cannot use {path}: {error.strerror}. Check the path.") from None
    except Refusal as refusal:
        raise InputError(f"Cannot use {path}: {refusal}.") from None
    for note in notes:
        tell(clean(f"{path.name}: {note}"))
    return rows


def _unusable(reason: str) -> Refusal:
    return Refusal("unusable_rows", error=reason)


def _rows(data: bytes, suffix: str, keys: set[str]) -> tuple[Rows, list[str]]:
    """Returns the rows, and what the user should know of them."""
    if len(data) > MOST_BYTES:
        raise _unusable(f"it is larger than {MOST_BYTES // 10**6} MB. Keep only the rows to ask about")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise _unusable("it is an old or a locked Excel file. Save it as XLSX with no password, or as CSV")
    if data.startswith(b"PK\x03\x04"):
        return _records(_sheet_lines(data, keys), keys)
    text, doubt = plain_text(data)
    if "\0" in text or text.startswith("%PDF-"):
        raise _unusable('it is no text file. Save it as "CSV UTF-8" or as XLSX')
    rows, notes = _records(_text_lines(text, suffix, keys), keys)
    return rows, [doubt.detail, *notes] if doubt else notes


def _text_lines(text: str, suffix: str, keys: set[str]) -> Iterator[Line]:
    text = _FENCE.sub("", text)
    if stated := stated_delimiter(text):
        return split_lines(text, stated)
    delimiter, (named, _) = best_delimiter(text, partial(_best_fit, keys))
    if suffix in (".csv", ".tsv") or named or (keys - {LIST_HEADER} and "\t" in text):
        return split_lines(text, delimiter)
    listed = (Line(number, [line.strip()]) for number, line in enumerate(text.splitlines(), 1))
    return chain([Line(0, [LIST_HEADER])], (line for line in listed if line.cells[0]))


def _sheet_lines(data: bytes, keys: set[str]) -> Iterator[Line]:
    """Of the first visible sheet that has the headers, with each value as its format shows it."""
    from citewatch.tasks.convert.formats.xlsx import open_workbook, visible_sheets

    try:
        book = open_workbook(Body(data=data, url=""))
    except Exception as error:  # openpyxl's errors have no narrower base.
        raise _unusable(f"it does not open as a workbook ({error}). Save it as XLSX or CSV") from None
    found = []
    for _, rows in visible_sheets(book):
        used = sorted({column for row in rows for column in row.cells})
        lines = [
            Line(row.position, [row.cells[column].text if column in row.cells else "" for column in used])
            for row in rows[: _HEADER_WITHIN + MOST_CELLS + 1]
        ]
        found.append((_best_fit(keys, (line.cells for line in lines))[0], lines))
    return iter(max(found, key=lambda sheet: sheet[0])[1] if found else ())


def _best_fit(keys: set[str], rows: Iterable[list[str]]) -> tuple[int, int]:
    return max((_fit(keys, cells) for cells in islice(filter(any, rows), _HEADER_WITHIN)), default=(0, 0))


def _fit(keys: set[str], cells: list[str]) -> tuple[int, int]:
    """How many of the wanted headers a row has, and how wide it is. A merged title repeats one value."""
    own = set(map(header_key, cells)) - {""}
    return len(own & keys), len(own)


def _records(lines: Iterator[Line], keys: set[str]) -> tuple[Rows, list[str]]:
    top = list(islice(lines, _HEADER_WITHIN))
    header = max(top, key=lambda line: _fit(keys, line.cells), default=None)
    body = list(islice(chain(top[top.index(header) + 1 :], lines), MOST_CELLS + 1)) if header else []
    if not (header and body):
        raise _unusable("it has no rows. Put a header row at its top, and a row for each subject below")
    if len(body) > MOST_CELLS:
        raise _unusable(
            f"it has more than {MOST_CELLS:,} rows, and a table holds {MOST_CELLS:,} cells. Split it"
        )
    names = _names(header, body)
    # A merged cell or a shared string stands in the file once, and in the rows many times.
    if len(body) * len(names) + sum(len(cell) for line in body for cell in line.cells) > MOST_BYTES:
        raise _unusable(f"its rows hold over {MOST_BYTES:,} characters. Keep only the columns to ask about")
    body = [line for line in body if line.cells != header.cells]
    summaries = summary_rows(body)
    rows = [
        {name: line.cells[place] if place < len(line.cells) else "" for place, name in names.items()}
        for line in body
        if line.number not in summaries
    ]
    for name in names.values():
        # pandas writes `2024.0` in a column of years that has a gap, and no question reads that as a year.
        if all(row[name].endswith(".0") and is_year(row[name][:-2]) for row in rows if row[name]):
            for row in rows:
                row[name] = row[name][:-2]
    named = [f"line {number} ({what})" for number, what in summaries.items()]
    more = f" and {len(named) - _MOST_NAMED:,} more" if len(named) > _MOST_NAMED else ""
    return rows, [f"Left out, as no subject: {', '.join(named[:_MOST_NAMED])}{more}."] if named else []


def _names(header: Line, body: Iterable[Line]) -> dict[int, str]:
    """By place. A column that has values and no header is named by its number."""
    names = {place: name for place, name in enumerate(header.cells) if name}
    for line in body:
        if any(line.cells[len(header.cells) :]):
            raise _unusable(
                f"line {line.number} has more cells than the header. "
                "Give each column a header, and put quotation marks round a value that holds the separator"
            )
        names |= {at: f"Column {at + 1}" for at, cell in enumerate(line.cells) if cell and at not in names}
    seen = set()
    for name in names.values():
        if header_key(name) in seen:
            raise _unusable(f"two columns are headed {name!r}. Rename one")
        seen.add(header_key(name))
    return dict(sorted(names.items()))
