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
from citewatch.values.quantities import find_quantities

_PARTS = {
    name: lang.pattern(f"<whole year_parts.{name}>", re.IGNORECASE)
    for name in ("q1", "q2", "q3", "q4", "nine_months", "half", "to_date", "quarter")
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
_IS_FISCAL = lang.pattern(r"(?i:<whole periods.fiscal>)|(?<![A-Za-z])<periods.fiscal_short> ?'?\d\d")
QUARTERS_SO_FAR = {"half": 2, "nine_months": 3}
_PART_BY_MONTHS = {3: "quarter", 6: "half", 9: "nine_months"}
# A year that ends by March mostly lies in the one before.
EARLY_MONTHS = (1, 2, 3)

Fit = Literal["same", "unsaid", "other"]


class Calendar(NamedTuple):
    """How a document counts its years."""

    lag: int = 0
    """1 where the year that ends in February 2025 is called 2024."""
    year_end: int | None = None
    """The month that ends them."""
    reports_on: Literal["year", "part", ""] = ""
    """By its cover."""

    def year_of(self, day: Day) -> int:
        """The number of the financial year that `day` is in."""
        year, month = closing_month(day)
        return year + (month > (self.year_end or 12)) - self.lag

    def quarter_of(self, day: Day) -> int:
        return round((closing_month(day)[1] - (self.year_end or 12)) % 12 / 3) or 4


def closing_month(day: Day) -> tuple[int, int]:
    """With its year. A run of weeks may end a few days into the next month."""
    year, month = divmod(12 * (day.year or 0) + (day.month or 12) - 1 - ((day.day or 28) < 8), 12)
    return year, month + 1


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
        years = self._years_of(other, calendar)
        if self.years and years and self.years.isdisjoint(years):
            return "other"
        if self.days and other.days and not any(_same_day(a, b) for a in self.days for b in other.days):
            return "other"
        if other.part and not self._has_the_length_of(other, calendar) and (self.part or not self.days):
            return "other"
        if (self.part and other.is_a_year) or (not self.days and not self._may_end_as(other, calendar)):
            return "other"
        is_said = (years or not self.years) and (other.part or other.days or not self.part)
        return "same" if is_said else "unsaid"

    def _years_of(self, other: "Period", calendar: Calendar) -> frozenset[int]:
        """Counted as this period counts them."""
        days = [day for day in other.days if day.year]
        if self.days or not days:
            return other.years
        if _FROM_ITS_START.search(self.text):
            calendar = Calendar(lag=1, year_end=EARLY_MONTHS[-1])
        elif not calendar.year_end or not (
            _IS_FISCAL.search(self.text) or closing_month(days[-1])[1] == calendar.year_end
        ):
            return other.years
        return other.years.difference(day.year for day in days).union(map(calendar.year_of, days))

    def _has_the_length_of(self, other: "Period", calendar: Calendar) -> bool:
        """`Three months ended` does not say which quarter, and `year to date` not how many."""
        parts = {self.part, other.part}
        if len(parts) == 1 or "" in parts:
            return len(parts) == 1
        if "to_date" in parts:
            is_first = any(calendar.quarter_of(day) == 1 for day in (*self.days, *other.days))
            return is_first or not parts.isdisjoint(QUARTERS_SO_FAR)
        return "quarter" in parts and all(part[0] == "q" for part in parts)

    def _may_end_as(self, other: "Period", calendar: Calendar) -> bool:
        """By the quarter that `other`'s day ends, in the document's own year or else in the calendar's."""
        quarter = calendar.quarter_of(other.days[-1]) if other.days else 4
        if not self.part:
            is_a_year = quarter == 4 and (other.is_a_year or not (self.is_a_year and other.days))
            return is_a_year or calendar.reports_on != "part" or not self.years
        if self.part in QUARTERS_SO_FAR and other.days and not other.part and calendar.year_end:
            return quarter == QUARTERS_SO_FAR[self.part]
        if calendar.reports_on == "year" and quarter == 4 and not other.part:
            return False
        if not (self.part[1:].isdecimal() and other.days and other.part in ("", "quarter")):
            return True
        own = [quarter] if calendar.year_end else [1, 4]
        usual = (
            []
            if calendar.year_end and _IS_FISCAL.search(self.text)
            else [Calendar().quarter_of(other.days[-1])]
        )
        return int(self.part[1:]) in own + usual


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
    part = next((name for name, _ in _parts_in(words)), length)
    with_month = tuple(day for day in days if day.month)
    return Period(text, frozenset(years), with_month, part) if years or with_month or part else None


def period_spans(text: str) -> list[tuple[int, int]]:
    """Where `text` has a date, a financial year or a part of a year, in order. They may overlap."""
    words = plain(text)
    spans = [*(match.span() for match in _FISCAL.finditer(words)), *(span for _, span in _parts_in(words))]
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
    for _, (start, end) in _parts_in(words):
        words = words[:start] + " " * (end - start) + words[end:]
    for pattern in (_FISCAL, FRAMING):
        words = pattern.sub(" ", words)
    return " ".join(_YEAR.sub(" ", words).split())


def year_ranges(text: str) -> set[frozenset[int]]:
    """The two ends of each, as in `2020 – 2024`."""
    words = plain(text)
    return {
        frozenset({int(first["year"]), int(last["year"])})
        for first, last in pairwise(_YEAR.finditer(words))
        if _THROUGH.fullmatch(words, first.end(), last.start())
    }


def _parts_in(words: str) -> list[tuple[str, tuple[int, int]]]:
    """Each with its name and place. `Three to six months` and `up to three months` are ages, and none."""
    found = [(name, match.span()) for name, pattern in _PARTS.items() for match in pattern.finditer(words)]
    lengths = [each for each in find_quantities(words) if each.kind == "duration"] if found else []
    ages = [each for each in lengths if each.hedge in ("over", "under")]
    ages += [high for low, high in pairwise(lengths) if _THROUGH.fullmatch(words, low.end, high.start)]
    spans = {(each.start, each.end) for each in ages if not FRAMING.match(words, each.end + 1)}
    return [(name, span) for name, span in found if span not in spans]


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
