"""A page as a reader sees it: lines of text, in nested boxes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from citewatch import lang
from citewatch.models.parts import Block, GroupKey, Link
from citewatch.tasks.convert.currency import SIGNS
from citewatch.tasks.convert.page.parse import Element

PRICE = lang.pattern(
    rf"[{SIGNS}]\s?\d|\d\s?(?:[{SIGNS}]|<unspaced money.after_price>|(?:USD|EUR|GBP|CHF|<spaced money.after_price>)\b)"
    r"|(?:USD|EUR|GBP|CHF|Rs\.?) ?\d"
)


@dataclass(slots=True, eq=False)
class Box:
    """A block element, which holds the lines from `start` up to `end`."""

    element: Element
    tag: str
    parent: "Box | None"
    start: int
    end: int = 0
    level: int = 0
    is_code: bool = False

    def holds(self, line: "Line") -> bool:
        return self.start <= line.box.start and line.box.end <= self.end


@dataclass(slots=True, eq=False)
class Line:
    text: str
    box: Box
    linked: int = 0
    """How many of its characters are in links."""
    links: list[Link] = field(default_factory=list)
    is_row: bool = False
    lead: Element | None = None
    """The inline element that holds the first of its words to be in one."""
    labels: tuple[str, ...] = ()
    is_label: bool = False
    part_of: GroupKey | None = None
    row: Block | None = None
    stands_out: bool = False
    is_above_table: bool = False
    prose: int = field(init=False)
    """The length of its text outside links, if that is long or is a sentence; else 0."""

    def __post_init__(self) -> None:
        own = len(self.text) - self.linked
        if not self.text.isascii():
            own = own * length(self.text) // len(self.text)
        self.prose = own if own > 50 or (own > 15 and self.text.endswith((".", "。", "!", "！"))) else 0

    def is_link(self) -> bool:
        return self.linked >= 0.7 * len(self.text) and not self.is_row

    def block(self) -> Block:
        # A card's title below its price, or a price set as a heading, must not cut the card in two.
        level = self.box.level
        if (
            level
            and self.labels
            and not self.is_label
            and (self.labels[-1] == self.text or is_price(self.text))
        ):
            level = 0
        if self.row:
            return self.row._replace(
                level=level, labels=self.labels, is_label=self.is_label, part_of=self.part_of
            )
        return Block(
            self.text, level, None, self.labels, self.is_label, self.part_of, stands_out=self.stands_out
        )


class Entry(NamedTuple):
    """The lines from `start` up to `end`, which stand under one term or title."""

    start: int
    end: int
    title: str
    title_lines: int
    """How many of its first lines are the title."""


class PrefixSums:
    """Sums a number for each line over any box, in constant time."""

    def __init__(self, values: Iterable[int]) -> None:
        self._sums = [0, *accumulate(values)]
        self.total = self._sums[-1]

    def __call__(self, box: Box) -> int:
        return self._sums[box.end] - self._sums[box.start]


def length(text: str) -> int:
    """In bytes, since a CJK character says as much as two or three letters."""
    return len(text) if text.isascii() else len(text.encode())


def is_price(text: str) -> bool:
    """It is a price and little else, as `From $12 a month` is."""
    return len(text) < 30 and PRICE.search(text) is not None


def prose_in(lines: Iterable[Line]) -> int:
    return sum(line.prose for line in lines)
