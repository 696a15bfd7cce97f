"""How far each quote has the words and the kind of value that a question asks for."""

from collections import Counter
from typing import NamedTuple

from citewatch.tasks.answer.quotes import Quote
from citewatch.tasks.rank.bm25 import idf
from citewatch.tasks.text.asked import Asked
from citewatch.tasks.text.facts import missing_values
from citewatch.tasks.text.statements import Statement
from citewatch.tasks.text.terms import fold, is_unspaced, terms

# On a site of a few short pages, rarity says little, so every term has this much weight at least.
_LEAST_WEIGHT = 0.7


class Match(NamedTuple):
    quote: Quote
    statement: Statement
    own: float
    """The share of the question's terms that the sentence has. Rare ones weigh more."""
    near: float
    """The same, with the title, the heading and the sentence before."""
    gives_value: bool
    """False if a figure, date or name is asked for and the sentence has none."""
    on_subject: bool
    """False if the question has a version, figure or name that is nowhere near the sentence."""


def match_quotes(asked: Asked, quotes: list[Quote]) -> list[Match]:
    statements = [Statement(asked, quote.sentence, quote.setting, quote.before) for quote in quotes]
    near = [each.covered | (asked.topic & each.gist_of(each.setting)) for each in statements]
    holders = Counter(term for found in near for term in found)
    weights = {term: _LEAST_WEIGHT + idf(max(1, holders[term]), len(quotes)) for term in sorted(asked.topic)}

    def share(found: frozenset[str]) -> float:
        return sum(weights[term] for term in sorted(found)) / sum(weights.values()) if weights else 1.0

    return [
        Match(quote, each, share(each.said), share(found), _gives_value(each), _is_on_subject(each, quote))
        for quote, each, found in zip(quotes, statements, near, strict=True)
    ]


def _gives_value(statement: Statement) -> bool:
    asked = statement.asked
    if asked.form == "value":
        return bool(statement.answers)
    if asked.form == "name" and not is_unspaced(statement.text):
        known = fold(asked.text)
        return any(fold(name.text) not in known for name in statement.names)
    return True


def _is_on_subject(statement: Statement, quote: Quote) -> bool:
    asked = statement.asked
    around = f"{statement.setting}\n{quote.text}"
    # A sentence with figures of the question's kind is about those; one without takes its passage's.
    kinds = {value.kind for value in statement.values}
    if not any(given.kind in kinds for given in asked.given):
        around += f"\n{quote.passage.text}"
    if asked.form != "yes_no" or any(given.kind == "version" for given in asked.given):
        written = set(terms(around))
        if any(not written.issuperset(terms(value.text)) for value in missing_values(asked.text, around)):
            return False
    named = statement.gist_of(f"{statement.setting}\n{quote.passage.text}")
    return 2 * len(asked.names & named) > len(asked.names) or not asked.names
