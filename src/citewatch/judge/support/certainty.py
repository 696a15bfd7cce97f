"""Claims that are surer or wider than their source."""

import re

from citewatch import lang

_DOUBT = lang.pattern("<whole certainty.doubts>", re.IGNORECASE)
_ABSOLUTE = lang.pattern("<whole certainty.absolutes>", re.IGNORECASE)


def dropped_doubt(claim: str, text: str) -> str | None:
    """The `may` or `allegedly` of `text`, if the claim has no such word."""
    doubt = _DOUBT.search(text)
    return doubt[0] if doubt and not _DOUBT.search(claim) else None


def added_absolute(claim: str, text: str) -> str | None:
    absolute = _ABSOLUTE.search(claim)
    return absolute[0] if absolute and not _ABSOLUTE.search(text) else None
