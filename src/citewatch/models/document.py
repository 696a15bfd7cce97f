"""A page's bytes, and the text that is derived from them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from pydantic import Field, SkipValidation

from citewatch.causes import Cause
from citewatch.models.base import Record
from citewatch.models.parts import Cell, Edition, Group, Link, Pager, Span
from citewatch.models.retrieval import Outcome, Retrieval

_LINE = re.compile(".+")


class Document(Record):
    """The text of one body under one recipe (converter version and split settings). It never changes."""

    document_id: str
    content_sha256: str
    recipe: str
    media_type: str
    title: str | None = None
    subject: str | None = None
    """The company or body whose report it is, as its cover names it."""
    period: str | None = None
    """The time that it reports on, in its cover's words."""
    published_at: str | None = None
    """An ISO 8601 date, if the page states one."""
    modified_at: str | None = None
    text: str = Field(repr=False)
    """Each paragraph, heading, list item or table row is one line."""
    spans: list[Span] = Field(repr=False)
    links: list[Link] = Field(default=[], repr=False)
    pager: Pager | None = None
    edition: Edition | None = None
    groups: list[Group] = Field(default=[], repr=False)
    """In order, and none inside another."""
    cells: SkipValidation[Sequence[Cell]] = Field(default=(), repr=False, exclude=True)
    """The values of its rows, in order. Text that an author typed as `Default: 60` has none."""
    rendered: bytes = Field(default=b"", repr=False, exclude=True)
    """All that a browser would search, packed by `models/rendered.py`. Empty unless it is HTML or plain text."""
    scans: list[tuple[int, int]] = Field(default=[], repr=False)
    """Where each stretch that OCR read starts and ends."""
    caveats: list[Cause] = []
    """Its unread pages and attachments, or an encoding that had to be guessed."""

    def is_scanned(self, start: int, end: int) -> bool:
        return any(first < end and start < last for first, last in self.scans)

    def span_index(self, offset: int) -> int:
        """Of the passage that holds `offset`, or of the last one before it."""
        return max(0, bisect_right(self.spans, offset, key=lambda span: span.start) - 1)

    def span_index_from(self, offset: int) -> int:
        """Of the passage that holds `offset`, or of the next one: a heading belongs with what follows."""
        index = self.span_index(offset)
        return index + 1 if offset >= self.spans[index].end and index + 1 < len(self.spans) else index

    def span_at(self, offset: int) -> Span:
        """The passage that holds `offset`, or the one that it heads."""
        return self.spans[self.span_index_from(offset)]

    def row_at(self, offset: int) -> Sequence[Cell]:
        """The cells of the line that holds `offset`. Empty if that is no row."""
        start, end = self.text.rfind("\n", 0, offset) + 1, self.text.find("\n", offset)
        first = bisect_left(self.cells, start, key=lambda cell: cell.start)
        if end < 0:
            return self.cells[first:]
        return self.cells[first : bisect_left(self.cells, end, first, key=lambda cell: cell.start)]

    def lines(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """The offsets of the lines between these, each cut to them."""
        return (line.span() for line in _LINE.finditer(self.text, start, end))

    def group_at(self, offset: int) -> Group | None:
        index = bisect_right(self.groups, offset, key=lambda group: group.start) - 1
        return self.groups[index] if index >= 0 and offset < self.groups[index].end else None

    def context_at(self, offset: int) -> list[str]:
        """The labels that the text at `offset` stands under, outermost first."""
        if not self.spans:
            return []
        labels, group = list(self.span_at(offset).labels), self.group_at(offset)
        return [*labels, group.label] if group and group.label and group.label not in labels else labels


class Conversion(Record):
    """The end of one conversion. `ok` has a document; any other outcome has a cause."""

    outcome: Outcome
    cause: Cause | None = None
    media_type: str | None = None
    document: Document | None = None

    @property
    def detail(self) -> str | None:
        return self.cause.detail if self.cause else None

    @property
    def needs_browser(self) -> bool:
        """Whether the wall is an empty script shell, which rendering might fill."""
        return self.cause is not None and self.cause.code == "script_shell"


class Source(Record):
    """A page that a run has read."""

    candidate_id: str
    retrieval: Retrieval
    document: Document
    preferred: bool = False
    """Its host is in `prefer_hosts`."""
