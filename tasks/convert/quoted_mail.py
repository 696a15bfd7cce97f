"""Label what a message quotes from earlier ones, so that it cannot pass for the sender's own word."""

import re
from collections.abc import Iterator, Sequence

from citewatch import lang
from citewatch.models.parts import Block
from citewatch.tasks.convert.page.lines import Box, Line
from citewatch.text.labels import QUOTED_MESSAGE

_WROTE = lang.pattern("<mail.wrote>", re.IGNORECASE)
_HEADERS = lang.pattern(
    r"(?:[-_]{2,}[^\n:]{0,40} )?\*?<mail.sender> ?[:：]\*? ?(?P<sender>[^\n]{1,150}?)(?:\n.*){0,3}?\s"
    r"\*?<mail.sent> ?[:：]",
    re.IGNORECASE,
)
_SUBJECT = lang.pattern(r"\s\*?<mail.subject> ?[:：]", re.IGNORECASE)
_YEAR = re.compile(r"(?:19|20)\d\d")
_HEADER_LINES = 7


def quote_depth(line: Line, lines: Sequence[Line]) -> int:
    """Returns how many quoted messages hold the line. A writer may indent their own words too."""
    depth = 0
    box: Box | None = line.box
    while box and box.parent:
        if box.tag == "blockquote":
            names = box.element.get("class", "") + box.parent.element.get("class", "")
            is_marked = box.element.get("type") == "cite" or "_quote" in names
            depth += is_marked or bool(box.start and _WROTE.fullmatch(lines[box.start - 1].text))
        box = box.parent
    return depth


def with_quotes_labelled(lines: Sequence[tuple[Block, int]]) -> Iterator[Block]:
    """Yields each block, given with the depth of its quotation marks."""
    # By depth: the label of the message that is quoted there. One that is not indented runs to the end.
    labels: dict[int, str] = {}
    before, depth_before = "", 0
    for index, (block, depth) in enumerate(lines):
        labels = {own: label for own, label in labels.items() if own <= depth}
        opens = depth > depth_before or (depth == depth_before and _YEAR.search(before) and "@" in before)
        if opens and _WROTE.fullmatch(before):
            labels[depth] = f"{QUOTED_MESSAGE} ({before.rstrip(':： ')})"
        elif depth:
            labels.setdefault(depth, QUOTED_MESSAGE)
        ahead = "\n".join(line.text[:400] for line, _ in lines[index : index + _HEADER_LINES])
        if (headers := _HEADERS.match(ahead)) and _SUBJECT.search(ahead):
            labels[depth] = f"{QUOTED_MESSAGE} (from {headers['sender']})"
        before, depth_before = block.text, depth
        if depth in labels:
            # A report shows the innermost label.
            block = block._replace(labels=(*block.labels, labels[depth]), is_label=False)
        yield block
