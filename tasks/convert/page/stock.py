"""A product's stock, which shops state on the button that would order it."""

import re

from citewatch import lang
from citewatch.tasks.convert.page.lines import Box
from citewatch.tasks.convert.page.names import kind_of
from citewatch.tasks.convert.page.parse import name_words

_STOCK = lang.pattern(
    r"(?:(?:availability|stock|status): ?)?(?:(?:currently|temporarily|sorry,) )?<shop.stock>"
    r"(?: (?:online|now|today|in stores?))?(?:[.!]| ?[-–—:,] .{1,40})?"
)
_CHOOSES = re.compile(r"\b(?:filters?|facets?|nav|menu|dropdown|modal|drawer|swatch|variant|option)\b")
_MOST_LINES = 25
_LONGEST_LABEL = 100


def is_label(text: str) -> bool:
    return len(text) <= _LONGEST_LABEL and _STOCK.fullmatch(text.lower()) is not None


def order_form(box: Box, line_count: int) -> Box | None:
    """The outermost control around a stock label, which would be dropped with the label in it."""
    found = None
    above: Box | None = box
    for _ in range(8):
        if not above or not above.parent or line_count - above.start > _MOST_LINES:
            break
        if kind_of(above) == "controls":
            element = above.element
            if _CHOOSES.search(name_words(f"{element.get('class', '')} {element.get('id', '')}")):
                return None
            if next(element.iter("h1", "h2", "h3"), None) is not None:
                break
            found = above
        above = above.parent
    is_checkbox = any(field.get("type") == "checkbox" for field in box.element.iter("input"))
    return None if is_checkbox else found
