"""Whose value a sentence gives: the bridge's, its approach road's, or another bridge's."""

import re

from citewatch.tasks.text.concepts import FAMILY
from citewatch.tasks.text.statements import Statement

_ATTRIBUTION = re.compile(
    r"^.*\b(?:that|says?|said|reports?|reported|shows?|puts?|gives?|lists?)\s|^.*によ[るれ][とば]"
)
_VERB = r"is|are|was|were|has|have|had|will|measures?|costs?|weighs?|ist|sind|hat|wurde|es|tiene|mide|est"
_PREPOSITION = r"of|to|for|on|at|in|near|beside|under|over|from|across|with|by|der|des|del?|du"
_WORDS = rf"((?:(?!(?:{_VERB}|{_PREPOSITION})\b)[\w'’-]+ ){{1,5}})"
_SUBJECT = re.compile(rf"\s*{_WORDS}(?:(?P<verb>{_VERB})|{_PREPOSITION})\b", re.IGNORECASE)
_HAS_A = re.compile(
    rf"(?:\b(?:has|have|had|with) an?|\bits|\bwhose|['’]s) {_WORDS}(?:of|{_VERB})\b", re.IGNORECASE
)
_JAPANESE_TOPIC = re.compile(
    r"(?:([^\s\0、はがのにでをと]{1,20})の)?([^\s\0、はがのにでをと]{1,20})[はが]、?[^はが]{0,6}$"
)
_REACH = 200


def about_another_thing(statement: Statement, at: int, other: Statement) -> bool:
    """Whether the value at `at` belongs to something that neither the question nor `other` speaks of."""
    topic = statement.asked.topic
    known = topic | other.terms | other.context | FAMILY.keys()
    start, _ = statement.clause_of(at)
    lead = _ATTRIBUTION.sub("", statement.words[max(start, at - _REACH) : at])
    owners = [statement.gist_of(phrase) for phrase in _owners(statement, lead)]
    if any(owner and owner.isdisjoint(known) for owner in owners):
        return True
    return _is_another_of_its_kind(statement, other) or (
        len(statement.gist_of(lead) - known - statement.context) > len(statement.said) + 1
    )


def _owners(statement: Statement, lead: str) -> list[str]:
    """The nouns that the words before a value make it a property of."""
    owners = [match[1].split()[-1] for match in _HAS_A.finditer(lead)]
    if subject := _SUBJECT.match(lead):
        words = subject[1].split()
        if subject["verb"]:
            owners.append(words[-1])
        elif words[0].lower() in ("the", "a", "an", "its", "die", "der", "das", "el", "la", "le"):
            owners.append(subject[1])
    if topic := _JAPANESE_TOPIC.search(lead):
        is_property = statement.gist_of(topic[2]) <= FAMILY.keys()
        owners.append(topic[1] or "" if is_property else topic[2])
    return owners


def _is_another_of_its_kind(statement: Statement, other: Statement) -> bool:
    """`the Sumida Bridge` on a page about the Kanda Bridge, or `the Basic plan` against `the Pro plan`."""
    topic = statement.asked.topic
    known = topic | other.terms | other.context
    for name in statement.names:
        terms = statement.gist_of(name.text)
        if name.sure and terms & topic and terms - known and not statement.asked.names <= statement.said:
            return True
    mine, theirs = _modifiers(statement), _modifiers(other)
    return any(
        mine[term].isdisjoint(known) and theirs[term].isdisjoint(statement.terms | topic)
        for term in mine.keys() & theirs.keys()
    )


def _modifiers(statement: Statement) -> dict[str, frozenset[str]]:
    """Each term of the question, to the word that stands directly before it."""
    found = {}
    for match in re.finditer(r"(?<![\w'’])(?=([\w-]+)(?: |の)([\w-]+))", statement.words):
        before = statement.gist_of(match[1]) - FAMILY.keys()
        for term in statement.gist_of(match[2]) & statement.asked.topic - statement.asked.names:
            if before:
                found[term] = before
    return found
