"""What limits a sentence: the version, market or date that it is said to hold for."""

import re
from collections import defaultdict
from typing import Literal, NamedTuple

from citewatch import lang
from citewatch.text.facts import Value, Version, agree, read_values
from citewatch.text.markets import find_markets, market_at
from citewatch.text.patterns import Pattern
from citewatch.text.terms import content_terms
from citewatch.values.dates import Date
from citewatch.values.numerals import plain
from citewatch.values.quantities import Quantity


def _before(words: str) -> Pattern:
    return lang.pattern(rf"(?:{words})$", re.IGNORECASE)


_VERSION_BEFORE = _before(
    r"\b<scope.version_before> (?:<scope.version_article> )?(?:(?-i:[a-z]{0,3}[A-Z])[\w+#.]* ){0,3}"
)
_VERSION_AFTER = lang.pattern(r"<spaced scope.version_after>\b|\+| ?<unspaced scope.version_after>")
_DATE_BEFORE = _before(r"\b<spaced scope.date_before> (?:the end of )?|<unspaced scope.date_before> ?")
# These also say when something happened, so they limit a sentence only if it gives some other figure.
_WEAK_DATE_BEFORE = _before(r"\b<scope.weak_date_before> ")
_DATE_AFTER = lang.pattern("<scope.date_after>")
_WEAK_DATE_AFTER = lang.pattern(r" <spaced scope.weak_date_after>\b|<unspaced scope.weak_date_after>")
_MARKET_BEFORE = _before(
    r"\b<spaced scope.market_before> (?:<scope.market_article> )?|<unspaced scope.market_before>"
)
_MARKET_AFTER = lang.pattern(r" <spaced scope.market_after>\b|<unspaced scope.market_after>")
# `born in France` says where, and limits nothing.
_PLACE_BEFORE = Pattern(
    r"\b(?:born|died|located|situated|based|founded|built|made|held|filmed|set|lives?|lived|lies|is|are|was"
    r"|city|town|village|river) $|\b(?:[a-z]{3,}est|most \w+|first|only)(?: \w+){0,2} $"
)
# Nor does `Opened in 1998, the bridge is 1,200 m long` hold for 1998 alone.
_ORIGIN_BEFORE = _before(r"\b<scope.origin_before>(?: \w+){0,2}:? ")
_ORIGIN_AFTER = lang.pattern("<scope.origin_after>")
_UP_TO = lang.pattern(" ?[-–—~〜] ?| <spaced scope.up_to> |<unspaced scope.up_to>")
_RANGE_END = lang.pattern("<scope.range_end>")
_NEXT_IN_LIST = lang.pattern("(?:,? <scope.and> |, )(?:the )?")
_EVERYWHERE = lang.pattern("<whole scope.everywhere>", re.IGNORECASE)
_PARTS_OF_A_TEXT = frozenset(lang.words("scope.parts_of_a_text"))
_REACH = 60
_NEIGHBOURS = 4


class Limit(NamedTuple):
    kind: Literal["version", "market", "date"]
    text: str
    """In the sentence's own words: `since Python 3.11`, `in Japan`, `2020年時点`."""
    start: int
    end: int
    value: Value | str
    """The version or date, or the market's code."""


def limits(sentence: str) -> list[Limit]:
    text, values = plain(sentence), read_values(sentence)
    has_figure = any(not isinstance(value, Date | Version) for value in values)
    found = []
    for value in values:
        if isinstance(value, Version) and value.product.lower() not in _PARTS_OF_A_TEXT:
            start = text.rfind(value.product, 0, value.start)
            if span := _marked(text, start, value.end, _VERSION_BEFORE, _VERSION_AFTER):
                found.append(Limit("version", sentence[slice(*span)], *span, value))
        elif isinstance(value, Date):
            span = _marked(text, value.start, value.end, _DATE_BEFORE, _DATE_AFTER)
            if not span and has_figure and not _dates_an_origin(text, value):
                span = _marked(text, value.start, value.end, _WEAK_DATE_BEFORE, _WEAK_DATE_AFTER)
            if span and not (found and span[0] < found[-1].end):
                span = span[0], max(span[1], _end_of_range(text, value, values))
                found.append(Limit("date", sentence[slice(*span)], *span, value))
    for market in find_markets(text):
        span = _marked(text, market.start, market.end, _MARKET_BEFORE, _MARKET_AFTER)
        if span and not _PLACE_BEFORE.before(text, span[0], _REACH):
            span = span[0], _end_of_list(text, span[1])
            found.append(Limit("market", sentence[slice(*span)], *span, market.code))
    return sorted(found, key=lambda limit: limit.start)


def scope_of(sentence: str) -> str | None:
    return "; ".join(stated_limits(sentence)) or None


def stated_limits(sentence: str, claim: str | None = None) -> list[str]:
    """The limits of `sentence` in its own words, for the `scope` of a claim that is its copy or says `claim`."""
    found = [limit for limit in limits(sentence) if claim is None or _bears_on(limit, sentence, claim)]
    # Beside a figure for the whole world, a market limits only its own.
    if _EVERYWHERE.search(sentence) and sum(isinstance(each, Quantity) for each in read_values(sentence)) > 1:
        found = [limit for limit in found if limit.kind != "market"]
    return list(dict.fromkeys(limit.text for limit in found))


def _bears_on(limit: Limit, sentence: str, claim: str) -> bool:
    """Not if the claim has its own of that kind, or leaves out the end of a long sentence that the limit is in."""
    if own := _coordinates(claim).get(limit.kind):
        return len(own) == 1 and _same(own[0], limit.value)
    before = set(content_terms(sentence[max(0, limit.start - _REACH) : limit.start])[-_NEIGHBOURS:])
    return limit.start < _REACH or 2 * len(before.intersection(content_terms(claim))) >= len(before)


def differ_in_scope(one: str, other: str) -> bool:
    """Whether both texts name versions of a product, markets or dates, and have none of those in common."""
    mine, theirs = _coordinates(one), _coordinates(other)
    return any(
        not any(_same(a, b) for a in mine[axis] for b in theirs[axis]) for axis in mine.keys() & theirs.keys()
    )


def _coordinates(text: str) -> dict[str, list[Value | str]]:
    found: dict[str, list[Value | str]] = defaultdict(list)
    for market in find_markets(plain(text)):
        found["market"].append(market.code)
    for value in read_values(text):
        if isinstance(value, Version):
            found["version"].append(value)
        elif isinstance(value, Date) and not _dates_an_origin(text, value):
            found["date"].append(value)
        elif isinstance(value, Quantity) and value.ordinal:
            found[f"ordinal {value.noun}"].append(value)
    return found


def _same(one: Value | str, other: Value | str) -> bool:
    return one == other if isinstance(one, str) or isinstance(other, str) else agree(one, other)


def _dates_an_origin(text: str, date: Date) -> bool:
    before = _ORIGIN_BEFORE.before(text, date.start, _REACH)
    return bool(before or _ORIGIN_AFTER.match(text, date.end))


def _end_of_range(text: str, first: Date, values: tuple[Value, ...]) -> int:
    """Where `from 1990 to 1993` ends, given its first date."""
    for last in values:
        if isinstance(last, Date) and _UP_TO.fullmatch(text, first.end, last.start):
            closing = _RANGE_END.match(text, last.end)
            return closing.end() if closing else last.end
    return first.end


def _end_of_list(text: str, end: int) -> int:
    """Where `in the US, Canada and Mexico` ends, given where its first market does."""
    at = end
    while (joint := _NEXT_IN_LIST.match(text, at)) and (market := market_at(text, joint.end())):
        at = market.end
        # After a bare comma, a country may be the subject: `In Europe, France leads`.
        end = end if joint[0] in (", ", ", the ") else at
    return end


def _marked(text: str, start: int, end: int, before: Pattern, after: Pattern) -> tuple[int, int] | None:
    """The span with the words on either side that make it a limit, if there are any."""
    left, right = before.before(text, start, _REACH), after.match(text, end)
    return (left.start() if left else start, right.end() if right else end) if left or right else None
