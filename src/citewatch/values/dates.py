"""Dates and times of day, in English, Japanese, Chinese, ISO and the major European languages."""

import re
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from citewatch import lang
from citewatch.text.cldr import month_names
from citewatch.text.patterns import Pattern, any_of
from citewatch.text.scripts import FIRST_THAI, THAI_LETTERS
from citewatch.values.numerals import KANJI, read_number

_LATIN_LANGUAGES = tuple(lang.words("dates.locale"))
_ERAS = {name: int(first) - 1 for first, names in lang.table("eras").items() for name in names}

# Any word: `_date` looks it up.
_MONTH = rf"(?P<month>[A-Za-zÀ-я{THAI_LETTERS}]{{3,10}})(?![A-Za-zÀ-я])"
_DAY = r"(?P<day>[0-3]?\d)(?!\d)<dates.day_ending>?"
_YEAR = r"(?P<year>[12]\d{3})(?!\d)"
_SMALL = rf"(?:\d\d?|[{KANJI}]{{1,3}})"
# In order: what an earlier pattern has taken is hidden from the later ones.
_PATTERNS = [
    lang.pattern(rf"(?<![\d.]){_YEAR}(?P<mark>[-/.])(?P<month>[01]?\d)(?P=mark)(?P<day>[0-3]?\d)(?!\d)T?"),
    lang.pattern(rf"(?<![\d.])(?P<day>[0-3]?\d)(?P<mark>[-/.])(?P<month>[0-3]?\d)(?P=mark){_YEAR}"),
    lang.pattern(r"(?<![\d/])(?P<day>[0-3]?\d)(?P<mark>/)(?P<month>[0-3]?\d)/(?P<short>\d\d)(?![\d/])"),
    lang.pattern(
        rf"(?<![\w.,]){_DAY}\.?[ -](?:<dates.before_month> )?{_MONTH}"
        rf"(?:\.?,?[ -](?:<dates.before_year> )?{_YEAR})?"
    ),
    lang.pattern(
        rf"\b{_MONTH}\.? (?:the )?{_DAY}(?![.,:]\d\d?\b|,\d{{3}}\b)(?:(?: ?[-–] ?\d\d?)? ?,? ?{_YEAR})?"
    ),
    lang.pattern(rf"\b{_MONTH}\.?,? (?:of |<dates.before_year> )?{_YEAR}"),
    Pattern(
        lambda: (
            r"(?:(?<=\b[Ii]n )|(?<=\b[Bb]y )|(?<=[a-z]{2}[ -]))"
            rf"(?P<month>{any_of(map(str.title, month_names('en')))})\b(?! [A-Z])"
        ),
    ),
    lang.pattern(r"\b(?P<year>[12]\d\d0)(?P<decade><dates.decade_ending>)\b"),
    lang.pattern(r"\b(?P<year>\d{1,4}) ?(?:(?P<before><spaced dates.before_christ>)|AD\b|CE\b)"),
]
_IN_KANJI = lang.patterns("dates.forms", era=any_of(_ERAS), small=_SMALL, numerals=KANJI)
_KANJI_MARKS = lang.words("dates.marks")
_FIRST_YEAR, _AFTERNOON = lang.words("dates.first_year"), {"p", "P", *lang.words("dates.afternoon")}
_TIME = lang.pattern(
    r"(?<![\d:])(?P<hour>[0-2]?\d)(?::(?P<minute>[0-5]\d)(?::[0-5]\d(?:\.\d{1,9})?)?(?![\d:])"
    r"|(?= ?[apAP]\.?[mM]\b))(?: ?(?P<half>[apAP])\.?[mM]\b)?"
    r"|(?P<noon><dates.morning>|<dates.afternoon>)?(?<!\d)(?P<ji>[0-2]?\d)<dates.hour_mark>"
    r"(?:(?P<fun>[0-5]?\d)<dates.minute_mark>(?:\d\d?<dates.second_mark>)?)?"
)


class Day(NamedTuple):
    year: int | None = None
    month: int | None = None
    day: int | None = None


@dataclass(frozen=True, slots=True)
class Date:
    text: str
    start: int
    end: int
    readings: tuple[Day, ...]
    """03/04/2020 has two."""
    years: int = 1
    """10 for a decade, 100 for `the 1800s`."""
    kind = "date"

    def supported_by(self, *others: "Date") -> bool:
        """Whether `others` give all of this date. One may give its year, and another its day."""
        for mine in self.readings:
            fitting = [
                theirs
                for other in others
                for theirs in other.readings
                if other.years <= self.years and _fit(mine, theirs, self.years)
            ]
            if all(any(each[part] for each in fitting) for part in range(3) if mine[part]):
                return True
        return False

    def fits(self, other: "Date") -> bool:
        """Whether both can be one date, as a year and a day in it can."""
        years = max(self.years, other.years)
        return any(_fit(mine, theirs, years) for mine in self.readings for theirs in other.readings)


@dataclass(frozen=True, slots=True)
class Time:
    text: str
    start: int
    end: int
    minutes: int
    kind = "time"


def _fit(one: Day, other: Day, years: int) -> bool:
    if one.year and other.year and one.year // years != other.year // years:
        return False
    return all(
        not mine or not theirs or mine == theirs for mine, theirs in zip(one[1:], other[1:], strict=True)
    )


def find_dates(text: str) -> tuple[list[Date | Time], str]:
    """The dates and times in `text`, which is `plain`, and the text with those blanked. No bare years."""
    found: list[Date | Time] = []

    def take(match: re.Match[str]) -> str:
        fact = _time(match) if "hour" in match.re.groupindex else _date(match)
        found.extend([fact] if fact else [])
        return "\0" * len(match[0]) if fact else match[0]

    for pattern in (*(_IN_KANJI if any(mark in text for mark in _KANJI_MARKS) else ()), *_PATTERNS, _TIME):
        text = pattern.sub(take, text)
    return found, text


def _date(match: re.Match[str]) -> Date | None:
    parts = match.groupdict()
    if not _is_a_month(parts.get("month") or "1", has_year=bool(parts.get("year"))):
        return None
    year, month, day = (_number(parts.get(name)) for name in ("year", "month", "day"))
    if parts.get("era"):
        year = _ERAS[parts["era"]] + (1 if parts["reign"] in _FIRST_YEAR else _number(parts["reign"]) or 0)
    if parts.get("short"):
        year = int(parts["short"]) + (2000 if int(parts["short"]) < 50 else 1900)
    if year and parts.get("before"):
        year = -year
    readings = [Day(year, month, day)]
    if parts.get("mark") in ("/", "-") and match.start("day") < match.start("month"):
        readings.append(Day(year, day, month))
    valid = tuple(each for each in readings if (each.month or 1) <= 12 and (each.day or 1) <= 31)
    years = 1 if not parts.get("decade") else 100 if year and year % 100 == 0 and year < 2000 else 10
    return Date(match[0], *match.span(), valid, years) if valid else None


def _is_a_month(written: str, has_year: bool) -> bool:
    if written in ("may", "march", "mar"):
        return has_year
    return _is_in_figures(written) or written.lower() in _months(_languages(written))


def _number(written: str | None) -> int | None:
    if not written:
        return None
    if _is_in_figures(written):
        return int(read_number(written)[0].value)
    return _months(_languages(written))[written.lower()]


def _is_in_figures(written: str) -> bool:
    return written.isdecimal() or written[0] in KANJI


def _languages(word: str) -> tuple[str, ...]:
    return ("th",) if word >= FIRST_THAI else ("ru",) if word >= "Ѐ" else _LATIN_LANGUAGES


@cache
def _months(languages: tuple[str, ...]) -> dict[str, int]:
    # Other languages shorten their months to ordinary words, such as `set`, `out` and `ago`.
    names = [month_names(language) for language in languages]
    names += [
        month_names(language, "abbreviated")
        for language in languages
        if language in lang.words("dates.short_locale")
    ]
    return dict.fromkeys(lang.words("dates.january"), 1) | {
        name: number for each in names for name, number in each.items()
    }


def _time(match: re.Match[str]) -> Time:
    hour = int(match["hour"] or match["ji"])
    if half := match["half"] or match["noon"]:
        hour = hour % 12 + (12 if half in _AFTERNOON else 0)
    return Time(match[0], *match.span(), hour * 60 + int(match["minute"] or match["fun"] or 0))
