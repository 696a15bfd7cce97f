"""How an element's own markup sets its text: bold, centred or indented."""

import re
from collections.abc import Iterator

from citewatch.tasks.convert.page.lines import Line
from citewatch.tasks.convert.page.parse import Element, text_of

_BOLD = re.compile(r"font-weight: ?(?:bold|[6-9]00)|font: ?bold", re.IGNORECASE)
_CENTRED = re.compile(r"text-align: ?center", re.IGNORECASE)
RAISED = re.compile(r"vertical-align: ?super|(?<![\w-])top: ?-")
_OFFSET = re.compile(r"(?<![\w-])((?:padding|margin)(?:-left)?|text-indent): ?([^;]+)")
_LENGTH = re.compile(r"(-?\d*\.?\d+)([a-z%]*)")
_POINTS = {"px": 0.75, "em": 10, "rem": 10, "in": 72, "cm": 28, "mm": 2.8, "%": 5}
_POINTS_OF_A_SPACE = 2.5


def is_bold(cell: Element) -> bool:
    return any(map(_sets_bold, _down_to_text(cell)))


def is_raised(cell: Element) -> bool:
    return any(each.tag == "sup" or RAISED.search(each.get("style", "")) for each in _down_to_text(cell))


def indent(cell: Element) -> float:
    """Of its first line, in points."""
    points = 0.0
    for element in _down_to_text(cell):
        for name, value in _OFFSET.findall(element.get("style", "")):
            sides = value.split() or [""]
            left = sides[{4: 3, 3: 1, 2: 1}.get(len(sides), 0) if "-" not in name else 0]
            if length := _LENGTH.match(left):
                points += float(length[1]) * _POINTS.get(length[2], 1)
    text = "".join(map(str, cell.itertext())).lstrip(" \t\r\n")
    return points + _POINTS_OF_A_SPACE * (len(text) - len(text.lstrip("\xa0\u2002\u2003\u3000")))


def stands_out(line: Line) -> bool:
    """It is a block of its own, bold or centred, and no link."""
    block = line.box.element
    if line.linked or line.box.end - line.box.start > 3:
        return False
    if block.tag == "center" or block.get("align") == "center" or _CENTRED.search(block.get("style", "")):
        return True
    bold = next(filter(_sets_bold, _down_to_text(block)), None)
    return bold is not None and (2 * len(text_of(bold)) > len(line.text) or all(map(is_bold, block)))


def _sets_bold(element: Element) -> bool:
    return element.tag in ("b", "strong") or _BOLD.search(element.get("style", "")) is not None


def _down_to_text(element: Element | None) -> Iterator[Element]:
    """It, and those inside it that hold its first word."""
    while element is not None:
        yield element
        if (element.text or "").strip():
            return
        element = next((child for child in element if len(child) or (child.text or "").strip()), None)
