"""XML of any vocabulary. A record is one line, after its path: `catalog.book (Dune) — id: 7; price: 9.50`."""

import re
from collections.abc import Iterator
from itertools import count, groupby
from typing import Any

from lxml import etree

from citewatch.models.parts import Block, Body, GroupKey
from citewatch.tasks.convert.clean import single_spaced
from citewatch.tasks.convert.content import Content, Refusal
from citewatch.tasks.convert.decode import decode
from citewatch.tasks.convert.formats.json import field_lines, record_name
from citewatch.tasks.convert.limits import MAX_TAGS
from citewatch.tasks.convert.office.text import guess_header
from citewatch.tasks.convert.rows import GridCell, table_rows

# What DocBook, JATS, DITA, TEI and the markup of laws call these things.
_PARAGRAPHS = ("p", "para", "simpara")
_HEADINGS = ("title", "head", "heading")
_ROWS = ("tr", "row")
_CELLS = ("td", "th", "entry", "cell")
_UNITS = ("currency", "currencyid", "currencycode", "ccy", "unit", "units", "unitcode", "uom")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_SCHEMA = "{http://www.w3.org/2001/XMLSchema-instance}"


def read(body: Body) -> Content:
    data = decode(body).lstrip().encode(errors="ignore")
    if data.count(b"<") > MAX_TAGS:
        raise Refusal("too_many_tags", limit=MAX_TAGS)
    # Only the file's own entities are expanded, and libxml2 refuses those that multiply.
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities="internal", remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise Refusal("invalid_xml", error=error.msg) from None
    blocks = _blocks(root, _words(root.tag), 1, count())
    return Content(map(_headed_in_words, blocks), title=root.findtext("{*}title"))


def _headed_in_words(block: Block) -> Block:
    """Returns a record's line with each value's header less the name that `_key` adds."""
    if block.part_of:
        return block
    cells = (
        cell._replace(headers=tuple(key.partition(" (")[0] for key in cell.headers)) for cell in block.cells
    )
    return block._replace(cells=tuple(cells))


def _blocks(element: Any, path: str, depth: int, numbers: Iterator[int]) -> Iterator[Block]:
    if _is_text(element):
        yield from (
            [Block(_text(element))]
            if _is_prose(element)
            else field_lines(path, "", _fields([element], is_alone=True))
        )
        return
    if rows := _table(element):
        key = GroupKey("table", next(numbers))
        yield from (Block(_text(each)) for each in element if _name(each.tag) in (*_HEADINGS, "caption"))
        yield from (row._replace(part_of=key) for row in table_rows(rows))
        return
    is_section = any(map(_is_prose, element))
    values = [
        each for each in element if _is_value(each) and not (is_section and _name(each.tag) in _HEADINGS)
    ]
    # Values of one name, each with attributes, are records of their own.
    names = [each.tag for each in values if each.attrib]
    if len(names) > len(set(names)):
        values = [each for each in values if not each.attrib]
    fields, taken = _attributes(element) | _fields(values), set(values)
    name = record_name(fields) or _own_number(element, values)
    yield from field_lines(path, name, fields)
    parent = f"{path} ({name})" if name else path
    for child in element:
        if is_section and _name(child.tag) in _HEADINGS:
            yield Block(_text(child), level=depth)
        elif child not in taken:
            yield from _blocks(child, f"{parent}.{_words(child.tag)}", depth + 1, numbers)


def _name(tag: Any) -> str:
    return str(tag).rpartition("}")[2]


def _words(tag: Any) -> str:
    return _WORD_START.sub(" ", _name(tag))


def _key(tag: Any) -> str:
    """Returns the name in words, and as the file has it, since a question may use either."""
    name, words = _name(tag), _words(tag)
    return name if name == words else f"{words} ({name})"


def _own_number(record: Any, values: list[Any]) -> str:
    """Returns what `InvoiceNumber` or the like says in an `Invoice`."""
    own = _name(record.tag).lower()
    keys = {f"{lead}{end}" for lead in ("", own, f"{own}_") for end in ("id", "number", "no")}
    number = next((_text(value) for value in values if _name(value.tag).lower() in keys), "")
    return record_name({"id": number})


def _text(element: Any) -> str:
    for raised in element.iter("{*}sup", "{*}superscript"):
        if (raised.text or "")[:1].isdigit():
            raised.text = f"^{raised.text}"
    return single_spaced("".join(element.itertext()))


def _is_text(element: Any) -> bool:
    """It has no elements inside, or they are set among words."""
    is_mixed = any(text and text.strip() for text in (element.text, *(child.tail for child in element)))
    return is_mixed or not len(element) or _name(element.tag) in _PARAGRAPHS


def _is_prose(element: Any) -> bool:
    return _name(element.tag) in _PARAGRAPHS


def _is_value(element: Any) -> bool:
    return _is_text(element) and not _is_prose(element)


def _attributes(element: Any, lead: str = "") -> dict[str, str]:
    own = ((key, value) for key, value in element.items() if value and not key.startswith(_SCHEMA))
    return {f"{lead}{_key(key)}": value for key, value in own}


def _fields(elements: list[Any], *, is_alone: bool = False) -> dict[str, str]:
    values: dict[str, list[str]] = {}
    for element in elements:
        text, lead = _text(element), "" if is_alone else f"{_words(element.tag)} "
        attributes = _attributes(element, lead)
        for attribute in element.attrib if text[-1:].isdigit() else ():
            if _name(attribute).lower() in _UNITS:
                text = f"{text} {attributes.pop(lead + _key(attribute), '')}".rstrip()
        own = ({_key(element.tag): text} if text else {}) | attributes
        for key, value in own.items():
            values.setdefault(key, []).append(value)
    return {key: ", ".join(each) for key, each in values.items()}


def _table(element: Any) -> list[list[GridCell]]:
    if _name(element.tag) not in ("table", "informaltable"):
        return []
    cells = (
        cell for cell in element.iter() if _name(cell.tag) in _CELLS and _name(cell.getparent().tag) in _ROWS
    )
    rows = [list(map(_cell, own)) for _, own in groupby(cells, lambda cell: cell.getparent())]
    guess_header(rows)
    return rows


def _cell(cell: Any) -> GridCell:
    is_header = _name(cell.tag) == "th" or _name(cell.getparent().getparent().tag) == "thead"
    columns, rows = (
        int(span) if span.isdecimal() else 1 for span in (cell.get("colspan", ""), cell.get("rowspan", ""))
    )
    return GridCell(_text(cell), is_header, columns, rows)
