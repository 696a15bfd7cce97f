"""What is said of a result, and in which order. A terminal, Markdown, a web page and Word each draw it.

A page has room for more than lines of words. The fields that say "on a page" are for it alone.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from citewatch.models.answer import Gap
from citewatch.report.addresses import readable
from citewatch.report.escape import href, kept_lines, plain, source_href
from citewatch.report.figures import Mark, around_answer
from citewatch.report.reasons import Reason, gap_reason
from citewatch.report.wording import Label, Tone

MOST_ITEMS = 20


class Words(NamedTuple):
    """Unescaped text. A line's words are joined with spaces."""

    text: str
    style: (
        Tone | Literal["strong", "quote", "mark", "address", "source", "code", "command", "details"] | None
    ) = None
    """A `source` is the address of a page or a file that was read."""
    url: str | None = None
    answers: Sequence[Mark] = ()
    """The first of these that the text holds is marked."""
    keeps_lines: bool = False
    """Text of several lines must then be alone on its `Line`, but for a footnote's mark."""
    role: str = ""
    """On a page, its class."""
    note: "Note | None" = None
    """The footnote whose mark this is."""
    is_joined: bool = False
    """No space comes before it."""
    code_lines: Collection[str] = ()
    """Those of its several lines that are code, without their indents."""

    @property
    def href(self) -> str | None:
        return source_href(self.url) if self.style == "source" else href(self.url)

    def pieces(self) -> tuple[str, str, str]:
        """Without control characters: the text before the mark, the mark, and the text after it."""
        text = kept_lines(self.text) if self.keeps_lines else plain(self.text)
        text = readable(text) if self.style in ("address", "source") else text
        text = f"Details: {text}" if self.style == "details" else text
        return around_answer(text, (plain(mark) if isinstance(mark, str) else mark for mark in self.answers))


Line = Sequence[Words]


class Note(NamedTuple):
    number: int
    lines: Sequence[Line]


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
    layout: Literal["list", "spaced", "numbered", "cards", "timeline", "prose"] = "list"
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
    grid: Sequence[Sequence[Line]] = ()
    """Rows of cells, the heads first. A page draws the figure in its place."""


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
    language: str = "en"
    """Of its fixed words."""
    contents: str = ""
    """On a page, the heading of the contents list. Only a document to hand in has one."""
    notes: str = ""
    """On a page, the heading of the footnotes."""


def spaced(line: Line) -> Iterator[tuple[str, Words]]:
    """Each with the space that comes before it, if any does."""
    return ((" " if place and not words.is_joined else "", words) for place, words in enumerate(line))


def notes_in(sections: Iterable[Section]) -> Iterator[Note]:
    def within(items: Iterable[Item]) -> Iterator[Note]:
        for item in items:
            yield from (words.note for words in item.line if words.note)
            yield from within(item.children)

    return (note for section in sections for note in within(section.items))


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
