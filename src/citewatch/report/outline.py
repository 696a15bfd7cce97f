"""What is said of a result, and in which order. A terminal, Markdown and a web page each draw it.

A page has room for more than lines of words. The fields that say "on a page" are for it alone.
"""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from citewatch.models.answer import Gap
from citewatch.report.addresses import readable
from citewatch.report.escape import kept_lines, plain
from citewatch.report.figures import Mark, around_answer
from citewatch.report.reasons import Reason, gap_reason
from citewatch.report.wording import Label, Tone

MOST_ITEMS = 20


class Words(NamedTuple):
    """Unescaped text. A line's words are joined with spaces."""

    text: str
    style: Tone | Literal["strong", "quote", "mark", "address", "command", "details"] | None = None
    url: str | None = None
    answers: Sequence[Mark] = ()
    """The first of these that the text holds is marked."""
    keeps_lines: bool = False
    """Text of several lines must then be alone on its `Line`."""
    role: str = ""
    """On a page, its class."""

    def pieces(self) -> tuple[str, str, str]:
        """Without control characters: the text before the mark, the mark, and the text after it."""
        text = kept_lines(self.text) if self.keeps_lines else plain(self.text)
        text = readable(text) if self.style == "address" else text
        text = f"Details: {text}" if self.style == "details" else text
        return around_answer(text, (plain(mark) if isinstance(mark, str) else mark for mark in self.answers))


Line = Sequence[Words]


class Figure(NamedTuple):
    """What only a page can draw, such as a chart or a quote that opens."""

    macro: str
    """`answer.claim` is the macro `claim` of the template `answer.html`."""
    values: Sequence[object]


class Item(NamedTuple):
    line: Line
    notes: Sequence[Line] = ()
    children: Sequence["Item"] = ()
    role: str = ""
    """On a page, its class."""
    link: str | None = None
    """On a page, where its line leads."""
    more: Sequence[Line] = ()
    """On a page, further notes."""
    figure: Figure | None = None
    """On a page, it stands in place of the line and the notes."""
    stands_for: Sequence["Item"] = ()
    """On a page, these stand in its place."""


class Section(NamedTuple):
    """Left out if it has nothing to draw."""

    heading: str | None
    items: Sequence[Item] = ()
    layout: Literal["list", "spaced", "numbered", "cards", "timeline"] = "list"
    lead: Line = ()
    """Stands before the items."""
    aside: str = ""
    """The lesser half of the heading, from the sign that joins them."""
    name: str = ""
    """On a page, its id. A section with none is left out there, since a figure tells the same."""
    hint: Line = ()
    """On a page, beside the heading."""
    role: str = ""
    """On a page, the class of the lead."""
    figure: Figure | None = None
    """On a page, after the lead."""


class Outline(NamedTuple):
    title: str
    summary: Line
    sections: Sequence[Section]
    footer: str | None = None
    kind: str = ""
    """On a page, in the masthead."""
    name: str | None = None
    """On a page, above the title: what the result is of."""
    figure: Figure | None = None
    """On a page, before the summary."""
    remark: Line = ()
    """On a page, before the footer."""


def figure(macro: str, *values: object) -> Figure:
    return Figure(macro, values)


def badge(label: Label, stop: str = "") -> Words:
    return Words(label.text + stop, label.tone, role="badge")


def how_to(text: str) -> Line:
    """A hint that would mean nothing in print."""
    return [Words(text, role="screen")]


def dotted(line: Line) -> Line:
    return [words for told in line for words in (Words("·", "faint", role="dot"), told)][1:]


def quoted(text: str, url: str | None = None) -> Words:
    return Words(f"“{text}”", "quote", url)


def under(label: str) -> list[Words]:
    return [Words(f"Under: {label}", "faint")] if label else []


def address(url: str) -> Words:
    return Words(url, "address", url)


def beneath(reason: Reason) -> list[Line]:
    """The line that follows a reason's sentence, if it has a detail."""
    return [[Words(reason.detail, "details")]] if reason.detail else []


def tip_section(text: str) -> Section:
    return Section(None, lead=[Words(text, "faint")] if text else (), name="tip")


def gaps_section(gaps: Iterable[Gap]) -> Section:
    items = [Item([Words(reason.sentence)], beneath(reason)) for reason in map(gap_reason, gaps)]
    return Section("Gaps", shortened(items), name="gaps")


def shortened(items: Sequence[Item]) -> list[Item]:
    if len(items) <= MOST_ITEMS:
        return list(items)
    rest = f"and {len(items) - MOST_ITEMS:,} more, which --format json lists"
    return [*items[:MOST_ITEMS], Item([Words(rest, "faint")], stands_for=items[MOST_ITEMS:])]


def unshortened(items: Iterable[Item]) -> list[Item]:
    return [whole for item in items for whole in item.stands_for or [item]]
