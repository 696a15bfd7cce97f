"""Bytes to text. A web page names its own encoding; a plain text file does not, and chardet tells it."""

import locale
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from citewatch.causes import Cause
from citewatch.models.parts import Body

_ENCODINGS = {
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp932", "euc_jis_2004", "iso2022_jp_2", "gb18030", "big5hkscs", "cp949"),
    *("cp1252", "cp1251", "koi8-r", "cp1253", "cp1255", "cp1256", "cp874"),
}
# In a short file these cannot be told from Windows-1252, and would make `Ł31` of `£31`. So, as in Excel, each is
# read only on a computer whose own it is.
_OTHER_LATIN = {"cp1250", "cp1254", "cp1257", "cp1258"}


class Text(NamedTuple):
    text: str
    doubt: Cause | None
    """Names the encoding, if chardet is unsure of it."""


def decode(body: Body) -> str:
    """As a browser does it."""
    return html_to_unicode(body.content_type, body.data)[1]


def plain_text(data: bytes) -> Text:
    import chardet

    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=_ENCODINGS | (_OTHER_LATIN & {locale.getencoding()}),
    )
    encoding = found["encoding"] or "utf-8"
    is_sure = found["confidence"] >= chardet.MINIMUM_THRESHOLD or not data
    return Text(
        data.decode(encoding, "replace"), None if is_sure else Cause.of("encoding_guessed", encoding=encoding)
    )


def exact_text(data: bytes) -> str | None:
    """None if its encoding is in doubt. For a text to check, where a guess could alter the user's words."""
    text, doubt = plain_text(data)
    return None if doubt or "\0" in text else text
