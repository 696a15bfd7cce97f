"""The checkable facts of a sentence: figures, dates, versions and names. Rules alone, in linear time.

Negation is in `negation`, and what limits a sentence in `scope`.
"""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from citewatch import lang
from citewatch.text.names import OPENERS, Mentions, Name, find_names
from citewatch.text.patterns import Pattern
from citewatch.text.scripts import KATAKANA, LONG_VOWEL
from citewatch.values.dates import Date, Day, Time, find_dates
from citewatch.values.numerals import plain
from citewatch.values.quantities import Quantity, find_quantities

_NOT_PROSE = Pattern(r"https?://[!-~]+|\[\d{1,3}\]")
_VERSION = lang.pattern(
    r"(?:(?<![A-Za-z])(?i:v|ver\. ?|<spaced versions.label> )|<unspaced versions.label> ?)"
    r"(\d{1,9}(?:\.\d{1,9}){0,5})(?!\d)"
    r"|(?<![\d.,])(?!\d{1,3}(?:\.\d{3})+(?![\d.]))(\d{1,9}(?:\.\d{1,9}){2,5})(?!\d)"
)
_PRODUCT = Pattern(
    rf"(?<![A-Za-z])([a-z]{{0,3}}[A-Z][A-Za-z+#]{{0,30}})[ -]$|([{KATAKANA}{LONG_VOWEL}]{{2,30}}) ?$"
)
_VERSION_IS = lang.pattern("<versions.stated>$")
_YEAR_BEFORE = lang.pattern(r"\b<years.before> $", re.IGNORECASE)
_NO_YEAR_AFTER = lang.pattern("<years.not_before>")


@dataclass(frozen=True, slots=True)
class Version:
    """A number that names rather than counts: Python 3.11, v2, Apollo 11."""

    text: str
    start: int
    end: int
    parts: tuple[int, ...]
    product: str = ""
    kind = "version"

    def supported_by(self, other: "Version") -> bool:
        return (*other.parts, 0, 0)[: len(self.parts)] == self.parts


Value = Quantity | Date | Time | Version
Fact = Value | Name


@lru_cache(maxsize=4096)
def read_values(text: str) -> tuple[Value, ...]:
    """The figures, dates, times and versions of `text`, in order. Each has `kind`, `text`, `start`, `end`."""
    whole = plain(text)
    dates, rest = find_dates(_NOT_PROSE.sub(_blank, whole))
    found: list[Value] = list(dates)
    for match in _VERSION.finditer(rest):
        parts = tuple(map(int, (match[1] or match[2]).split(".")))
        found.append(Version(match[0], *match.span(), parts, _product_before(whole, match.start())))
    previous: Value | None = None
    for quantity in find_quantities(_VERSION.sub(_blank, rest)):
        previous = _as_year(whole, quantity, previous) or _as_version(whole, quantity) or quantity
        found.append(previous)
    found.sort(key=lambda value: value.start)
    return tuple(replace(value, text=text[value.start : value.end]) for value in found)


def without_values(text: str) -> str:
    """`text` in plain characters with its values and links blanked, at the same offsets."""
    rest = list(_NOT_PROSE.sub(_blank, plain(text)))
    for value in read_values(text):
        rest[value.start : value.end] = "\0" * len(value.text)
    return "".join(rest)


def read_names(text: str) -> list[Name]:
    """The names in `text`. A month or a unit is none."""
    return [replace(name, text=text[name.start : name.end]) for name in find_names(without_values(text))]


def missing_values(claim: str, evidence: str) -> list[Value]:
    """The values of `claim` that `evidence` does not give. A claim may round, but not add precision."""
    given = read_values(evidence)
    dates = [value for value in given if isinstance(value, Date)]
    return [
        value
        for value in read_values(claim)
        if not any(supported_by(value, other) for other in given)
        and not (isinstance(value, Date) and value.supported_by(*dates))
    ]


def missing_names(claim: str, evidence: str) -> list[Name]:
    """The names in `claim` of which `evidence` lacks a word."""
    mentions = Mentions(plain(evidence))
    return [name for name in read_names(claim) if not mentions.has(name)]


def missing_facts(claim: str, evidence: str) -> list[Fact]:
    """The values and the sure names of `claim` that are not in `evidence`."""
    return [*missing_values(claim, evidence), *(name for name in missing_names(claim, evidence) if name.sure)]


def supported_by(value: Value, other: Value) -> bool:
    """Whether `other` gives `value`, to the precision that `value` is written in."""
    match value, other:
        case Quantity(), Quantity():
            return value.supported_by(other)
        case Date(), Date():
            return value.supported_by(other)
        case Version(), Version():
            return value.supported_by(other)
        case Time(), Time():
            return value.minutes == other.minutes
    # Whether a bare number is a year, a count or a version is a guess, which the two texts may not share.
    number = _bare_number(value)
    return number is not None and number == _bare_number(other)


def agree(one: Value, other: Value) -> bool:
    """Whether both can be true of one thing: 1.2 km and 1,234 m, or a year and a day in it."""
    if isinstance(one, Date) and isinstance(other, Date):
        return one.fits(other)
    return supported_by(one, other) or supported_by(other, one)


def _bare_number(value: Value) -> float | None:
    match value:
        case Quantity():
            return value.readings[0].value
        case Date(readings=(Day(year, None, None),), years=1):
            return year
        case Version(parts=parts) if len(parts) <= 2:
            return float(".".join(map(str, parts)))
    return None


def _blank(match: re.Match[str]) -> str:
    return "\0" * len(match[0])


def _as_year(text: str, quantity: Quantity, previous: Value | None) -> Date | None:
    if not quantity.text.isdecimal() or quantity.unit or _NO_YEAR_AFTER.match(text, quantity.end):
        return None
    year = int(quantity.text)
    first = previous.readings[0].year if isinstance(previous, Date) else None
    if (
        previous
        and first
        and len(quantity.text) == 2
        and text[previous.end : quantity.start] in ("-", "–", "/")
    ):
        year += first // 100 * 100  # 1939–45
        return Date(quantity.text, quantity.start, quantity.end, (Day(year),)) if year > first else None
    counts = re.fullmatch(r"\w{2,}[^su']s|people|men|staff", quantity.noun) and quantity.noun not in OPENERS
    if counts and not _YEAR_BEFORE.before(text, quantity.start, 12):
        return None
    is_year = len(quantity.text) == 4 and 1000 <= year < 2200
    return Date(quantity.text, quantity.start, quantity.end, (Day(year),)) if is_year else None


def _as_version(text: str, quantity: Quantity) -> Version | None:
    if quantity.unit or quantity.hedge or not re.fullmatch(r"\d{1,3}(\.\d{1,2})?", quantity.text):
        return None
    product = _product_before(text, quantity.start)
    # German gives every noun a capital: in `die Brücke 4 Spuren`, 4 counts.
    counts = "." not in quantity.text and quantity.noun and text[quantity.end + 1 :][:1].isupper()
    if counts or not (product or _VERSION_IS.before(text, quantity.start, 60)):
        return None
    return Version(
        quantity.text, quantity.start, quantity.end, tuple(map(int, quantity.text.split("."))), product
    )


def _product_before(text: str, at: int) -> str:
    match = _PRODUCT.before(text, at, 36)
    product = match[1] or match[2] if match else ""
    return "" if product.lower() in OPENERS else product
