"""Turn the lines that trafilatura chose into a whole article, with a clean start and end."""

import re
from collections import Counter

from citewatch import lang
from citewatch.tasks.convert.page.lines import Box, Line, length, prose_in

_ASIDE = lang.pattern(r"<page.advert>$|<page.read_more>\b[^:]{0,12}:", re.IGNORECASE)
_MOST_OF_IT = 0.7


def completed(lines: list[Line], chosen: set[Line]) -> list[Line]:
    """With the gaps filled, and the headline, tables and code that stand beside the chosen lines."""
    body = [index for index, line in enumerate(lines) if line in chosen and _is_body(line)]
    if not body:
        return []
    first, last = body[0], body[-1]
    holder = _common_box(lines[first].box, lines[last].box)
    headline = next((line for line in reversed(lines[:first]) if line.box.level == 1), None)

    def belongs(index: int, line: Line) -> bool:
        if line.is_row or line.box.is_code:
            return first <= index <= last or holder.start <= line.box.start < holder.end
        if _ASIDE.match(line.text) and not line.prose:
            return False
        if line in chosen:
            return index >= first or line.box.level > 0 or line.box.parent is holder
        if line is headline or (line.box is lines[first].box and line.prose):
            return True
        return first < index < last and (line.box.level > 0 or not line.is_link())

    return [line for index, line in enumerate(lines) if belongs(index, line)]


def has_siblings(article: list[Line], lines: list[Line]) -> bool:
    """Whether other runs of prose are styled as its main one is: then it is one post of a thread."""
    kept = set(article)
    main_run = runs(article).most_common(1)[0][0]
    left_out = runs([line for line in lines if line not in kept])
    return sum(_are_alike(run, main_run) for run in left_out) >= 2


def without_tail(article: list[Line]) -> list[Line]:
    """It ends with the box that holds most of it, unless prose, tables or code follow."""
    holder = runs(article).most_common(1)[0][0]
    size = sum(len(line.text) for line in article)
    while (
        holder.parent and sum(len(line.text) for line in article if holder.holds(line)) < _MOST_OF_IT * size
    ):
        holder = holder.parent
    end = max(index for index, line in enumerate(article) if holder.holds(line)) + 1
    tail = article[end:]
    is_prose = prose_in(tail) > 0.75 * sum(length(line.text) for line in tail)
    has_data = any(line.is_row or line.box.is_code for line in tail)
    return article if is_prose or has_data or holder.tag in ("section", "p", "ul", "ol") else article[:end]


def runs(lines: list[Line]) -> Counter[Box]:
    """The length of the prose in each box that holds paragraphs."""
    found: Counter[Box] = Counter()
    for line in lines:
        if line.prose and not line.is_row:
            found[line.box.parent if line.box.tag == "p" and line.box.parent else line.box] += line.prose
    return found


def _are_alike(box: Box, other: Box) -> bool:
    style = box.element.get("class")
    return bool(style and box is not other and style == other.element.get("class"))


def _is_body(line: Line) -> bool:
    return not line.box.level and (line.prose > 0 or line.is_row or line.box.is_code or line.box.tag == "li")


def _common_box(first: Box, last: Box) -> Box:
    box = first.parent or first
    while box.parent and box.end < last.end:
        box = box.parent
    return box
