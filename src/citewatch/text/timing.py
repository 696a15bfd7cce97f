"""Which time a question is about, and how old a quote is on that day."""

from datetime import date, timedelta
from typing import NamedTuple

from citewatch import lang
from citewatch.models.base import now
from citewatch.models.document import Document
from citewatch.text.facts import Value
from citewatch.text.names import capitalised_runs
from citewatch.text.question_form import Shape
from citewatch.text.terms import fold
from citewatch.values.dates import Date

FRESH_DAYS = 21
_LATEST = lang.pattern("<whole timing.latest>")
# How many days old a page may be, by the question's words. The first that matches holds.
_WINDOWS = [
    (FRESH_DAYS, lang.pattern("<whole timing.these_days>")),
    (92, lang.pattern("<whole timing.these_months>")),
    (366, lang.pattern("<whole timing.this_year>")),
]
_ON_A_WEEKDAY = lang.pattern(r"(?<!every )(?<!each )\b<spaced timing.weekdays>\b|<unspaced timing.weekdays>")
_HAPPENED = lang.pattern("<whole timing.happened>")
_OF_ITS_DAY = lang.pattern(r"\b<spaced timing.weekdays>\b|<whole timing.of_its_day>")


class Timing(NamedTuple):
    as_of: date
    window: int | None
    """For a question about now: the age in days from which a page no longer answers it."""
    is_event: bool
    """It asks about something that happened, and gives no earlier year, so the newest report may be meant."""
    wants_latest: bool

    def age(self, document: Document, values: tuple[Value, ...] = ()) -> int | None:
        """In days, by the latest day that the page or a quote's `values` give. None if the page gives none."""
        published = _day(document.published_at)
        if published is None:
            return None
        # An edit keeps a page about how things are up to date, but does not make an old report new.
        modified = _day(document.modified_at) if (self.window or 0) > FRESH_DAYS else None
        later = [day for day in (modified, *days_in(values)) if day and day <= self.as_of]
        return max(0, (self.as_of - max([published, *later])).days)

    def is_too_old(self, age: int | None) -> bool:
        return self.window is not None and age is not None and age > self.window


def timing_of(
    question: str, as_of: date, shape: Shape, kinds: frozenset[str], given: tuple[Value, ...]
) -> Timing:
    """`How do I get the current time?` asks for a method, and is timeless whatever its words."""
    years = [day.year for value in given if isinstance(value, Date) for day in value.readings if day.year]
    if shape in ("steps", "explanation") or (years and max(years) < as_of.year - 1):
        return Timing(as_of, None, False, False)
    # `When did it open?` is answered as well by the report of that day as by any later one.
    is_event = bool(_HAPPENED.search(fold(question))) and "date" not in kinds
    folded = fold(_without_names(question))
    window = next((days for days, pattern in _WINDOWS if pattern.search(folded)), None)
    # `Is it open on Monday?` is about every Monday.
    if is_event and not years and _ON_A_WEEKDAY.search(folded):
        window = FRESH_DAYS
    return Timing(as_of, window, is_event, bool(_LATEST.search(folded)))


def _without_names(question: str) -> str:
    """A name's words tell no time: `Apocalypse Now`, `Bloody Sunday`. A weekday has a capital of its own."""
    for start, end in capitalised_runs(question):
        if not _ON_A_WEEKDAY.fullmatch(question[start:end].lower()):
            question = question[:start] + "_" * (end - start) + question[end:]
    return question


def speaks_of_its_day(text: str, document: Document) -> bool:
    """Whether `text` reports something of the time at which its page was published."""
    year = (document.published_at or "")[:4]
    return bool(year) and (year in text or bool(_OF_ITS_DAY.search(fold(text))))


def is_from_the_future(document: Document, as_of: date) -> bool:
    """Only seen from a past day, and with a day's grace for time zones."""
    published = _day(document.published_at)
    return as_of < today() and published is not None and published > as_of + timedelta(days=1)


def today() -> date:
    return now().astimezone().date()


def days_in(values: tuple[Value, ...]) -> list[date]:
    """The dates that name at least a year and a month."""
    readings = (value.readings[0] for value in values if isinstance(value, Date))
    days = (
        _day(f"{each.year:04}-{each.month:02}-{each.day or 1:02}")
        for each in readings
        if each.year and each.month
    )
    return [day for day in days if day]


def _day(text: str | None) -> date | None:
    """A year or a month alone stands for its first day."""
    try:
        return date.fromisoformat(f"{text}-01-01"[:10]) if text else None
    except ValueError:
        return None
