"""Whether a sentence is about the version, year or numbered thing that a question fixes."""

import re
from datetime import timedelta
from typing import Literal

from citewatch import lang
from citewatch.judge.sections import PAGE_TOP
from citewatch.models.base import now
from citewatch.tasks.answer.quotes import Quote
from citewatch.text.facts import Value, read_values
from citewatch.text.numbered import numbered
from citewatch.text.questions import Question
from citewatch.text.statements import ParsedStatement
from citewatch.text.terms import terms
from citewatch.values.dates import Date
from citewatch.values.numerals import plain

Time = Literal["same", "unsaid", "other"]

# A narrative gives its year once, and goes on for some paragraphs.
_YEAR_HOLDS = 1000
_YEARS = lang.pattern(r"(?<!\d)(\d{4})<dates.after_year>?(?: ?[-–—~〜/] ?|<years.up_to>)(\d{4}|\d\d)(?!\d)")
_PAST = lang.pattern("<whole tense.formerly>", re.IGNORECASE)
_WAS = lang.pattern("<whole tense.past>")
_IS = lang.pattern("<whole tense.present>", re.IGNORECASE)
_ASKS_OF_THE_PRESENT = lang.pattern("<whole tense.asks_of_present>", re.IGNORECASE)
_ASKS_OF_THE_PAST = lang.pattern("<whole tense.asks_of_past>", re.IGNORECASE)


def time_of(statement: ParsedStatement, quote: Quote) -> Time:
    """Only a date or number of its own proves a sentence to be of another. Without one, it merely may be."""
    is_amiss = _has_another_number(statement, quote) or _is_of_another_time(statement, quote)
    if _has_version(statement, quote) and not is_amiss:
        return "same"
    near, asked = f"{quote.title_and_heading}\n{quote.text}", statement.asked
    kinds = {value.kind for value in asked.given} & {value.kind for value in read_values(near)}
    return "other" if kinds or numbered(asked.text).keys() & numbered(near).keys() else "unsaid"


def outdated(statement: ParsedStatement) -> float:
    """For a question about the present: 1 if the sentence says how it once was, a third if its tense does."""
    question, text = statement.asked.text, statement.text
    if (
        not _ASKS_OF_THE_PRESENT.search(question)
        or _dates(statement.asked.given)
        or "date" in statement.asked.kinds
    ):
        return 0.0
    if any(pattern.search(question) for pattern in (_WAS, _PAST, _ASKS_OF_THE_PAST)) or _IS.search(text):
        return 0.0
    return 1.0 if _PAST.search(text) else bool(_WAS.search(text)) / 3


def asks_of_the_past(question: Question) -> bool:
    is_dated = question.timing.as_of < now().date() - timedelta(days=1)
    return is_dated or any(pattern.search(question.text) for pattern in (_WAS, _PAST, _ASKS_OF_THE_PAST))


def _has_version(statement: ParsedStatement, quote: Quote) -> bool:
    versions = [value for value in statement.asked.given if value.kind == "version"]
    if not versions or statement.asked.language == "german":
        return True
    around = f"{statement.title_and_heading}\n{quote.text}"
    # A sentence with versions of its own is about those; one without takes its passage's.
    if not any(value.kind == "version" for value in statement.values):
        around += f"\n{quote.passage.text}"
    written = [f"{term.removeprefix('v')}." for term in terms(around)]
    wanted = [f"{terms(version.text)[-1].removeprefix('v')}." for version in versions]
    spelt_out = any(
        numbers & numbered(around).get(series, set())
        for series, numbers in numbered(statement.asked.text).items()
    )
    return spelt_out or any(term.startswith(number) for number in wanted for term in written)


def _has_another_number(statement: ParsedStatement, quote: Quote) -> bool:
    """The nearest text that numbers the series decides. A row may give the number bare."""
    document = quote.source.document
    for series, wanted in numbered(statement.asked.text).items():
        headings = reversed(document.span_at(quote.passage.start).labels)
        texts = (quote.text, *headings, document.title or "", statement.previous, quote.passage.text)
        given = next(filter(None, (numbered(text).get(series) for text in texts)), None)
        is_bare = numbered(f"{series.title()} {quote.text}").get(series, set()) & wanted
        if given and wanted.isdisjoint(given) and not is_bare:
            return True
    return False


def _is_of_another_time(statement: ParsedStatement, quote: Quote) -> bool:
    """Last year's figure or winner does not answer for this year. It does answer whether it was then."""
    asked, source = statement.asked, quote.source
    wanted = _dates(asked.given)
    if (
        not wanted
        or asked.form == "yes_no"
        or _has_one_of(wanted, f"{statement.title_and_heading}\n{quote.sentence}")
    ):
        return False
    is_dated = _dates(statement.values + read_values(statement.title_and_heading))
    if is_dated and asked.wants_figure and "date" not in asked.kinds:
        return True
    text = source.document.text
    near = f"{text[:PAGE_TOP]}\n{text[max(0, quote.passage.start - _YEAR_HOLDS) : quote.passage.end]}"
    if not any(each.year for date in wanted for each in date.readings) or _has_one_of(wanted, near):
        return False
    # An undated sentence speaks of the year in which it was written or read.
    own_years = f"{(source.document.published_at or '')[:4]}, {source.retrieval.retrieved_at.year}"
    return bool(is_dated) or not _has_one_of(wanted, own_years)


def _has_one_of(wanted: list[Date], text: str) -> bool:
    """Whether `text` has one of these dates, or a span of years with one in it."""
    if any(one.fits(other) for one in wanted for other in _dates(read_values(text)) if _tells_of(one, other)):
        return True
    spans = [(int(span[1]), int(span[1][: -len(span[2])] + span[2])) for span in _YEARS.finditer(plain(text))]
    years = [each.year for date in wanted for each in date.readings if each.year]
    return any(first <= year <= last for first, last in spans for year in years)


def _tells_of(one: Date, other: Date) -> bool:
    """`in May` fits any year, and so says nothing about one."""
    return bool(other.readings[0].year or not one.readings[0].year or one.readings[0].month)


def _dates(values: tuple[Value, ...]) -> list[Date]:
    return [value for value in values if isinstance(value, Date)]
