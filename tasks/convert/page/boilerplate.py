"""Find the lines that stand around a page's content: notices, menus, teasers and comments."""

import re
from collections.abc import Iterator

from citewatch import lang
from citewatch.tasks.convert.page.layout import Layout
from citewatch.tasks.convert.page.lines import PRICE, Box, Line, PrefixSums, is_price
from citewatch.tasks.convert.page.metadata import PageType
from citewatch.tasks.convert.page.names import is_footer, is_overlay, kind_of
from citewatch.tasks.convert.page.parse import text_of
from citewatch.tasks.convert.page.wall_phrases import CONSENT_OPENING

_TEASER_HEADING = lang.pattern("<page.teaser_headings>", re.IGNORECASE)
_SHORT_POST = 1000
_LONGEST_OPENING = 120
_LONGEST_FOOTER = 500
_MOST_LINES_ABOVE_OFFERS = 15
_FEWEST_OFFERS = 10


def boilerplate(layout: Layout, page_type: PageType) -> set[int]:
    """The indexes of those lines."""
    kinds = {box: kind_of(box) for box in layout.boxes[1:] if box.tag not in ("body", "main")}
    consent = _lines_of(_consent_notices(layout, [box for box in kinds if kinds[box] == "consent"]))
    consent |= _login_dialogs(layout)
    page = _Page(layout, consent)
    sure, found = set(consent), set(consent)
    judged_up_to = 0
    for box, kind in kinds.items():
        # Most boxes have no telling name and one line, which cannot be a row of teasers.
        is_open = box.start >= judged_up_to and (kind or box.end - box.start > 1)
        if kind == "controls" and box.element.get("aria-hidden") and box.element in layout.panels:
            continue  # It is only closed.
        if is_open and page.is_boilerplate(box, kind, page_type):
            found.update(range(box.start, box.end))
            if kind != "controls" or not page.prose(box):
                sure.update(range(box.start, box.end))
                judged_up_to = box.end
    # Names such as `photo` and `filter` are also given to every card of a listing.
    if _prose(layout, found - sure) > page.prose.total + _prose(layout, consent) - _prose(layout, found):
        found = sure

    comments = _lines_of(box for box in kinds if kinds[box] == "comments" and not page.headlines(box)) - found
    said = _prose(layout, comments)
    rest = sum(line.prose for index, line in enumerate(layout.lines) if index not in found) - said
    # On a forum the comments are the content.
    is_thread = 3 * said > rest if page_type == "forum" else rest < _SHORT_POST and said > 2 * rest
    return found if is_thread and (page_type != "article" or not rest) else found | comments


def _prose(layout: Layout, indexes: set[int]) -> int:
    return sum(layout.lines[index].prose for index in indexes)


class _Page:
    def __init__(self, layout: Layout, consent: set[int]) -> None:
        self.lines = lines = layout.lines
        self.prose = PrefixSums(0 if index in consent else line.prose for index, line in enumerate(lines))
        self.size = PrefixSums(0 if index in consent else len(line.text) for index, line in enumerate(lines))
        self.headlines = PrefixSums(line.box.level == 1 for line in lines)
        self.links = PrefixSums(map(Line.is_link, lines))
        self.linked = PrefixSums(line.linked for line in lines)

    def is_boilerplate(self, box: Box, kind: str | None, page_type: PageType) -> bool:
        if kind == "controls":
            has_prose = self.prose(box) > max(100, 0.6 * self.size(box))
            asks = self.lines[box.start].text.endswith(("?", "？")) and box.end - box.start == 1
            suspect = not (has_prose or asks or box.level or self.headlines(box))
        elif kind == "caption":
            # Shops give the name to a card's text, which is its title and its price.
            lines = self.lines[box.start : min(box.end, box.start + 10)]
            suspect = not any(line.box.level or PRICE.search(line.text[:40]) for line in lines)
        elif kind == "signature":
            # A function's is set as code; a writer's is not.
            code = next(box.element.iter("pre", "code"), None)
            suspect = page_type == "forum" or code is None or len(text_of(code)) < 0.8 * self.size(box)
        elif (kind, page_type) in (("review", "product"), ("notice", "forum")):
            suspect = self.prose(box) > 0
        else:
            suspect = kind == "boilerplate" or self._is_teasers(box, page_type)
        return suspect and not self._wraps_content(box)

    def _wraps_content(self, box: Box) -> bool:
        """Whatever its name, a box with most of the text or with the headline and some text is no margin."""
        if self.prose(box) < _LONGEST_FOOTER and not self.headlines(box) and is_footer(box):
            return False  # On an empty page it is all the text there is.
        if self.prose(box):
            return self.prose(box) > 0.5 * self.prose.total or bool(self.headlines(box))
        return self.size(box) > 0.8 * self.size.total > 0 and self.linked(box) < 0.7 * self.size(box)

    def _is_teasers(self, box: Box, page_type: PageType) -> bool:
        first = self.lines[box.start]
        if not (first.box.level or page_type == "product") or box.end - box.start < 2 or self.headlines(box):
            return False
        if first.box.level and _TEASER_HEADING.match(first.text):
            others = self.lines[box.start + 1 : box.end]
            return not any(0 < line.box.level <= first.box.level and not line.linked for line in others)
        # Beside a product, a row of links is other products, whose prices are not its own.
        is_row = page_type == "product" and self.links(box) >= 3 and self.linked(box) > 0.4 * self.size(box)
        return is_row and not self._is_collection(box)

    def _is_collection(self, box: Box) -> bool:
        """Some shops declare every page a product. A collection's many offers follow its headline closely."""
        above = self.lines[max(0, box.start - _MOST_LINES_ABOVE_OFFERS) : box.start]
        headline = next((index for index, line in enumerate(above) if line.box.level == 1), None)
        if headline is None or any(PRICE.search(line.text) for line in above[headline:]):
            return False
        return sum(is_price(line.text) for line in self.lines[box.start : box.end]) >= _FEWEST_OFFERS


def _consent_notices(layout: Layout, named: list[Box]) -> Iterator[Box]:
    """By name or opening words. Inside the content, only a button tells one from text about cookies."""
    worded = [
        _wrapper(line.box)
        for line in layout.lines
        if len(line.text) > 10 and CONSENT_OPENING.match(line.text[:_LONGEST_OPENING].lower())
    ]
    for box in dict.fromkeys(named + worded):
        holds_content = next(box.element.iter("h1", "main", "article", "body"), None) is not None
        in_content = next(box.element.iterancestors("main", "article"), None) is not None
        if not holds_content and (not in_content or box.element.find(".//button") is not None):
            yield box


def _login_dialogs(layout: Layout) -> set[int]:
    """Their lines, unless the page has nothing else to say. On a terse page they would be most of the prose."""
    fields = layout.boxes[0].element.iter("input")
    holders = {each for field in fields if field.get("type") == "password" for each in field.iterancestors()}
    if not holders:
        return set()
    found = _lines_of(box for box in layout.boxes if box.element in holders and is_overlay(box.element))
    rest = (line for index, line in enumerate(layout.lines) if index not in found)
    return found if sum(not line.is_link() for line in rest) > 1 else set()


def _wrapper(box: Box) -> Box:
    return box.parent if box.parent and box.parent.tag != "body" and box.tag != "div" else box


def _lines_of(boxes: Iterator[Box]) -> set[int]:
    found: set[int] = set()
    for box in boxes:
        if box.start not in found or box.end - 1 not in found:
            found.update(range(box.start, box.end))
    return found
