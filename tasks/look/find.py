"""The passages that best match some words."""

import time
from collections.abc import Sequence
from heapq import nlargest
from itertools import chain, zip_longest

from citewatch.models.document import Source
from citewatch.models.evidence import Passage
from citewatch.settings import Settings
from citewatch.tasks.rank.bm25 import bm25
from citewatch.tasks.rank.order import with_unmatched
from citewatch.tasks.rank.ranker import NEAR, Ranker, are_mostly_foreign
from citewatch.tasks.rank.relevance import terms_found
from citewatch.text.questions import read_question
from citewatch.text.terms import content_words, fold

MOST_FOUND = 4
_CONSIDERED = 60
# More words than this are keywords, and nobody expects them in a row.
_LONGEST_PHRASE = 3
# What BM25, from 0 to 1, lacks: the words in their order, and at the start of a line, as a row's name is.
_AS_A_PHRASE, _OPENS_A_LINE = 0.15, 0.1
# If the best passage has less than this share of the terms, the text may say it in other words.
_ENOUGH_TERMS = 2 / 3
_MOST_SECONDS = 20


def find(
    text: str, sources: Sequence[Source], most: int = MOST_FOUND, ranker: Ranker | None = None
) -> list[Passage]:
    """Best first, by the words that the looker chose. Where those fail, the ranker's nearest in meaning take turns."""
    phrase, query, found = fold(" ".join(text.split())), read_question(text).query, []
    hits = bm25(query, sources)
    for hit in hits[:_CONSIDERED]:
        source = sources[hit.source]
        passage = Passage.of(source, source.document.spans[hit.span], hit.score)
        own = fold(f"\n{passage.text}")
        is_said = phrase in own or phrase in fold(passage.heading or "")
        bonus = _AS_A_PHRASE * is_said + _OPENS_A_LINE * (f"\n{phrase}" in own)
        found.append(passage.replace(score=round(min(1.0, 0.8 * hit.score + bonus), 4)))
    best = sorted(found, key=lambda passage: -passage.score)[:most]
    terms = terms_found(query, sources[hits[0].source], found[0]) if hits else 0
    if not ranker or terms >= _ENOUGH_TERMS * len(query.content):
        return best
    near = ranker.nearness(text, with_unmatched(hits, sources, 0), sources)
    nearest = [
        Passage.of(sources[number], sources[number].document.spans[span], round(near[number, span], 4))
        for number, span in nlargest(most, near, near.__getitem__)
        if near[number, span] >= NEAR
    ]
    in_turns = filter(None, chain.from_iterable(zip_longest(nearest, best)))
    return list({passage.passage_id: passage for passage in in_turns}.values())[:most]


def ranker_for_a_look(settings: Settings, sources: Sequence[Source]) -> Ranker:
    """For a `find` outside any run. It loads no model until words fail."""
    ranker, end = Ranker(settings), time.monotonic() + _MOST_SECONDS
    ranker.seconds_left = lambda: end - time.monotonic()
    ranker.has_foreign_pages = are_mostly_foreign(sources)
    return ranker


def absent(text: str, sources: Sequence[Source]) -> list[str]:
    """The words of `text` that no source has, or else all of a short phrase if none has them in this order."""
    documents = (f"{source.document.title or ''} {source.document.text}" for source in sources)
    whole, phrase = fold(" ".join(" ".join(documents).split())), fold(" ".join(text.split()))
    if phrase in whole:
        return []
    lacking = [word for word in dict.fromkeys(content_words(text)) if word not in whole]
    return lacking or ([text] if len(text.split()) <= _LONGEST_PHRASE else [])
