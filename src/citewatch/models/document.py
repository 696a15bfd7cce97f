"""A page's bytes, and the text that is derived from them."""

from pydantic import Field

from citewatch.models.base import Record
from citewatch.models.parts import Block, Body, Link, Span
from citewatch.models.retrieval import Outcome, Retrieval

__all__ = ["Block", "Body", "Conversion", "Document", "Link", "Source", "Span"]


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
