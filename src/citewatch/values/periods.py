"""The time that a figure is for: a year, a day, or a part of a year."""

import re
from calendar import monthrange
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from citewatch import lang
from citewatch.text.facts import read_values
from citewatch.values.dates import Date, Day
from citewatch.values.numerals import plain

_PARTS = {
    name: lang.pattern(f"<whole year_parts.{name}>", re.IGNORECASE)
    for name in ("q1", "q2", "q3", "q4", "nine_months", "half", "quarter")
}
_FISCAL = lang.pattern(r"(?<![A-Za-z])<periods.fiscal_short> ?'?(?P<year>(?:19|20)?\d\d)(?!\d)")
# A footnote's number may cling to a year, and `2019/20` ends in the second.
_YEAR = re.compile(r"(?<![\d.,$€£¥])(?P<year>(?:19|20)\d\d)(?:/(?P<next>\d\d))?(?![\d%]|[.,]\d)")
FRAMING = lang.pattern("<whole periods.framing>", re.IGNORECASE)
_WHOLE_YEAR = lang.pattern("<whole periods.whole_year>", re.IGNORECASE)
_FROM_ITS_START = lang.pattern("<periods.named_by_start>")
_THROUGH = lang.pattern("<periods.through>", re.IGNORECASE)
# A header may be `November - 2015`.
_DASH_BEFORE_YEAR = re.compile(r"(?<=[A-Za-z]) [-–] (?=(?:19|20)\d\d\b)")
_PART_BY_MONTHS = {3: "quarter", 6: "half", 9: "nine_months"}
# A year that ends by March mostly lies in the one before.
EARLY_MONTHS = (1, 2, 3)

Fit = Literal["same", "unsaid", "other"]


class Calendar(NamedTuple):
    """How a document counts its years."""

    lag: int = 0
    """1 where the year that ends in February 2025 is called 2024."""
    quarters: tuple[tuple[int, int], ...] = ()
    """Months that are known to end its second or third quarter, each with that number."""

    def may_number(self, quarter: int, day: Day) -> bool:
        """Whether the three months to `day` can be that quarter, of the calendar's year or of its own."""
        month = day.month or 0
        # Thirteen weeks may end a few days into the next month.
        of_the_year = ((month - ((day.day or 28) < 8) - 1) % 12) // 3 + 1
        own = [(number + round((month - known) / 3) - 1) % 4 + 1 for known, number in self.quarters]
        return quarter in (of_the_year, *(own or (1, 4)))


class Period(NamedTuple):
    text: str
    years: frozenset[int] = frozenset()
    days: tuple[Day, ...] = ()
    """Those that name a month."""
    part: str = ""
    """Of a year: a name under `year_parts` in `lang/`."""

    @property
    def is_a_year(self) -> bool:
        """It says so, where a bare year or day may stand over a quarter's figures too."""
        return not self.part and bool(_WHOLE_YEAR.search(self.text))

    @property
    def end(self) -> tuple[int, int, int]:
        """To tell the later of two."""
        year = max(self.years, default=0)
        days = [(day.month or 0, day.day or 0) for day in self.days if day.year in (year, None)]
        return year, *max(days, default=(12, 31))

    def fit(self, other: "Period | None", calendar: Calendar | None = None) -> Fit:
        """Whether a figure for `other` is one for this period. A quarter's is none for its year."""
        if other is None:
            return "unsaid"
        calendar = calendar or Calendar()
        lag = 0 if self.days else 1 if _FROM_ITS_START.search(self.text) else calendar.lag
        ends_early = any(day.month in EARLY_MONTHS for day in other.days)
        years = {year - lag * ends_early for year in other.years}
        if self.years and years and self.years.isdisjoint(years):
            return "other"
        if self.days and other.days and not any(_same_day(a, b) for a in self.days for b in other.days):
            return "other"
        if other.part and not _same_part(self.part, other.part) and (self.part or not self.days):
            return "other"
        if self.part and other.is_a_year:
            return "other"
        is_numbered = self.part[1:].isdecimal() and other.part == "quarter" and other.days
        if is_numbered and not self.days and not calendar.may_number(int(self.part[1:]), other.days[-1]):
            return "other"
        is_said = (years or not self.years) and (other.part or other.days or not self.part)
        return "same" if is_said else "unsaid"


@lru_cache(maxsize=8192)
def period_in(text: str) -> Period | None:
    """All that `text` says of time, with `text` as its words. A range of days is named by its end."""
    words, length = _DASH_BEFORE_YEAR.sub(" ", plain(text)), ""
    dates = [value for value in read_values(words) if isinstance(value, Date)]
    for first, last in pairwise(dates.copy()):
        if _THROUGH.fullmatch(words[first.end : last.start]) and (months := _months_of_range(first, last)):
            dates.remove(first)
            words = words[: first.start] + " " * (first.end - first.start) + words[first.end :]
            length = _PART_BY_MONTHS.get(months, "")
    days = [day for date in dates for day in date.readings]
    years = {day.year for day in days if day.year and day.year > 1800}
    for match in _YEAR.finditer(words):
        if match["next"] and int(match["next"]) == (int(match["year"]) + 1) % 100:
            years |= {int(match["year"]) + 1}
        years |= {int(match["year"])}
    years |= {_full_year(match["year"]) for match in _FISCAL.finditer(words)}
    part = next((name for name, pattern in _PARTS.items() if pattern.search(words)), length)
    with_month = tuple(day for day in days if day.month)
    return Period(text, frozenset(years), with_month, part) if years or with_month or part else None


def period_spans(text: str) -> list[tuple[int, int]]:
    """Where `text` has a date, a financial year or a part of a year, in order. They may overlap."""
    words = plain(text)
    spans = [match.span() for pattern in (_FISCAL, *_PARTS.values()) for match in pattern.finditer(words)]
    for value in read_values(text):
        if isinstance(value, Date):
            from_its_start = _FROM_ITS_START.match(words, value.end - 1)
            spans.append((value.start, from_its_start.end() if from_its_start else value.end))
    return sorted(spans)


@lru_cache(maxsize=8192)
def without_period(text: str) -> str:
    """What is left of `text` when its dates, years, quarters and the words that frame them are blanked."""
    words = plain(text)
    for value in read_values(text):
        if isinstance(value, Date):
            words = words[: value.start] + " " * len(value.text) + words[value.end :]
    for pattern in (_FISCAL, *_PARTS.values(), FRAMING):
        words = pattern.sub(" ", words)
    return " ".join(_YEAR.sub(" ", words).split())


def _months_of_range(first: Date, last: Date) -> int | None:
    """None unless they open and close one period of up to a year. Two closing days are compared, and do not."""
    start, end = first.readings[0], last.readings[0]
    if not (start.month and end.month and end.year) or bool(start.day) != bool(end.day):
        return None
    months = (
        12 * (end.year - start.year) + end.month - start.month
        if start.year
        else (end.month - start.month) % 12
    )
    if not (start.day and end.day):
        return 12 if months == 11 else None
    is_closing = start.day == end.day or start.day == monthrange(start.year or end.year, start.month)[1]
    months += round((end.day - start.day) / 30)
    return months if 0 < months <= 12 and not is_closing else None


def _full_year(digits: str) -> int:
    year = int(digits)
    return year if year > 99 else year + (2000 if year < 70 else 1900)


def _same_day(one: Day, other: Day) -> bool:
    return one.month == other.month and (not one.day or not other.day or one.day == other.day)


def _same_part(one: str, other: str) -> bool:
    """`Three months ended` does not say which quarter."""
    return one == other or ("quarter" in (one, other) and one[:1] == other[:1] == "q")
