"""What all embedded data needs: its JSON parsed, and its strings read as text."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any

from citewatch.models.parts import Block
from citewatch.tasks.convert.limits import MAX_TITLE
from citewatch.tasks.convert.page.layout import Layout
from citewatch.tasks.convert.page.parse import parse
from citewatch.tasks.convert.rows import headed_row

Labels = tuple[str, ...]

TAG = re.compile(r"</[a-z][a-z\d]*>|<(?:p|br|li)\s*/?>", re.IGNORECASE)
# Repair takes a hundred times as long as parsing, and more on some input.
_LONGEST_REPAIRED = 100_000


def parsed(source: str) -> Any:
    """Numbers stay as they were written. None if it cannot be read."""
    try:
        return json.loads(source, strict=False, parse_float=str)
    except (ValueError, RecursionError):
        return _repaired(source) if len(source) <= _LONGEST_REPAIRED else None


def _repaired(source: str) -> Any:
    from json_repair import loads

    # What follows the last bracket was cut off, perhaps in the middle of a figure.
    whole = source[max(source.find("{"), 0) : source.rfind("}") + 1]
    try:
        return loads(whole, skip_json_loads=True)
    except (ValueError, RecursionError):
        return None


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def plain(value: Any) -> str:
    """A name or a figure, on one line."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    return " ".join(block.text for block in paragraphs(str(value), ()))[:MAX_TITLE]


def paragraphs(value: Any, labels: Labels) -> Iterator[Block]:
    """The lines of a string, which may be HTML. Its headings become labels, to end where it ends."""
    if not isinstance(value, str):
        return
    if not TAG.search(value):
        value = html.unescape(value)
    if not TAG.search(value):
        yield from (Block(line.strip(), labels=labels) for line in value.splitlines() if line.strip())
        return
    headings: dict[int, str] = {}
    for line in Layout(parse(value)).lines:
        block = line.block()
        if block.level:
            headings = {level: text for level, text in headings.items() if level < block.level}
            headings[block.level] = block.text
        inner = (*labels, *headings.values(), *(() if block.level else block.labels))
        yield block._replace(level=0, labels=inner, is_label=block.is_label or block.level > 0)


def offer_row(price: str, availability: str) -> Block:
    return headed_row([("Price",), ("Availability",)], [price, availability])


def under(label: str, labels: Labels, blocks: list[Block]) -> list[Block]:
    """The blocks after a line with their label, which follows `labels` in each of them."""
    if not (label and blocks):
        return blocks
    own = (*labels, label)
    rest = [block._replace(labels=own + block.labels[len(labels) :]) for block in blocks]
    return [Block(label, labels=own, is_label=True), *rest]
