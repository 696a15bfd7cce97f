"""Bytes to text, as browsers do it."""

from w3lib.encoding import html_to_unicode

from citewatch.models.parts import Body


def decode(body: Body) -> str:
    return html_to_unicode(body.content_type, body.data)[1]
