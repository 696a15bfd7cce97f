"""How far each quote has the words and the kind of value that a question asks for."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from citewatch import lang
from citewatch.tasks.answer.quotes import Quote
from citewatch.tasks.answer.time_and_version import Time, time_of
from citewatch.tasks.rank.bm25 import idf
from citewatch.text.concepts import FAMILY
from citewatch.text.facts import Value
from citewatch.text.languages import is_english, language_of
from citewatch.text.questions import PEOPLE, Question
from citewatch.text.statements import ParsedStatement
from citewatch.text.terms import fold, is_unspaced
from citewatch.values.quantities import Quantity
from citewatch.values.units import currencies, unit_named

# On a site of a few short pages, rarity says little, so every term has this much weight at least.
_LEAST_WEIGHT = 0.7
_WHAT_IS = lang.patterns("answers.asks_for_definition", re.IGNORECASE)
_HOW_MANY = re.compile(
    r"\bhow many (.+?)(?: (?:is|are|was|were|do|does|did|can|will|has|have|in|for)\b|$)", re.IGNORECASE
)
_IS_A = lang.pattern(
    r"(?: ?[(（].{0,200}?[)）])?(?:,? <spaced answers.defining>\b|<unspaced answers.defining>)", re.IGNORECASE
)
_ON_WHAT_CONDITION = re.compile(
    r"when (?:(?:do|does|is|are) (?:i|you|we|an?)|should|can|must|to)\b", re.IGNORECASE
)
_PROMPTS = " ".join(lang.words("answers.prompts"))
# A row's `Date` is when its subject took place, in whichever verb that is asked.
_DATE_HEADERS = lang.words("tables.date_headers")
_TAKES_PLACE = " " + " ".join(lang.words("answers.takes_place"))


class WordFeatures(NamedTuple):
    """Each share is from 0 to 1, and rare terms weigh more in it."""

    quote: Quote
    statement: ParsedStatement
    words: float
    """The share of the question's own words that the sentence has."""
    near: float
    """That, with synonyms, the title and the labels. The sentence before counts half, unless it is quoted too."""
    predicate: float
    """The share of the terms that do not merely name the subject."""
    value: float
    """0 if a figure, date or name is asked for and the sentence has none; a half if it may have one."""
    time: Time
    foreign: bool
    """It is in another language than the question, so that words tell nothing."""


def word_features(asked: Question, quotes: list[Quote]) -> list[WordFeatures]:
    query, language = asked.query, _language(asked.text)
    statements = [
        ParsedStatement(asked, quote.sentence, quote.title_and_heading, _before(quote), quote.cells)
        for quote in quotes
    ]
    near = [each.covered | (asked.topic & each.terms_of(each.title_and_heading)) for each in statements]
    words = [query.count(quote.sentence).keys() & query.content for quote in quotes]
    topic, wording = _Weights(asked.topic, near), _Weights(query.content, words)
    return [
        WordFeatures(
            quote,
            statement,
            words=wording.share(own),
            near=(topic.share(found) + topic.share(_quoted(statement, quote))) / 2,
            predicate=_predicate_share(topic, statement, quote),
            value=_value(statement),
            time=time_of(statement, quote),
            foreign=language != _language(quote.passage.text),
        )
        for quote, statement, own, found in zip(quotes, statements, words, near, strict=True)
    ]


class _Weights:
    def __init__(self, wanted: Iterable[str], texts: Iterable[Iterable[str]]) -> None:
        found = list(texts)
        holders = Counter(term for text in found for term in text)
        self._weights = {
            term: _LEAST_WEIGHT + idf(max(1, holders[term]), len(found)) for term in sorted(wanted)
        }

    def share(self, found: set[str] | frozenset[str], without: frozenset[str] = frozenset()) -> float:
        weights = {term: weight for term, weight in self._weights.items() if term not in without}
        had = sum(weight for term, weight in weights.items() if term in found)
        return had / sum(weights.values()) if weights else 1.0


@lru_cache(maxsize=64)
def _language(text: str) -> str:
    return "unspaced" if is_unspaced(text) and not is_english(text) else language_of(text)


def _predicate_share(topic: _Weights, statement: ParsedStatement, quote: Quote) -> float:
    """A unit counts half: 96 m may be a length, or a height."""
    told, subject = _terms_with_labels(statement), _subject(statement, quote)
    implied = statement.matched - statement.terms - statement.terms_of(statement.title_and_heading)
    return (topic.share(told, subject) + topic.share(told - implied.intersection(FAMILY), subject)) / 2


def _before(quote: Quote) -> str:
    """One row of a table says nothing about the next."""
    return "" if quote.is_row else quote.before


def _quoted(statement: ParsedStatement, quote: Quote) -> frozenset[str]:
    leading = quote.text.partition(quote.sentence)[0]
    return _terms_with_labels(statement) | statement.terms_of(leading)


def _terms_with_labels(statement: ParsedStatement) -> frozenset[str]:
    """The sentence's terms, with those of its heading and of a label or question that it follows."""
    label = "" if statement.previous.endswith((".", "。", "!", '"', "”")) else statement.previous
    if any(cell.label.lower() in _DATE_HEADERS for cell in statement.cells):
        label += _TAKES_PLACE
    return statement.matched | statement.terms_of(statement.title_and_heading) | statement.terms_of(label)


def _subject(statement: ParsedStatement, quote: Quote) -> frozenset[str]:
    title = statement.terms_of(quote.source.document.title or "")
    return statement.asked.subject.terms | title | statement.terms_of(_PROMPTS)


def _value(statement: ParsedStatement) -> float:
    asked = statement.asked
    if asked.wants_figure:
        if statement.answers:
            return max(_as_a_count(statement, value) for value in statement.answers)
        if statement.answers_in_words or statement.measured:
            return 1.0
        return 0.5 * _may_give_value(statement)
    if asked.form == "name" and not is_unspaced(statement.text):
        known = fold(asked.text)
        return float(any(fold(name.text) not in known for name in statement.names))
    for pattern in _WHAT_IS:
        if term := pattern.fullmatch(asked.text):
            places = re.finditer(f"(?=({re.escape(term[1])}))", statement.text, re.IGNORECASE)
            return 1.0 if any(_IS_A.match(statement.text, place.end(1)) for place in places) else 0.5
    return 1.0


def _as_a_count(statement: ParsedStatement, value: Value) -> float:
    """`How many episodes` is not answered by a sum of money, and hardly by `71 minutes` or `37 critics`."""
    asked = statement.asked
    things = _HOW_MANY.search(asked.text)
    if (
        not things
        or asked.kinds
        or not isinstance(value, Quantity)
        or any(map(unit_named, things[1].split()[:2]))
    ):
        return 1.0
    if value.unit:
        return 0.0 if value.kind in currencies() else 0.5
    counted = statement.counted(value)
    if counted and counted <= asked.topic - statement.terms_of(things[1]):
        return 0.0  # `two seasons`, for the episodes of a season.
    return 0.5 if counted and counted.isdisjoint(asked.topic | PEOPLE) else 1.0


def _may_give_value(statement: ParsedStatement) -> bool:
    """A record keeps its units in the labels (`weight_grams: 212`), and not every `when` is a date."""
    asked = statement.asked
    given = {value.text for value in asked.given}
    figures = [value for value in statement.values if value.text not in given]
    if "date" in asked.kinds:
        return bool(_ON_WHAT_CONDITION.match(asked.text)) or any(value.kind == "count" for value in figures)
    return any(
        (asked.kinds and asked.takes(value))
        or (isinstance(value, Quantity) and not value.unit and not value.noun)
        for value in figures
    )
