"""BM25 over every passage of a run, with the title and heading as context."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from citewatch.models.document import Source
from citewatch.text.query import QueryTerms
from citewatch.text.scripts import THAI_AND_LAO

K1 = 0.7
B = 0.3
# A term in the title or heading counts as this many uses in the passage.
CONTEXT = 2.0
WORD_LIST = 0.3
_PUNCTUATION = re.compile(f"[.!?:;。！？：、，{THAI_AND_LAO}।؟۔]")


class Hit(NamedTuple):
    """A passage, by its source's place in the run and its own place in the source."""

    source: int
    span: int
    score: float


def bm25(query: QueryTerms, sources: Sequence[Source]) -> list[Hit]:
    """The passages that have any term of the query, best first, with scores from 0 to 1."""
    found = []
    holders: Counter[str] = Counter()
    passages = characters = 0
    in_context = cache(query.count)
    for number, source in enumerate(sources):
        document = source.document
        for index, span in enumerate(document.spans):
            text = document.text[span.start : span.end]
            own, context = query.count(text), in_context(f"{document.title or ''}\n{span.heading or ''}")
            passages, characters = passages + 1, characters + len(text)
            if own or context:
                holders.update(own.keys() | context.keys())
                found.append((number, index, len(text), own, context, is_word_list(text)))
    if not found:
        return []
    weights = {term: weight * idf(holders[term], passages) for term, weight in query.weights.items()}
    ideal = sum(weight for term, weight in weights.items() if holders[term])
    hits = []
    for number, index, length, own, context, is_list in found:
        damping = K1 * (1 - B + B * length * passages / max(1, characters))
        uses = own | {term: own.get(term, 0) + CONTEXT for term in context}
        score = sum(weights[term] * count / (count + damping) for term, count in uses.items()) / ideal
        hits.append(Hit(number, index, score * WORD_LIST if is_list else score))
    return sorted(hits, key=lambda hit: -hit.score)


def idf(holders: int, passages: int) -> float:
    return math.log(1 + (passages - holders + 0.5) / (holders + 0.5))


def is_word_list(text: str) -> bool:
    """A vocabulary, a tag cloud or stuffed keywords: many words that state nothing."""
    return len(text) > 250 and not _PUNCTUATION.search(text)
