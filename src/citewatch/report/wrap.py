"""Breaking a line to a terminal's width, also where a script has no spaces."""

import re
from collections.abc import Iterator

from rich.cells import cell_len, chop_cells
from rich.text import Text

from citewatch.text.scripts import NEVER_FIRST, WIDE

_OPENING = "“‘(（「『【〈《［"
_CLOSING = f"”’),.:;!?、。，．：；！？）」』】〉》］・{NEVER_FIRST}"
_UNBREAKABLE = re.compile(
    rf"(?P<address>(?:https?|file)://\S+)"
    rf"|(?:[{_OPENING}]{{0,3}}[{WIDE}]|[^\s{WIDE}]+)[{_CLOSING}]{{0,3}}(?: \[\d+\])?"
)


def wrap(text: Text, width: int, whole_addresses: bool) -> list[Text]:
    breaks, used, previous = [], 0, 0
    for start, end in _pieces(text.plain, width, whole_addresses):
        needed = cell_len(text.plain[previous:end])
        if used and used + needed > width:
            breaks.append(start)
            used, needed = 0, cell_len(text.plain[start:end])
        used, previous = used + needed, end
    lines = list(text.divide(breaks))
    for line in lines:
        line.rstrip()
    return lines


def _pieces(text: str, width: int, whole_addresses: bool) -> Iterator[tuple[int, int]]:
    for match in _UNBREAKABLE.finditer(text):
        start = match.start()
        whole = cell_len(match[0]) <= width or (whole_addresses and match["address"])
        for piece in [match[0]] if whole else chop_cells(match[0], width):
            yield start, start + len(piece)
            start += len(piece)
