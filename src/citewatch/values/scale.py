"""The words that give a table's figures their size and unit: `In millions, except per share`, `€m`, `$'000`."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from citewatch import lang
from citewatch.text.patterns import Pattern, any_of
from citewatch.text.terms import content_terms
from citewatch.values.numerals import plain, read_number
from citewatch.values.units import currencies, currency_prefixes, unit_named

_WORDS = {word: int(factor) for factor, words in lang.table("scale_words").items() for word in words}
_LETTERS = {word: int(factor) for factor, words in lang.table("scale_letters").items() for word in words}
_CHARACTERS = "".join(word for words in lang.table("scale_characters").values() for word in words)
_SIGN = r"(?:[A-Z]{0,2}[$€£¥₹₩]|\b[A-Z]{3})"
_SCALE = lang.pattern(
    rf"(?P<sign>{_SIGN}) ?(?i:<scale_notes.before_scale> )?(?i:(?P<letter>{any_of(_LETTERS)}))(?![A-Za-z\d])"
    rf"|(?:(?P<before>{_SIGN})'? ?(?i:<scale_notes.before_scale> )?|(?<![A-Za-z\d]))"
    rf"(?i:(?P<word>{any_of(_WORDS)}))(?![A-Za-z\d])"
    rf"|(?:(?<=[(\[:, ])|^)(?P<characters>[{_CHARACTERS}]{{1,2}})?"
    r"(?P<unit>(?(characters)<scale_notes.scaled_units>|<scale_notes.plain_units>))(?=[)\],、 ]|$)"
)
# `5 million` is a figure, and `per $ million` a rate.
_IN_A_FIGURE = lang.pattern(r"(?:(?<!\d)(?!(?:19|20)\d\d )\d[\d,.]*|(?i:\b<scale_notes.no_note_after>)) ?$")
_AS_A_NOTE = lang.pattern(r"(?:[(\[][^()\[\]]*|(?i:\b<scale_notes.before_scale>) )$")
_OF_SOMETHING = lang.pattern(r" <scale_notes.of> (?P<what>[^,;()]+)", re.IGNORECASE)
COUNT = lang.pattern("<whole scale_notes.count>", re.IGNORECASE)
_LISTING = lang.pattern("[&,/]|<whole figures.listing>", re.IGNORECASE)
EXCEPT = lang.pattern("<whole scale_notes.exception>", re.IGNORECASE)
_CLAUSE_END = Pattern(r"[,;()、]|$")
_NO_SUBJECT = frozenset(content_terms(" ".join(lang.words("scale_notes.no_subject"))))
_EVERYDAY_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£"}
_LONGEST_LABEL = 60


class Scale(NamedTuple):
    factor: int | Decimal
    word: str
    """As it is written after a figure, with any space: ` million`."""
    unit: str | None = None
    """A currency's code, or a counter as the page writes it."""
    sign: str = ""
    """The currency as it is written before a figure."""
    only: frozenset[str] = frozenset()
    """In `dollars in millions, shares in thousands`, the terms of the rows that the second is for."""


class ScaleNote(NamedTuple):
    text: str
    """The page's words: the brackets that hold the scale, or else all of the text."""
    scales: tuple[Scale, ...]
    """The general one first."""
    exceptions: frozenset[str] = frozenset()
    """The terms of the rows and columns that it does not cover."""
    rest: str = ""
    """What the text says besides."""
    is_for_counts: bool = False
    """`Shares in thousands` says nothing of a table's money."""


@lru_cache(maxsize=4096)
def scale_note(text: str) -> ScaleNote | None:
    """Of a title, caption, header or sentence. None if it sets no scale, as `millions of people` does not."""
    words = plain(text)
    matches = [match for match in _SCALE.finditer(words) if _sets_a_scale(words, match)]
    if not matches:
        return None
    start, end = _brackets_round(words, matches[0])
    matches = [match for match in matches if match.end() <= end]
    bounds = [start, *(match.end() for match in matches)]
    scales = [
        _scale(words, match, after, is_first=after == start)
        for match, after in zip(matches, bounds, strict=False)
    ]
    excepted = EXCEPT.search(words, start, end)
    exceptions = _subject_terms(words[excepted.end() : end]) if excepted else frozenset()
    if (start, end) != (0, len(text)):
        rest = f"{text[:start]} {text[end:]}"
    else:
        rest = (
            text[: matches[0].start()] + " " + text[matches[0].end() : excepted.start() if excepted else None]
        )
    lead = words[start : matches[0].start()]
    is_for_counts = (
        len(scales) == 1 and not scales[0].unit and COUNT.search(lead) and not _LISTING.search(lead)
    )
    return ScaleNote(text[start:end], tuple(scales), exceptions, rest.strip(), bool(is_for_counts))


def currency_of(sign: str) -> str | None:
    """The code for `$`, `US$`, `EUR` or `RMB`."""
    unit = currency_prefixes().get(sign.upper()) or unit_named(sign)
    return (
        unit.dimension
        if unit and (unit.dimension in currencies() or sign.upper() in currency_prefixes())
        else None
    )


def _sets_a_scale(words: str, match: re.Match[str]) -> bool:
    if _IN_A_FIGURE.before(words, match.start(), 24) and not match["unit"]:
        return False
    if match["letter"]:
        return bool(currency_of(match["sign"]))
    if match["unit"] or currency_of(match["before"] or ""):
        return True
    of = _OF_SOMETHING.match(words, match.end())
    if of and not _currency_in(of["what"]) and not _AS_A_NOTE.before(words, match.start(), 80):
        return False
    if of and not _currency_in(of["what"]) and "(" not in words and len(words) > _LONGEST_LABEL:
        return False
    is_label = len(words) <= _LONGEST_LABEL or match.start() == 0
    return is_label or bool(_AS_A_NOTE.before(words, match.start(), 80))


def _brackets_round(words: str, match: re.Match[str]) -> tuple[int, int]:
    start, end = words.rfind("(", 0, match.start()), words.find(")", match.end())
    is_inside = start > words.rfind(")", 0, match.start()) and end >= 0
    return (start, end + 1) if is_inside else (0, len(words))


def _scale(words: str, match: re.Match[str], after: int, *, is_first: bool) -> Scale:
    """`after` is where the scale before it ends, or the note starts."""
    if match["unit"]:
        characters = match["characters"] or ""
        factor = int(read_number(f"1{characters}")[0].value)
        return Scale(factor, characters + match["unit"], currency_of(match["unit"]) or match["unit"])
    factor = _LETTERS[match["letter"].lower()] if match["letter"] else _WORDS[match["word"].lower()]
    word = f" {lang.words(f'scale_words.{factor}', 'en')[0]}"
    end = _CLAUSE_END.search(words, match.end())
    lead, rest = words[after : match.start()], words[match.end() : end.start() if end else None]
    written = match["sign"] or match["before"] or ""
    code = currency_of(written) or _currency_in(rest) or _currency_in(lead[-40:])
    sign = written if currency_of(written) else _EVERYDAY_SIGNS.get(code or "", code or "")
    only = frozenset() if is_first or code else _subject_terms(lead)
    return Scale(factor, word, code, sign, only)


def _currency_in(text: str) -> str | None:
    """`Canadian dollars` before `dollars`."""
    words = text.replace(".", "").split()
    runs = (" ".join(words[at : at + size]) for size in (2, 1) for at in range(len(words)))
    return next((code for run in runs if (code := currency_of(run.strip("(),:")))), None)


def _subject_terms(text: str) -> frozenset[str]:
    return frozenset(content_terms(text)) - _NO_SUBJECT - set(content_terms(" ".join(_WORDS)))
