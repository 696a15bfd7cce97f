"""A file's bytes as text."""

from w3lib.encoding import html_to_unicode

from citewatch.errors import InputError

_REPLACEMENT = "\ufffd"


def decode(data: bytes) -> str:
    """UTF-8, or what a byte order mark names. A guess could alter the words that are being checked."""
    text = html_to_unicode("text/plain; charset=utf-8", data)[1]
    if "\x00" in text or text.count(_REPLACEMENT) > data.count(_REPLACEMENT.encode()):
        raise InputError(
            "The file is not UTF-8 or UTF-16 text. Save it as Markdown or plain text with the encoding UTF-8."
        )
    return text
