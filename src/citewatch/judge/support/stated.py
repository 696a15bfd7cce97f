"""The figures of a sentence, each with its own words and the period that the sentence gives it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from citewatch import lang
from citewatch.text.clauses import clause_spans
from citewatch.text.facts import read_values
from citewatch.values.numerals import plain
from citewatch.values.periods import FRAMING, Period, period_in, period_spans
from citewatch.values.quantities import Quantity

_COMPARED = lang.pattern("<whole stating.compared>", re.IGNORECASE)
_WHOLE_YEAR = lang.pattern("<whole stating.whole_year>", re.IGNORECASE)
# What may stand between `the fourth quarter` and `2024`.
_JOINT = lang.pattern(r"(?:[ ,]|<whole stating.joints>)*", re.IGNORECASE)
_LISTED = lang.pattern(r",? ?(?:<clauses.joining_parts>)? ?")


class StatedFigure(NamedTuple):
    quantity: Quantity
    clause: str
    """The stretch of the sentence that speaks of it."""
    lead: str
    """The part of that before it."""
    periods: tuple[Period, ...]
    """Several where the sentence leaves open which one is meant."""
    is_for_a_year: bool
    """Its clause says so in words, which a day alone does not."""


class _Mention(NamedTuple):
    start: int
    end: int
    period: Period


@lru_cache(maxsize=2048)
def stated_figures(text: str) -> tuple[StatedFigure, ...]:
    mentions = _mentions(text)
    quantities = [
        value
        for value in read_values(text)
        if isinstance(value, Quantity)
        and not any(each.start < value.end and value.start < each.end for each in mentions)
    ]
    clauses = _clauses(text, quantities, mentions)
    return tuple(
        StatedFigure(
            quantity,
            text[start:end],
            text[start : quantity.start],
            _periods(text, quantity, (start, end), quantities, mentions),
            bool(_WHOLE_YEAR.search(text)) and not any(each.period.part for each in mentions),
        )
        for quantity, (start, end) in zip(quantities, clauses, strict=True)
    )


def _mentions(text: str) -> list[_Mention]:
    """`The fourth quarter of 2024` is one, and `2024 and 2023` are two."""
    words, found = plain(text), list[_Mention]()
    for start, end in period_spans(text):
        period, last = period_in(text[start:end]), found[-1] if found else None
        if not period:
            continue
        gap = words[last.end : start] if last else ""
        completes = last and not (last.period.years and period.years)
        if last and (start < last.end or (completes and _JOINT.fullmatch(FRAMING.sub("", gap)))):
            start, end = found.pop().start, max(end, last.end)
            period = period_in(text[start:end]) or period
        elif last and last.period.part and not period.part and _LISTED.fullmatch(gap):
            period = period._replace(part=last.period.part)
        found.append(_Mention(start, end, period))
    return found


def _clauses(
    text: str, quantities: Sequence[Quantity], mentions: Sequence[_Mention]
) -> list[tuple[int, int]]:
    """Two figures part at the first break between them, so that a list of words stays with the second."""
    masked = list(text)
    for start, end in [
        *((each.start, each.end) for each in read_values(text)),
        *(each[:2] for each in mentions),
    ]:
        masked[start:end] = "_" * (end - start)
    rest = "".join(masked)
    breaks = sorted([*(end for _, end in clause_spans(rest)), *(m.start() for m in _COMPARED.finditer(rest))])
    cuts = [
        next((at for at in breaks if one.end <= at <= other.start), other.start)
        for one, other in pairwise(quantities)
    ]
    return list(zip([0, *cuts], [*cuts, len(text)], strict=True))[: len(quantities)]


def _periods(
    text: str,
    quantity: Quantity,
    clause: tuple[int, int],
    quantities: Sequence[Quantity],
    mentions: Sequence[_Mention],
) -> tuple[Period, ...]:
    alike = [each for each in quantities if each.kind == quantity.kind]
    own = [each for each in mentions if clause[0] <= each.start < clause[1]]
    # One list of years may serve several lists of figures.
    are_listed = all(_is_listed(text, each, mentions) for each in mentions)
    if len(mentions) > 1 and (len(alike) == len(mentions) or (are_listed and not len(alike) % len(mentions))):
        return (mentions[alike.index(quantity) % len(mentions)].period,)
    if len(own) == 1 and not _is_listed(text, own[0], mentions):
        return (own[0].period,)
    if len(mentions) > 1:
        return tuple(each.period for each in mentions)
    is_compared = quantity is not alike[0] and _COMPARED.search(text, clause[0], quantity.start)
    # In `$5 million, compared to $4 million in 2023`, the year is the second one's.
    later = (each for each in alike for mention in mentions if quantity.end <= each.start < mention.start)
    is_the_others = any(_COMPARED.search(text, quantity.end, each.start) for each in later)
    return () if is_compared or is_the_others else tuple(each.period for each in mentions)


def _is_listed(text: str, mention: _Mention, mentions: Sequence[_Mention]) -> bool:
    pairs = pairwise(mentions)
    return any(mention in pair and _LISTED.fullmatch(text, pair[0].end, pair[1].start) for pair in pairs)
