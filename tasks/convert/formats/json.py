"""JSON and JSON Lines. A record is one line, after its path: `plans[0] — name: Basic; price: 5`."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from citewatch.models.parts import Block, Body, GroupKey, Pager
from citewatch.tasks.convert.content import Content, Refusal
from citewatch.tasks.convert.decode import decode
from citewatch.tasks.convert.rows import Piece, row_of

# Numbers stay as they were written: 1.10 is a version, and 1e400 is no float.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
_SPACE = re.compile(r"\s*")
_NAMING_KEYS = ("name", "title", "label", "id")
_NEXT_KEYS = {"next", "nexturl", "nextlink", "nextpage", "nextpageurl", "odatanextlink"}
_MORE_KEYS = {"hasmore", "hasnext", "hasnextpage", "nextcursor", "nextpagetoken", "nexttoken"}
_PAGING_KEYS = {"links", "meta", "paging", "pagination", "pageinfo"}
_ADDRESS = re.compile(r"https?://|[/?]")
_LONGEST_NAME = 80
_LONGEST_LINE = 400


def read(body: Body) -> Content:
    try:
        values = list(_values(decode(body)))
    except json.JSONDecodeError as error:
        raise Refusal("invalid_json", error=str(error)) from None
    except RecursionError:
        raise Refusal("deep_json") from None
    root = values[0] if len(values) == 1 else values
    title = root.get("title") if isinstance(root, dict) else None
    return Content(
        _lines("", root, count()), title=title if isinstance(title, str) else None, pager=_pager(root)
    )


def _pager(root: Any) -> Pager | None:
    """What an API says beside its list about the rest of it."""
    if not isinstance(root, dict) or not any(isinstance(value, list | dict) for value in root.values()):
        return None
    holders = [value for key, value in root.items() if _bare(key) in _PAGING_KEYS and isinstance(value, dict)]
    said = [(_bare(key), value) for holder in (root, *holders) for key, value in holder.items() if value]
    for key, value in said:
        href = value.get("href") if isinstance(value, dict) else value
        if key in _NEXT_KEYS and isinstance(href, str) and _ADDRESS.match(href):
            return Pager(None, href, is_numbered=True)
    has_more = any(key in _MORE_KEYS or key == "nextpage" for key, _ in said)
    return Pager(None, "", is_numbered=True) if has_more else None


def _bare(key: str) -> str:
    return "".join(filter(str.isalpha, key)).lower()


def _values(text: str) -> Iterator[Any]:
    position = 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        value, position = _DECODER.raw_decode(text, space.end())
        yield value


def _lines(path: str, value: Any, tables: Iterator[int]) -> Iterator[Block]:
    """A list of records is a table, which takes its number from `tables`."""
    if _is_plain(value):
        yield _line("", {path: _spell(value)}) if path else Block(_spell(value))
    elif isinstance(value, list):
        key = GroupKey("table", next(tables)) if all(isinstance(item, dict) for item in value) else None
        for index, item in enumerate(value):
            place = f"{path or 'item'}[{index}]"
            lines = _lines(place, item, tables)
            yield from (_as_row(line, place, key) for line in lines) if key else lines
    else:
        yield from _record_lines(path, value, tables)


def _as_row(line: Block, place: str, key: GroupKey) -> Block:
    """A record's bare place is no cell: it names another record once one is put before it."""
    is_bare = len(line.cells) > 1 and line.text[line.cells[0].start : line.cells[0].end] == place
    return line._replace(part_of=key, cells=line.cells[1:] if is_bare else line.cells)


def _record_lines(path: str, record: dict[str, Any], tables: Iterator[int]) -> Iterator[Block]:
    name = record_name(record)
    yield from field_lines(
        path, name, {key: _spell(value) for key, value in record.items() if _is_plain(value)}
    )
    parent = f"{path} ({name})".lstrip() if name else path
    for key, value in record.items():
        if not _is_plain(value):
            yield from _lines(f"{parent}.{key}" if parent else key, value, tables)


def field_lines(path: str, name: str, record: dict[str, str]) -> Iterator[Block]:
    """What does not fit on the first line goes on with the record's name, so that it is found by it."""
    named_path = f"{path} ({name})" if path and name else path or name
    lead = path
    fields: dict[str, str] = {}
    length = 0
    for key, value in record.items():
        own_length = len(key) + len(": ") + len(value)
        if fields and length + own_length > _LONGEST_LINE:
            is_named = name in _line("", fields).text
            yield _line(lead if is_named else named_path, fields)
            lead, fields, length = named_path, {}, 0
        fields[key] = value
        length += own_length
    if fields:
        yield _line(lead, fields)


def _line(path: str, fields: dict[str, str]) -> Block:
    """The path is the row's own header."""
    pieces: list[Piece] = [("", path, ())]
    separator = " — " if path else ""
    for key, value in fields.items():
        pieces.append((f"{separator}{key}: ", value, (key,)))
        separator = "; "
    return row_of(pieces)


def record_name(record: dict[str, Any]) -> str:
    by_key = {key.lower(): value for key, value in record.items()}
    names = (by_key.get(key) for key in _NAMING_KEYS)
    return next((name for name in names if isinstance(name, str) and 0 < len(name) <= _LONGEST_NAME), "")


def _is_plain(value: Any) -> bool:
    """A scalar, or a list of them short enough to read as one value."""
    if isinstance(value, list):
        scalars = not any(isinstance(item, dict | list) for item in value)
        return scalars and sum(len(_spell(item)) + 2 for item in value) <= _LONGEST_LINE
    return not isinstance(value, dict)


def _spell(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_spell, value)) or "[]"
    return value if value and isinstance(value, str) else json.dumps(value)
