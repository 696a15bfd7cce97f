"""A result as lines of words, before it is dressed for a terminal or as Markdown."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from citewatch.report.addresses import readable
from citewatch.report.escape import kept_lines, plain
from citewatch.report.reasons import Reason
from citewatch.report.wording import Tone
from citewatch.text.marks import around_mark

MOST_ITEMS = 20


class Words(NamedTuple):
    """Unescaped text. A line's words are joined with spaces."""

    text: str
    style: Tone | Literal["strong", "quote", "mark", "address", "command"] | None = None
    url: str | None = None
    answers: Sequence[str] = ()
    """The first of these that the text holds is marked."""
    keeps_lines: bool = False
    """Text of several lines must then be alone on its `Line`."""

    def pieces(self) -> tuple[str, str, str]:
        """Without control characters: the text before the mark, the mark, and the text after it."""
        text = kept_lines(self.text) if self.keeps_lines else plain(self.text)
        text = readable(text) if self.style == "address" else text
        return around_mark(text, map(plain, self.answers))


Line = Sequence[Words]


class Item(NamedTuple):
    line: Line
    notes: Sequence[Line] = ()
    children: Sequence["Item"] = ()


class Section(NamedTuple):
    """Left out if it has neither items nor a lead."""

    heading: str | None
    items: Sequence[Item]
    layout: Literal["list", "spaced", "numbered"] = "list"
    lead: Line = ()
    """Stands before the items."""


class Outline(NamedTuple):
    title: str
    summary: Line
    sections: Sequence[Section]
    footer: str | None = None


def quoted(text: str, url: str | None = None) -> Words:
    return Words(f"“{text}”", "quote", url)


def under(label: str) -> list[Words]:
    return [Words(f"Under: {label}", "faint")] if label else []


def address(url: str) -> Words:
    return Words(url, "address", url)


def beneath(reason: Reason) -> list[Line]:
    """The line that follows a reason's sentence, if it has a detail."""
    return [[Words(reason.beneath, "faint")]] if reason.detail else []


def shortened(items: Sequence[Item]) -> list[Item]:
    if len(items) <= MOST_ITEMS:
        return list(items)
    rest = f"and {len(items) - MOST_ITEMS:,} more, which --format json lists"
    return [*items[:MOST_ITEMS], Item([Words(rest, "faint")])]
