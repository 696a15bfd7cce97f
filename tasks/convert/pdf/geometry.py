"""What stands on a page. x runs the way that the page is read, and y runs down it, both in points."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

Extent = tuple[float, float]


@dataclass(slots=True, eq=False)
class Word:
    """Characters that touch and share a type. In a right-to-left script, one glyph."""

    text: str
    left: float
    right: float
    base: float
    size: float
    is_bold: bool = False
    is_mono: bool = False
    after_space: bool = False
    is_raised: bool = False
    is_italic: bool = False
    is_value: bool = False
    """It was filled into a form."""
    is_mirrored: bool = False
    """Its page is read from the right."""
    entry: tuple[str, str] | None = None
    """The label and the value of the form's field that it fills."""


class Line:
    """Words on one baseline, in order. Its type is that of most of them."""

    __slots__ = ("base", "left", "right", "size", "words")

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.left, self.right = words[0].left, words[-1].right
        longest = max(words, key=lambda word: 0 if word.is_raised else len(word.text))
        self.base, self.size = longest.base, longest.size

    @property
    def top(self) -> float:
        return self.base - 0.75 * self.size

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @property
    def is_bold(self) -> bool:
        return any(word.is_bold for word in self.words) and all(
            word.is_bold or word.is_raised or not any(map(str.isalnum, word.text)) for word in self.words
        )

    @property
    def is_mono(self) -> bool:
        return all(word.is_mono for word in self.words)


class Rule(NamedTuple):
    """A drawn line. A horizontal one lies at a y, and runs from one x to another."""

    at: float
    start: float
    end: float


class Rules(NamedTuple):
    across: list[Rule]
    down: list[Rule]


class Frame(NamedTuple):
    """Turns the file's coordinates into ours."""

    turns: int
    """Quarter turns of the text, against the clock."""
    is_mirrored: bool = False

    def point(self, x: float, y: float) -> tuple[float, float]:
        x, y = ((x, -y), (y, x), (-x, y), (-y, -x))[self.turns]
        return (-x if self.is_mirrored else x), y

    def box(self, x0: float, y0: float, x1: float, y1: float) -> tuple[float, float, float, float]:
        """Left, top, right and bottom."""
        (x0, y0), (x1, y1) = self.point(x0, y0), self.point(x1, y1)
        return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


@dataclass(slots=True)
class Page:
    number: int
    top: float = 0
    bottom: float = 0
    lines: list[Line] = field(default_factory=list)
    """Across the whole page, whatever its columns."""
    rules: Rules = field(default_factory=lambda: Rules([], []))
    sideways: list[Word] = field(default_factory=list)
    """Each is a whole line that runs another way than the rest."""
    running_note: str | None = None
    """The scale that its header or footer sets."""
    plain_text: str | None = None
    """From the second reader, in place of all the above."""
    is_scanned: bool = False


def lines_of(words: Iterable[Word]) -> list[Line]:
    rows: list[list[Word]] = []
    base = size = 0.0
    for word in sorted(words, key=attrgetter("base")):
        if rows and word.base - base <= 0.35 * min(size, word.size):
            rows[-1].append(word)
        else:
            rows.append([word])
            base, size = word.base, word.size
    return [Line(sorted(row, key=attrgetter("left"))) for row in rows]


def words_of(lines: Iterable[Line]) -> list[Word]:
    return [word for line in lines for word in line.words]


def split_at_gaps(line: Line, ems: float) -> list[Line]:
    words = line.words
    cuts = [
        index
        for index in range(1, len(words))
        if words[index].left - words[index - 1].right > ems * line.size
    ]
    return cut(line, cuts)


def cut(line: Line, indexes: list[int]) -> list[Line]:
    if not indexes:
        return [line]
    return [Line(line.words[a:b]) for a, b in zip([0, *indexes], [*indexes, None], strict=True)]


def overlap(one: Extent, other: Extent) -> float:
    """Negative for a gap."""
    return min(one[1], other[1]) - max(one[0], other[0])


def usual_size(lines: Iterable[Line]) -> float:
    widths: Counter[float] = Counter()
    for line in lines:
        widths[line.size] += len(line.words)
    return max(widths, key=widths.__getitem__, default=10)
