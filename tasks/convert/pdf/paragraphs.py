"""Join the lines of one column into paragraphs, by their spacing, length and type."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from citewatch.tasks.convert.pdf.geometry import Line
from citewatch.tasks.convert.pdf.table import LEADER
from citewatch.tasks.convert.pdf.text import (
    BLANK_LINE_EMS,
    BULLET,
    ITEM_MARK,
    RAISED_START,
    is_in_capitals,
    text_of,
    without_raised,
)
from citewatch.tasks.convert.unwrap import CJK, ENDED, Joiner, is_figures

_ITEM = re.compile(rf"(?:{ITEM_MARK.pattern}) |[•▪◦‣●■・※]")
_FIELD = re.compile(r"[A-Z][\w ]{0,24}: ")
_NARROWEST_EMS = 8.5
_NEIGHBOURS = 4


@dataclass(slots=True, eq=False)
class Paragraph:
    text: str
    page: int
    size: float = 0
    is_bold: bool = False
    is_italic: bool = False
    is_mono: bool = False
    is_item: bool = False
    lines: int = 1
    left: float = 0
    right: float = 0
    """Of its first line, as `left` is."""
    top: float = 0
    bottom: float = 0
    is_full: bool = False
    """Its last line reaches the column's edge."""
    opens_column: bool = False
    is_aside: bool = False
    """A footnote, or text in the margin: a sentence may go on past it."""
    level: int = 0
    entries: tuple[tuple[str, str], ...] = ()
    """The label and the value of each of a form's fields in it."""

    @property
    def is_ended(self) -> bool:
        return is_ended(self.text)


def is_ended(text: str) -> bool:
    return bool(ENDED.search(without_raised(text[-40:])))


def paragraphs_of(lines: list[Line], page: int, joiner: Joiner, *, has_code: bool) -> Iterator[Paragraph]:
    texts = [
        LEADER.sub(" … ", text) if ".." in text or ". . ." in text else text for text in map(text_of, lines)
    ]
    steps = [(line.base - above.base) / line.size for above, line in pairwise(lines)]
    edges = [
        max(line.right for line in lines[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 1])
        for index in range(len(lines))
    ]
    leading = _leading(lines, texts, steps)
    start = 0
    for index, line in enumerate(lines):
        if index + 1 < len(lines):
            below = lines[index + 1]
            is_code = has_code and below.is_mono and lines[start].is_mono
            is_close = steps[index] < 1.22 * leading and abs(line.size - below.size) < 0.13 * line.size
            if (
                is_close
                and not is_code
                and not (index == start and _is_over_text(texts[index], texts[index + 1], steps[index]))
                and not _ends_title(lines[start : index + 1], below)
                and _runs_on(line, below, texts[index], texts[index + 1], edges[index], index == start)
            ):
                continue
        own = lines[start : index + 1]
        yield Paragraph(
            joiner.joined(texts[start : index + 1]),
            page,
            size=max(own, key=lambda each: each.width).size,
            is_bold=all(each.is_bold for each in own),
            is_italic=all(word.is_italic for each in own for word in each.words),
            is_mono=has_code and all(each.is_mono for each in own),
            is_item=bool(_ITEM.match(texts[start])),
            lines=len(own),
            left=own[0].left,
            right=own[0].right,
            top=own[0].top,
            bottom=line.base,
            is_full=_is_full(line, edges[index], 4 * line.size) and not line.words[-1].is_value,
            entries=tuple(word.entry for line in own for word in line.words if word.entry),
        )
        start = index + 1


def _ends_title(own: list[Line], below: Line) -> bool:
    """Centred lines in bold, and then one that is not."""
    line = own[-1]
    is_centred = abs(line.middle - below.middle) < 2 and abs(line.left - below.left) > line.size
    return is_centred and not below.is_bold and all(each.is_bold for each in own)


def _is_over_text(text: str, following: str, step: float) -> bool:
    """A line in capitals, then a blank one. Between two tables, too few lines show that such a step is wide."""
    return (
        step > BLANK_LINE_EMS and is_in_capitals(text) and following[0].isupper() and not following.isupper()
    )


def _leading(lines: list[Line], texts: list[str], steps: list[float]) -> float:
    """The step between the lines of a paragraph, in ems. Some documents are double-spaced."""
    inner = sorted(
        step
        for step, line, text in zip(steps, lines, texts, strict=False)
        if 0.9 < step < 2.7 and line.width > 1.5 * _NARROWEST_EMS * line.size and not is_ended(text)
    )
    return max(1.2, inner[len(inner) // 2]) if inner else 1.3


def _is_full(line: Line, edge: float, room: float) -> bool:
    slack = 0.12 * (edge - line.left)
    return line.width > _NARROWEST_EMS * line.size and line.right + room + slack > edge


def _runs_on(line: Line, below: Line, text: str, following: str, edge: float, is_first: bool) -> bool:
    if _stands_alone(line, text, following):
        return False
    word = (
        below.size
        if CJK.match(following)
        else below.width * len(following.partition(" ")[0]) / len(following)
    )
    is_full, ended = _is_full(line, edge, word), is_ended(text)
    if _ITEM.match(following):
        # A number or a dash can also start a line in the middle of a sentence.
        is_wrapped = is_full and not ended and text[-1].islower() and not text.endswith((" or", " and"))
        return (
            is_wrapped
            and not BULLET.match(following)
            and abs(below.left - line.left) < 1
            and not _ITEM.match(text)
        )
    if ended and not (is_full and following[0].islower()):
        is_indented = below.left - line.left > 0.6 * line.size and not (is_first and _ITEM.match(text))
        return (
            is_full
            and not is_indented
            and line.is_bold == below.is_bold
            and line.right + word + 2 * line.size > edge
        )
    if line.is_bold != below.is_bold and is_first and line.is_bold:
        return is_full and following[0].islower()
    if (
        following[0].islower()
        and (" " in text or text.endswith("-"))
        and not (line.is_mono and not is_full and is_first)
    ):
        return True
    if text.endswith((",", "、", "，")) or (
        line.is_bold
        and below.is_bold
        and is_first
        and not following[0].isdigit()
        and _is_one_heading(line, below)
    ):
        return True
    return is_full and not (is_figures(text) and is_figures(following))


def _is_one_heading(line: Line, below: Line) -> bool:
    return (
        line.size == below.size and line.width > 0.8 * below.width and line.width > _NARROWEST_EMS * line.size
    )


def _stands_alone(line: Line, text: str, following: str) -> bool:
    return bool(
        any(word.is_value for word in line.words[-2:])
        or (following.startswith(RAISED_START) and (is_ended(text) or text.startswith(RAISED_START)))
        or " … " in text[-12:]
        or (_FIELD.match(text) and _FIELD.match(following))
    )
