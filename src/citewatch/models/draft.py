"""A text to check, as a converter reads it: with its links and notes. Plain, like all that a converter makes."""

from typing import Literal, NamedTuple

from citewatch.causes import Cause

BlockKind = Literal["paragraph", "heading", "item", "row"]
MarkKind = Literal["link", "note", "raised", "code", "break"]
LONGEST_DRAFT = 1_000_000


class Mark(NamedTuple):
    start: int
    end: int
    kind: MarkKind
    target: str = ""
    """A link's address, or a note's number."""


class MarkedText(NamedTuple):
    text: str
    marks: tuple[Mark, ...] = ()
    """In the order in which they open."""


class DraftBlock(NamedTuple):
    kind: BlockKind
    words: MarkedText
    level: int = 0
    """A heading's depth."""
    number: int | None = None
    """Of the numbered list's item that it stands in."""
    cells: tuple[tuple[MarkedText, MarkedText], ...] = ()
    """A row has these in place of words: each header with its value."""


class Draft(NamedTuple):
    blocks: list[DraftBlock]
    notes: dict[str, MarkedText]
    """Footnotes and endnotes, by number."""
    caveats: tuple[Cause, ...] = ()
    """What was left unread."""
