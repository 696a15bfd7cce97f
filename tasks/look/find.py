"""The passages that best match some words."""

from collections.abc import Sequence

from citewatch.models.document import Source
from citewatch.models.evidence import Passage
from citewatch.tasks.rank.bm25 import bm25
from citewatch.text.questions import read_question
from citewatch.text.terms import content_words, fold

MOST_FOUND = 4
_CONSIDERED = 60
# What BM25, from 0 to 1, lacks: the words in their order, and at the start of a line, as a row's name is.
_AS_A_PHRASE, _OPENS_A_LINE = 0.15, 0.1


def find(text: str, sources: Sequence[Source], most: int = MOST_FOUND) -> list[Passage]:
    """Best first, by the words alone: whoever looks has chosen them, and can choose others."""
    phrase, found = fold(" ".join(text.split())), []
    for hit in bm25(read_question(text).query, sources)[:_CONSIDERED]:
        source = sources[hit.source]
        passage = Passage.of(source, source.document.spans[hit.span], hit.score)
        own = fold(f"\n{passage.text}")
        is_said = phrase in own or phrase in fold(passage.heading or "")
        bonus = _AS_A_PHRASE * is_said + _OPENS_A_LINE * (f"\n{phrase}" in own)
        found.append(passage.replace(score=round(min(1.0, 0.8 * hit.score + bonus), 4)))
    return sorted(found, key=lambda passage: -passage.score)[:most]


def absent(text: str, sources: Sequence[Source]) -> list[str]:
    """The words of `text` that no source has, or else all of it if none has them in this order."""
    documents = (f"{source.document.title or ''} {source.document.text}" for source in sources)
    whole, phrase = fold(" ".join(" ".join(documents).split())), fold(" ".join(text.split()))
    if phrase in whole:
        return []
    return [word for word in dict.fromkeys(content_words(text)) if word not in whole] or [text]
