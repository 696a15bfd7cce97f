"""Read a date that a page states, only where it has one meaning."""

import re
from datetime import date

from citewatch import lang

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_NAME = rf"\b(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_FORMS = [
    lang.pattern(form, re.IGNORECASE)
    for form in (
        r"(?<!\d)(?P<year>\d{4}) ?(?:[-/.]|<dates.after_year>) ?(?P<month>\d\d?)"
        r" ?(?:[-/.]|<dates.after_month>) ?(?P<day>\d\d?)(?!\d)",
        r"^(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)(?!\d)",
        rf"{_NAME} {_DAY},? (?P<year>\d{{4}})",
        rf"\b{_DAY} {_NAME},? (?P<year>\d{{4}})",
    )
]
# Publishing systems write the year 1 or the first day of 1970 for "no date".
_PLACEHOLDERS = ("0001-01-01", "1970-01-01")


def iso_date(stated: str) -> str | None:
    match = next(filter(None, (form.search(stated[:200].strip()) for form in _FORMS)), None)
    if not match:
        return None
    month = int(match["month"]) if match["month"].isdigit() else _MONTHS.index(match["month"].casefold()) + 1
    try:
        day = date(int(match["year"]), month, int(match["day"])).isoformat()
    except ValueError:
        return None
    return None if day in _PLACEHOLDERS else day
