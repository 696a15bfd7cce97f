"""What a converter takes and makes. These are plain, so that its process starts without pydantic."""

from dataclasses import dataclass, field
from typing import NamedTuple


@dataclass(frozen=True, kw_only=True)
class Body:
    data: bytes = field(repr=False)
    content_type: str | None = None
    """The whole header, charset included. None for a local file."""
    url: str
    """The final URL, or a file: URL."""


class Block(NamedTuple):
    """A paragraph, heading, list item or table row: one line of a document's text."""

    text: str
    level: int = 0
    """A heading's depth, from 1; 0 for anything else."""
    page: int | None = None


class Span(NamedTuple):
    """Where a passage lies in its document's text, in code points."""

    start: int
    end: int
    page: int | None = None
    heading: str | None = None


class Link(NamedTuple):
    """A link in a page's main text. `href` may be relative: the same bytes can stand at several URLs."""

    href: str
    text: str
