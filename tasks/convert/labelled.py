"""A value that stands after its name on a line of its own, as in a letterhead or on a form."""

import re
from collections.abc import Iterator

from citewatch import lang
from citewatch.models.parts import Block, Cell

LABELLED = re.compile(
    r"(?P<name>[^\W\d][^:：.,。、]{0,24}?) ?(?:: |：) ?(?P<value>\S[^:：。、]{0,40})(?<![.,])"
)
_NUMBERED = lang.pattern(
    r"(?P<name>[^\W\d][^:.\d]{0,30}?) <papers.number>:? ?(?P<value>[\w./-]*\d[\w./-]*)", re.IGNORECASE
)


def with_value(block: Block) -> Block:
    """Returns the block, with its value as a cell if it is one name and one value."""
    if found := _NUMBERED.fullmatch(block.text):
        # The label spells the abbreviation out, as a question does.
        name = f"{found['name']} number"
        return block._replace(cells=(Cell(*found.span("value"), (name,)),), labels=(*block.labels, name))
    if found := LABELLED.fullmatch(block.text):
        return block._replace(cells=(Cell(*found.span("value"), (found["name"],)),))
    return block


def margin_lines(block: Block) -> Iterator[Block]:
    """Yields a line of a header or footer, in its parts if one of them is a named value."""
    parts = [with_value(block._replace(text=part)) for part in block.text.split(" | ")]
    yield from parts if not block.cells and any(part.cells for part in parts) else [block]
