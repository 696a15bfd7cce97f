"""Choose the lines that are the page's main text.

With the furniture gone, trafilatura picks out an article. Forums, products, listings and manuals have no
single run of prose for it to find, so they keep all that is left.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from citewatch.tasks.convert.page.article import article_lines
from citewatch.tasks.convert.page.furniture import furniture
from citewatch.tasks.convert.page.layout import Layout
from citewatch.tasks.convert.page.lines import Box, Line, Tally, prose_in
from citewatch.tasks.convert.page.metadata import PageType

_SHORTEST_ARTICLE = 500
_MOST_ARTICLE_LINES = 5000
_ASIDE = re.compile(
    r"(?:advert|advertisement|スポンサー(?:ド)?リンク|広告)$"
    r"|(?:read (?:more|also)|also read|related)\b[^:]{0,12}:",
    re.IGNORECASE,
)
_UNFILLED_TEMPLATE = re.compile(r"\{\{[^{}]*\}\}")
_WORD = re.compile(r"\w")


class MainText(NamedTuple):
    lines: list[Line]
    region: list[Line]
    """What they were chosen from: the main part of the page, without its furniture."""
    is_article: bool = False


def main_text(layout: Layout, page_type: PageType) -> MainText:
    dropped = furniture(layout, page_type)
    tally = Tally(0 if index in dropped else line.prose for index, line in enumerate(layout.lines))
    box = _main_box(layout, tally)
    region = [layout.lines[index] for index in range(box.start, box.end) if index not in dropped]
    if tally(box) >= _SHORTEST_ARTICLE and _seems_article(region, tally(box), page_type):
        article = _article(region)
        if prose_in(article) >= 0.2 * tally(box):
            return MainText(article, region, is_article=True)
    return MainText(list(_without_noise(_from_headline(region))), region)


def _main_box(layout: Layout, tally: Tally) -> Box:
    for box in layout.boxes:
        if (box.tag == "main" or box.element.get("role") == "main") and tally(box) >= 0.3 * tally.total:
            return box
    return layout.boxes[0]


def _seems_article(lines: list[Line], total: int, page_type: PageType) -> bool:
    """It says so, or one run of paragraphs is half of its prose."""
    if page_type in ("forum", "product") or len(lines) > _MOST_ARTICLE_LINES:
        return False
    runs: Counter[Box | None] = Counter()
    for line in lines:
        if not line.is_row:
            runs[line.box.parent if line.box.tag == "p" else line.box] += line.prose
    return max(runs.values(), default=0) >= total * (0.08 if page_type == "article" else 0.5)


def _article(lines: list[Line]) -> list[Line]:
    """trafilatura's choice, with the gaps in it filled, and the tables and code that stand beside it."""
    chosen = set(article_lines(lines))
    body = [index for index, line in enumerate(lines) if line in chosen and _is_body(line)]
    if not body:
        return []
    first, last = body[0], body[-1]
    holder = _common_box(lines[first].box, lines[last].box)

    def belongs(index: int, line: Line) -> bool:
        if line.is_row or line.box.is_code:
            return first <= index <= last or holder.start <= line.box.start < holder.end
        if _ASIDE.match(line.text) and not line.prose:
            return False
        if line in chosen:
            return index >= first or line.box.level > 0 or line.box.parent is holder
        return first < index < last and (line.box.level > 0 or not line.is_link())

    return [line for index, line in enumerate(lines) if belongs(index, line)]


def _is_body(line: Line) -> bool:
    return not line.box.level and (line.prose > 0 or line.is_row or line.box.is_code or line.box.tag == "li")


def _common_box(first: Box, last: Box) -> Box:
    box = first.parent or first
    while box.parent and box.end < last.end:
        box = box.parent
    return box


def _from_headline(lines: list[Line]) -> list[Line]:
    start = next((index for index, line in enumerate(lines) if line.box.level == 1), 0)
    return lines[start:] if prose_in(lines[:start]) < 0.15 * prose_in(lines) else lines


def _without_noise(lines: list[Line]) -> Iterator[Line]:
    """Drop lists of short links, the links under every post or card, and text shown or quoted again."""
    counts = Counter(line.text for line in lines)
    has_prose = prose_in(lines) > 0
    seen = set()
    for line in lines:
        if not (line.is_row or line.box.is_code or line.box.level):
            is_menu = has_prose and line.box.tag == "li" and len(line.text) < 60
            if line.is_link() and (is_menu or counts[line.text] > 2):
                continue
            if line.text in seen and len(line.text) >= 40:
                continue
            if not _WORD.search(_UNFILLED_TEMPLATE.sub("", line.text)):
                continue
        seen.add(line.text)
        yield line
