"""Take running headers, footers and page numbers off the pages."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from citewatch.tasks.convert.pdf.geometry import Line, Page, overlap, split_at_gaps, usual_size
from citewatch.tasks.convert.pdf.table import CAPTION
from citewatch.tasks.convert.pdf.text import text_of
from citewatch.values.scale import scale_note

_NEIGHBOURS = 4
_MOST_LINES = 4
_MARGIN = 0.2
_OUTER_MARGIN = 0.085
_NUMBER = re.compile(r"\d{1,9}|\b(?=[ivxl]+\b)l?x{0,3}(?:ix|iv|v?i{0,3})\b(?<=[ivxl])")
_PAGE_NUMBER = re.compile(r"[-–—(\[ ]*(?:(?:page|p\.) ?)?#(?: ?(?:/|of) ?#)?[-–—)\] ]*", re.IGNORECASE)
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}


class _Edge(NamedTuple):
    """A line near the top or the bottom of a page."""

    line: Line
    page: int
    depth: float
    """From the top, or if negative from the bottom."""
    pattern: str
    numbers: list[int]


def without_margins(pages: Iterable[Page]) -> Iterator[Page]:
    """Each page is compared with a few on either side, so that a long file is never held whole."""
    waiting: deque[tuple[Page, list[list[_Edge]]]] = deque()
    seen: deque[list[_Edge]] = deque(maxlen=2 * _NEIGHBOURS + 1)
    for page in pages:
        sides = _edges(page)
        waiting.append((page, sides))
        seen.append(list(chain(*sides)))
        if len(waiting) > _NEIGHBOURS:
            yield _trimmed(*waiting.popleft(), seen)
    yield from (_trimmed(page, sides, seen) for page, sides in waiting)


def _edges(page: Page) -> list[list[_Edge]]:
    """Those of the top and those of the bottom, each from the outside in."""
    margin = _MARGIN * (page.bottom - page.top)
    top = [(line, line.base - page.top) for line in page.lines[:_MOST_LINES]]
    bottom = [(line, line.base - page.bottom) for line in page.lines[: -_MOST_LINES - 1 : -1]]
    return [
        [_edge(line, page.number, depth) for line, depth in side if abs(depth) < margin]
        for side in (top, bottom)
    ]


def _edge(line: Line, page: int, depth: float) -> _Edge:
    text = text_of(line)
    return _Edge(line, page, depth, _NUMBER.sub("#", text), [_value(each) for each in _NUMBER.findall(text)])


def _value(numeral: str) -> int:
    if numeral.isdigit():
        return int(numeral)
    values = [_ROMAN[letter] for letter in numeral]
    return sum(-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=False))


def _trimmed(page: Page, sides: list[list[_Edge]], seen: Sequence[list[_Edge]]) -> Page:
    others = [edge for edges in seen for edge in edges if edge.page != page.number]
    size = usual_size(page.lines)
    dropped: list[Line] = []
    for edges, lines in zip(sides, (page.lines, page.lines[::-1]), strict=True):
        count = 0
        for index, edge in enumerate(edges):
            inner = lines[index + 1] if index + 1 < len(lines) else None
            if not _is_running(edge, others, size, len(seen)) or _heads_table(edge, inner):
                break
            gap = abs(inner.base - edge.line.base) / min(size, edge.line.size) if inner else 2
            if gap > 1.65 or abs(edge.depth) < _OUTER_MARGIN * (page.bottom - page.top):
                count = index + 1
        dropped += lines[:count]
    page.lines = [line for line in page.lines if line not in dropped]
    pieces = (text_of(piece) for line in dropped for piece in split_at_gaps(line, 2))
    page.running_note = next(filter(scale_note, pieces), None)
    return page


def _is_running(edge: _Edge, others: list[_Edge], size: float, pages: int) -> bool:
    level = [other for other in others if abs(other.depth - edge.depth) < 4]
    if edge.line.size > 1.25 * size:
        # A title is kept where it first stands.
        level = [other for other in level if _repeats(edge, other)]
        is_numbered = len(split_at_gaps(edge.line, 0.9)) > 1 and len(edge.pattern) > 30
        return any(
            other.page < edge.page if other.numbers == edge.numbers else is_numbered for other in level
        )
    if _PAGE_NUMBER.fullmatch(edge.pattern) and edge.numbers[0] < 1500:
        return True
    if CAPTION.match(text_of(edge.line)) or edge.line.words[0].is_raised:
        return False
    numbered = sum(_counts_pages(edge, other) for other in level)
    repeats = sum(_repeats(edge, other) for other in level)
    # A sentence that differs from page to page by its number alone is the page's own.
    if edge.pattern.endswith(".") and not any(other.numbers == edge.numbers for other in level):
        return False
    return repeats > 0 or numbered >= min(2, max(1, pages - 1))


def _repeats(edge: _Edge, other: _Edge) -> bool:
    steps = (0, edge.page - other.page)
    return edge.pattern == other.pattern and all(
        ours - theirs in steps for ours, theirs in zip(edge.numbers, other.numbers, strict=False)
    )


def _counts_pages(edge: _Edge, other: _Edge) -> bool:
    """The words may change with the chapter or the side, while the number at one end goes on."""
    return any(
        ours - theirs == edge.page - other.page
        for ours in _outer_numbers(edge)
        for theirs in _outer_numbers(other)
    )


def _outer_numbers(edge: _Edge) -> list[int]:
    pieces = split_at_gaps(edge.line, 0.9)
    if not edge.numbers or len(pieces) > 4 or (len(pieces) == 1 and not re.search("[|•·–—]", edge.pattern)):
        return []
    return edge.numbers[: edge.pattern.startswith("#")] + edge.numbers[-1:][: edge.pattern.endswith("#")]


def _heads_table(edge: _Edge, inner: Line | None) -> bool:
    """A table's header is repeated on each page too."""
    if inner is None or edge.depth < 0 or inner.base - edge.line.base > 2.6 * edge.line.size:
        return False
    cells, below = split_at_gaps(edge.line, 0.9), split_at_gaps(inner, 0.9)
    under = sum(any(overlap((a.left, a.right), (b.left, b.right)) > 0 for a in cells) for b in below)
    return (len(cells) > 1 and under > 1 and "#" not in (edge.pattern[0], edge.pattern[-1])) or min(
        len(cells), under
    ) > 2
