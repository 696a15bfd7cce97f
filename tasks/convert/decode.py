"""Bytes to text. A web page names its own encoding; a plain text file does not, and chardet tells it."""

from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from citewatch.causes import Cause
from citewatch.models.parts import Body

_ENCODINGS = {
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp932", "euc_jis_2004", "iso2022_jp_2", "gb18030", "big5hkscs", "cp949"),
    *("cp1252", "cp1250", "cp1254", "cp1257", "cp1258"),
    *("cp1251", "koi8-r", "cp1253", "cp1255", "cp1256", "cp874"),
}
# In a short file the Latin code pages score alike, and the others would make `Ł31` of `£31`.
_PRIORS = {"Windows-1252": 2.5}


class Text(NamedTuple):
    text: str
    doubt: Cause | None
    """Names the encoding, if chardet is unsure of it."""


def decode(body: Body) -> str:
    """As a browser does it."""
    return html_to_unicode(body.content_type, body.data)[1]


def plain_text(data: bytes) -> Text:
    import chardet

    guesses = chardet.detect_all(
        data, ignore_threshold=True, max_bytes=len(data) + 1, include_encodings=_ENCODINGS
    )
    found = max(guesses, key=lambda guess: guess["confidence"] * _PRIORS.get(guess["encoding"] or "", 1.0))
    encoding = found["encoding"] or "utf-8"
    is_sure = found["confidence"] >= chardet.MINIMUM_THRESHOLD or not data
    return Text(
        data.decode(encoding, "replace"), None if is_sure else Cause.of("encoding_guessed", encoding=encoding)
    )


def exact_text(data: bytes) -> str | None:
    """None if its encoding is in doubt. For a text to check, where a guess could alter the user's words."""
    text, doubt = plain_text(data)
    return None if doubt or "\0" in text else text
