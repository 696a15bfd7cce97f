"""When a document's financial year ends, and what it is called."""

import re
from collections import Counter

from citewatch import lang
from citewatch.models.document import Document
from citewatch.values.periods import EARLY_MONTHS, QUARTERS_SO_FAR, Calendar, Period, closing_month, period_in

_FISCAL_YEAR = lang.pattern(r"<periods.fiscal> ((?:19|20)\d\d)", re.IGNORECASE)


def calendar_of(document: Document) -> Calendar:
    """By its cover, or else by the days that head its columns."""
    cover, columns = period_in(document.period or ""), Counter[Period]()
    for headers, count in Counter(cell.headers for cell in document.cells).items():
        if (period := period_in(" ".join(headers))) and len(period.years) == 1 and period.days:
            columns[period] += count
    calendar = Calendar(reports_on="part" if cover and cover.part else "year" if cover else "")
    if cover and cover.days and not cover.part:
        year, month = closing_month(cover.days[-1])
        year_end: int | None = month
    elif columns:
        year, month = _latest_usual_month(columns)
        year_end = _year_end(columns, month, is_interim=calendar.reports_on == "part")
    else:
        return calendar
    if not year_end:
        return calendar
    year += month > year_end
    named = Counter(int(match[1]) for match in _FISCAL_YEAR.finditer(document.text))
    lags = year_end in EARLY_MONTHS and named[year - 1] > 2 * named[year]
    return calendar._replace(lag=int(lags), year_end=year_end)


def _latest_usual_month(columns: Counter[Period]) -> tuple[int, int]:
    months = Counter(closing_month(period.days[-1]) for period in columns.elements())
    return max(month for month, count in months.items() if 2 * count >= max(months.values()))


def _year_end(columns: Counter[Period], latest: int, *, is_interim: bool) -> int | None:
    """Six months that end in July began after January."""
    months = {period: closing_month(period.days[-1])[1] for period in columns}
    ends = Counter(
        _earlier(months[period], QUARTERS_SO_FAR.get(period.part, 0))
        for period in columns.elements()
        if period.is_a_year or period.part in QUARTERS_SO_FAR
    )
    if ends:
        return ends.most_common(1)[0][0]
    if is_interim:
        # A first quarter's report sets its balance sheet beside that of the last year's end.
        return _earlier(latest, 1) if _earlier(latest, 1) in months.values() else None
    return latest if all(month == latest and not period.part for period, month in months.items()) else None


def _earlier(month: int, quarters: int) -> int:
    return (month - 3 * quarters - 1) % 12 + 1
