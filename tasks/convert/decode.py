"""Bytes to text, as browsers do it."""

from w3lib.encoding import html_to_unicode

from citewatch.models.parts import Body


def decode(body: Body) -> str:
    return html_to_unicode(body.content_type, body.data)[1]


def exact_text(data: bytes) -> str | None:
    """As UTF-8, or as a byte order mark says; else None. For what the user wrote, where a guess could alter words."""
    text = html_to_unicode("text/plain; charset=utf-8", data)[1]
    return None if "\0" in text or text.count("\ufffd") > data.count("\ufffd".encode()) else text
