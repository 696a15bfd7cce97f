"""The countries and regions that a text names."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from citewatch import lang
from citewatch.text.cldr import territory_names
from citewatch.text.patterns import Pattern
from citewatch.text.scripts import KATAKANA_AND_MARKS, KATAKANA_TO_HAN
from citewatch.text.terms import is_unspaced

_LANGUAGES, _UNSPACED_LANGUAGES = (tuple(lang.words("markets.locale", of)) for of in ("spaced", "unspaced"))
# Of the regions only the continents count, since Western Europe is no other market than Europe.
_CONTINENTS = {"002", "003", "142", "150", "419"}
_NO_COUNTRIES = {"EZ", "QO", "UN", "XA", "XB", "ZZ"}
_START = Pattern(f"(?<![A-Za-z{KATAKANA_AND_MARKS}])[A-ZÀ-Þ{KATAKANA_TO_HAN}]")
_LETTER = Pattern(f"[A-Za-z{KATAKANA_AND_MARKS}]")


class Market(NamedTuple):
    code: str
    start: int
    end: int


def find_markets(text: str) -> Iterator[Market]:
    """The markets in `text`, which is `plain`."""
    end = 0
    for start in _START.finditer(text):
        if start.start() >= end and (market := market_at(text, start.start())):
            end = market.end
            yield market


def market_at(text: str, at: int) -> Market | None:
    opening = text[at : at + 2]
    for name, code in _by_opening(_UNSPACED_LANGUAGES if is_unspaced(opening) else _LANGUAGES).get(
        opening, ()
    ):
        if text.startswith(name, at) and not _LETTER.match(text, at + len(name)):
            return Market(code, at, at + len(name))
    return None


@cache
def _by_opening(languages: tuple[str, ...]) -> dict[str, list[tuple[str, str]]]:
    """Names and their codes, the longest first. One pattern for them all would be slow to compile."""
    codes = {
        spelling: code
        for language in reversed(languages)
        for name, code in territory_names(language).items()
        if code in _CONTINENTS or (code.isalpha() and code not in _NO_COUNTRIES)
        for spelling in (name, name.partition(" (")[0].replace("&", "and").replace("’", "'"))
    } | {name: code.replace("_", " ") for code, names in lang.table("market_names").items() for name in names}
    found = defaultdict(list)
    for name in sorted(codes.keys() - lang.words("markets.ambiguous"), key=len, reverse=True):
        found[name[:2]].append((name, codes[name]))
    return found
