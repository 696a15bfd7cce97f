"""Claims that are surer or wider than their source."""

import re

from citewatch import lang

_DOUBT = lang.pattern("<whole certainty.doubts>", re.IGNORECASE)
_CONDITION = lang.pattern("<whole certainty.conditions>", re.IGNORECASE)
_ABSOLUTE = lang.pattern("<whole certainty.absolutes>", re.IGNORECASE)


def dropped_doubt(claim: str, text: str) -> str | None:
    """The `may` or `allegedly` of `text`, if the claim has no such word."""
    if _DOUBT.search(claim):
        return None
    doubts = (found[0] for found in _DOUBT.finditer(text))
    return next((it for it in doubts if not (_CONDITION.fullmatch(it) and _CONDITION.search(claim))), None)


def added_absolute(claim: str, text: str) -> str | None:
    absolute = _ABSOLUTE.search(claim)
    return absolute[0] if absolute and not _ABSOLUTE.search(text) else None
