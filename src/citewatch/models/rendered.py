"""All of a page's text as a browser searches it: with the menus and note marks that a document drops.

Only links to quotes need it, so it is kept compressed. The store holds this form, marks included.
"""

import re

import zstandard

BREAK = "\x04"
"""No term of a search matches across it: the end of a block, a picture, or white space that is not collapsed."""
EDGE = "\x01"
"""An inline element starts or ends, which a style sheet may make a block."""
DOUBT, DOUBT_END = "\x02", "\x03"
"""Around text that may or may not be shown."""
_KEPT_SPACE = re.compile(r"\s{2,}|[^\S ]")


def preformatted(text: str) -> str:
    """As it is searched where its white space is kept."""
    return _KEPT_SPACE.sub(BREAK, text)


def pack(rendered: str) -> bytes:
    return zstandard.compress(rendered.encode(errors="replace"), level=1) if rendered else b""


def unpack(packed: bytes) -> str:
    return zstandard.decompress(packed).decode() if packed else ""
