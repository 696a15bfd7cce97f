"""How well each quote answers one part of the question."""

from collections import Counter
from functools import cache
from typing import NamedTuple

from citewatch.tasks.answer.asked import Asked
from citewatch.tasks.answer.quotes import Quote
from citewatch.tasks.rank.bm25 import idf


class Match(NamedTuple):
    """Shares of the question's terms, rare ones weighing more."""

    quote: Quote
    own: float
    near: float
    """Also counting the title, the heading and the sentence before."""
    is_met: bool


def match_words(asked: Asked, quotes: list[Quote]) -> list[Match]:
    count = cache(asked.query.count)
    own = [count(quote.sentence).keys() for quote in quotes]
    holders = Counter(term for found in own for term in found)
    weights = {term: 1 + idf(max(1, holders[term]), len(quotes)) for term in asked.query.content}
    total = sum(weights.values()) or 1.0
    matches = []
    for quote, found in zip(quotes, own, strict=True):
        context = f"{quote.source.document.title or ''}\n{quote.passage.heading or ''}"
        near = found | count(context).keys() | count(quote.before).keys()
        shares = [
            sum(weight for term, weight in weights.items() if term in each) / total for each in (found, near)
        ]
        matches.append(Match(quote, shares[0], shares[1], asked.is_met_by(quote.sentence)))
    return matches
