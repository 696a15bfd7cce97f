"""A page's bytes, and the text that is derived from them."""

from typing import NamedTuple

from pydantic import Field

from citewatch.models.base import Record
from citewatch.models.retrieval import Outcome, Retrieval


class Body(Record):
    data: bytes = Field(repr=False)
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


class Document(Record):
    """The text of one body under one recipe (converter version and split settings). It never changes."""

    document_id: str
    content_sha256: str
    recipe: str
    media_type: str
    title: str | None = None
    published_at: str | None = None
    """An ISO 8601 date, if the page states one."""
    text: str = Field(repr=False)
    """Each paragraph, heading, list item or table row is one line."""
    spans: list[Span] = Field(repr=False)
    links: list[Link] = Field(default=[], repr=False)


class Conversion(Record):
    """The end of one conversion. `ok` has a document; any other outcome has a detail."""

    outcome: Outcome
    detail: str | None = None
    media_type: str | None = None
    document: Document | None = None
    needs_browser: bool = False
    """The wall is an empty script shell, which rendering might fill."""


class Source(Record):
    """A page that a run has read."""

    candidate_id: str
    retrieval: Retrieval
    document: Document
    preferred: bool = False
    """Its host is in `prefer_hosts`."""
