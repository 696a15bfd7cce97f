"""An answer that is one figure: where it stands in its quote, and what is shown beside it."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from citewatch.models.answer import Claim, FigureValue, PartAnswer
from citewatch.models.table import Cell
from citewatch.report.escape import clip
from citewatch.text.marks import around_mark

VALUE_HEADERS = ("value", "unit", "period")
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
MINUS = re.compile(r"[-−()△▲]")
_LONGEST_PERIOD = 60


class Place(NamedTuple):
    """A row may have one figure twice, so the words before it tell which is meant."""

    before: str
    figure: str


Mark = str | Place


def marks_of(answer: PartAnswer | Cell, claims: Sequence[Claim], texts: Sequence[str]) -> list[Mark]:
    """What to mark in an answer's quotes, best first. `claims` are its own, and `texts` its short answers."""
    if not (answer.span and claims):
        return list(texts)
    (start, end), cited = answer.span, claims[0].citations[0]
    # Another page's row has the same digits, without the scale that the answer adds.
    marks: list[Mark] = [*texts, *(number for text in texts for number in NUMBER.findall(text))]
    if cited.start <= start < end <= cited.end:
        start, end = start - cited.start, end - cited.start
        marks.insert(0, Place(cited.quote[:start], cited.quote[start:end]))
    return marks


def around_answer(text: str, marks: Iterable[Mark]) -> tuple[str, str, str]:
    """What comes before the first of `marks` that `text` holds, that mark, and what comes after."""
    marks = list(marks)
    for place in (mark for mark in marks if isinstance(mark, Place)):
        if (start := text.find(place.before + place.figure)) >= 0:
            start += len(place.before)
            return text[:start], place.figure, text[start + len(place.figure) :]
    return around_mark(text, (mark for mark in marks if isinstance(mark, str)))


def period_beside(answer: PartAnswer | Cell) -> str:
    """Empty if it has none, or if its question or its text has the same words."""
    period = answer.value.period if answer.value else None
    is_news = period and period.lower() not in f"{answer.question}\n{answer.text}".lower()
    return clip(period, _LONGEST_PERIOD) if is_news else ""


def value_cells(value: FigureValue | None) -> list[str | float | None]:
    """Under `VALUE_HEADERS`."""
    if value is None:
        return [None] * len(VALUE_HEADERS)
    return [int(value.number) if value.number.is_integer() else value.number, value.unit, value.period]
