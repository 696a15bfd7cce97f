"""What a converter takes and makes. These are plain, so that its process starts without pydantic."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

GroupKind = Literal["list", "table", "code"]
Headers = tuple[str, ...]
LABEL_SEPARATOR = " › "


@dataclass(frozen=True, kw_only=True)
class Body:
    data: bytes = field(repr=False)
    content_type: str | None = None
    """The whole header, charset included. None for a local file."""
    url: str
    """The final URL, or a file: URL."""
    pager: "Pager | None" = None
    """What its reply's headers say of other pages."""


class Cell(NamedTuple):
    """Where a value of a row lies: in its document's text, or, in a `Block`, in that one's."""

    start: int
    end: int
    headers: Headers
    """Its column's, outermost first, or its key. Empty for a row's own header, or in a table without any."""


class Block(NamedTuple):
    """A paragraph, heading, list item or table row: one line of a document's text."""

    text: str
    level: int = 0
    """A heading's depth, from 1; 0 for anything else."""
    page: int | None = None
    labels: tuple[str, ...] = ()
    """What it stands under besides headings, outermost first: a definition's term, a card's or panel's title."""
    is_label: bool = False
    """It is itself the last of its `labels`."""
    part_of: "GroupKey | None" = None
    cells: tuple[Cell, ...] = ()
    titles: tuple[str, ...] = ()
    """Of a row: what its table says of itself, such as its scale. They join `labels`, as `sections` do."""
    sections: tuple[str, ...] = ()
    stands_out: bool = False
    """It is bold or centred, so it may be the title of a table below."""
    is_scanned: bool = False
    """OCR read it, ours or a scanner's."""


class GroupKey(NamedTuple):
    """What the lines of one list, table or code block share."""

    kind: GroupKind
    number: int
    """Tells it from its neighbours."""
    caption: str | None = None


class Group(NamedTuple):
    """Where a list, table or code block lies in its document's text."""

    kind: GroupKind
    start: int
    end: int
    intro: int | None = None
    """Where the sentence that introduces it starts. That ends the line just before `start`."""
    label: str | None = None
    """Its caption, or else its introduction."""


class Span(NamedTuple):
    """Where a passage lies in its document's text, in code points."""

    start: int
    end: int
    page: int | None = None
    labels: tuple[str, ...] = ()
    """What all of it stands under, outermost first."""

    @property
    def heading(self) -> str | None:
        """Its labels on one line, to show."""
        return LABEL_SEPARATOR.join(self.labels) or None


class Link(NamedTuple):
    """A link in a page's main text. `href` may be relative: the same bytes can stand at several URLs."""

    href: str
    text: str


class Pager(NamedTuple):
    """The `href`s of a page's neighbours in a run of pages. Empty where there is one, and no link to it."""

    previous: str | None
    next: str | None
    is_numbered: bool
    """It counts its pages. Without that, only the neighbour can show that it goes on with the same list."""


class Edition(NamedTuple):
    """What a page says of its other versions, by `href`."""

    canonical: str | None
    is_old: bool = False
    """A banner says that it is not the current one."""
    links: tuple[str, ...] = ()
    """That banner's."""
