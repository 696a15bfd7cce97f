"""What a format's reader gives back, or raises."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from citewatch.causes import Cause
from citewatch.models.parts import Block, Edition, Link, Pager


class Content(NamedTuple):
    blocks: Iterable[Block]
    """Not yet cleaned. If lazy, reading stops as soon as the text passes its limit."""
    title: str | None = None
    published_at: str | None = None
    links: Sequence[Link] = ()
    headline: str | None = None
    """A heading over the whole text that is not among its blocks."""
    modified_at: str | None = None
    caveats: Sequence[Cause] = ()
    """What was left unread, or had to be guessed."""
    pager: Pager | None = None
    edition: Edition | None = None
    rendered: str = ""
    """All that a browser would search."""


class Refusal(Exception):
    """The body gives no document. The arguments are those of a `Cause`."""

    def __init__(self, code: str, /, **args: int | str) -> None:
        self.cause = Cause(code, args)
        super().__init__(self.cause.detail)
