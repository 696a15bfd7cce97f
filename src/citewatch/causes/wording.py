"""How one code is worded."""

from collections.abc import Mapping
from string import Formatter
from typing import Any, NamedTuple

CERTIFICATE_CURE = "To trust a private authority, add it to the system's certificates, or set SSL_CERT_FILE"
OCR_CURE = 'To read scans and pictures, install the extra ocr: pip install ".[ocr]"'
ADD_CONTACT = (
    "Set contact to your own e-mail address or URL, "
    'as the first line of citewatch.toml: contact = "you@example.org"'
)


class Wording(NamedTuple):
    """Each text may name the cause's arguments, and `{because}` for the same text of the causes behind it.

    `{count:one page|# pages}` chooses by the number.
    """

    short: str
    """For whoever runs citewatch. It may name `{cure}`."""
    sentence: str = ""
    """For a reader who has never run it. With none, that of the cause behind it serves."""
    cure: str = ""
    kind: str = ""
    """See `Cause.kind`. With none, it is that of the cause behind it, or else the code."""
    is_told: bool = False
    """The short form tells nothing that the sentence does not."""


class _Plurals(Formatter):
    def format_field(self, value: Any, format_spec: str) -> Any:
        if "|" not in format_spec:
            return super().format_field(value, format_spec)
        one, many = format_spec.split("|")
        return one if value == 1 else many.replace("#", f"{value:,}")


def fill(text: str, words: Mapping[str, int | str]) -> str:
    return _Plurals().vformat(text, (), words).strip()
