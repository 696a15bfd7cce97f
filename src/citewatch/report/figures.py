"""Where a short answer stands in its quote, and what is shown beside one that is a figure."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from citewatch.models.answer import Claim, FigureValue, PartAnswer
from citewatch.models.changes import StandingAnswer
from citewatch.models.table import Cell
from citewatch.report.escape import clip
from citewatch.text.marks import around_mark

VALUE_HEADERS = ("value", "unit", "period")
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
MINUS = re.compile(r"[-−()△▲]")
_LONGEST_PERIOD = 60


class Place(NamedTuple):
    """A quote may have its answer's words twice, so those around them tell which is meant."""

    before: str
    words: str
    after: str

    @classmethod
    def of(cls, quote: str, start: int, end: int) -> "Place":
        return cls(quote[:start], quote[start:end], quote[end:])

    def within(self, text: str) -> tuple[int, int] | None:
        """None unless `text` is the same quote or a part of it, however it is spaced, clipped or set in marks."""
        before, words, after = ("".join(piece.split()) for piece in self)
        first, last = len(text) - len(text.lstrip("“")), len(text.rstrip("”…"))
        offsets = [at for at in range(first, last) if not text[at].isspace()]
        skipped = (before + words + after).find("".join(text[at] for at in offsets))
        start = len(before) - skipped
        if skipped < 0 or not 0 <= start < start + len(words) <= len(offsets):
            return None
        return offsets[start], offsets[start + len(words) - 1] + 1


Mark = str | Place


def marks_of(answer: PartAnswer | Cell, claims: Sequence[Claim], texts: Sequence[str]) -> list[Mark]:
    """What to mark in an answer's quotes, best first. `claims` are its own, and `texts` its short answers."""
    if not (answer.span and claims):
        return list(texts)
    (start, end), cited = answer.span, claims[0].citations[0]
    places = []
    if cited.start <= start < end <= cited.end:
        places.append(Place.of(cited.quote, start - cited.start, end - cited.start))
        if places[0].words == answer.text:
            return [*places, *texts]
    # Another page's row has the same digits, without the scale that the answer adds.
    return [*places, *texts, *(number for text in texts for number in NUMBER.findall(text))]


def standing_marks(answer: StandingAnswer) -> list[Mark]:
    """What to mark in the quote that a watch holds."""
    if not answer.text:
        return []
    quote, lead = answer.claim.quote, answer.lead
    if lead is None or not quote.startswith(lead + answer.text):
        return [answer.text]
    return [Place.of(quote, len(lead), len(lead + answer.text)), answer.text]


def around_answer(text: str, marks: Iterable[Mark]) -> tuple[str, str, str]:
    """What comes before the first of `marks` that `text` holds, that mark, and what comes after."""
    marks = list(marks)
    for place in (mark for mark in marks if isinstance(mark, Place)):
        if span := place.within(text):
            return text[: span[0]], text[slice(*span)], text[span[1] :]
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
