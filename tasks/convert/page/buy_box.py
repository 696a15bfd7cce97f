"""A product's stock and price, where they stand in a margin beside its text."""

from itertools import islice

from citewatch.tasks.convert.page import stock
from citewatch.tasks.convert.page.lines import PRICE, Box, Line, is_price
from citewatch.tasks.convert.page.metadata import PageType
from citewatch.tasks.convert.page.parse import name_words

_MOST_LINES = 25


def with_buy_box(main: list[Line], everything: list[Line], page_type: PageType) -> list[Line]:
    """They follow the headline, or they would seem to stand under the last section's heading."""
    if page_type in ("article", "forum") or any(stock.is_label(line.text) for line in main):
        return main
    headline = next((line for line in main if line.box.level == 1), None)
    margins = {_margin(line.box): line for line in everything if stock.is_label(line.text)}
    own = [
        (everything[box.start : box.end], label)
        for box, label in margins.items()
        if box and headline and _is_of_this_product(box, everything, label, headline)
    ]
    if len(own) != 1 or not headline:
        return main
    (lines, label), has_price = own[0], any(PRICE.search(line.text) for line in main)
    prices = [line for line in lines if is_price(line.text)]
    if not (has_price or prices or page_type == "product"):
        return main
    added = [label] if has_price or len(prices) > 1 else [*prices, label]
    place = main.index(headline) + 1
    return [*main[:place], *(Line(line.text, _plain(line.box)) for line in added), *main[place:]]


def _margin(box: Box) -> Box | None:
    above: Box | None = box
    while above:
        element = above.element
        is_named = "sidebar" in name_words(element.get("class", "")).split()
        if above.tag == "aside" or element.get("role") == "complementary" or is_named:
            return above
        above = above.parent
    return None


def _is_of_this_product(margin: Box, everything: list[Line], label: Line, headline: Line) -> bool:
    """A filter has boxes to tick, and another product's card has its name or its picture in a link."""
    if margin.end - margin.start > _MOST_LINES:
        return False
    lines = everything[margin.start : margin.end]
    if len({line.text.lower() for line in lines if stock.is_label(line.text)}) > 1:
        return False
    fields = islice(margin.element.iter("input"), _MOST_LINES)
    if any(field.get("type") in ("checkbox", "radio") for field in fields) and not any(
        is_price(line.text) for line in lines
    ):
        return False
    above = lines[: lines.index(label)] if label in lines else lines
    names_another = any(
        (line.is_link() or line.box.level) and not is_price(line.text) and line.text not in headline.text
        for line in above
    )
    return not names_another and margin.element.find(".//a//img") is None


def _plain(box: Box) -> Box:
    """A price may be set as a heading."""
    return Box(box.element, box.tag, box.parent, box.start, box.end)
