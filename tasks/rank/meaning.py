"""How near in meaning passages are to a question, whatever their words."""

from collections.abc import Callable, Sequence
from itertools import chain, islice
from pathlib import Path

from citewatch.inference.embedder import Embedder
from citewatch.models.document import Source
from citewatch.tasks.rank.bm25 import Hit, is_word_list
from citewatch.tasks.rank.order import best_of_each
from citewatch.tasks.rank.reranker import in_context
from citewatch.tasks.rank.vectors import KeptVectors

# Kept vectors count too, so that an answer never depends on what was asked before.
MOST_COMPARED = 600
_OPENINGS = 100
_AT_ONCE = 64

Place = tuple[int, int]
"""Of a source in the run, and of a passage in the source."""


def similarities(
    question: str,
    hits: list[Hit],
    sources: Sequence[Source],
    embedder: Embedder,
    home: Path,
    seconds_left: Callable[[], float],
) -> dict[Place, float]:
    """The cosine of each passage that there was room and time for. `hits` are BM25's, best first."""
    texts: dict[int, dict[int, str]] = {}
    for source, span in _worth_comparing(hits, sources):
        if text := passage_in_context(sources[source], span):
            texts.setdefault(source, {})[span] = text
    [asked], found = embedder.vectors([question]), {}
    for source, own in texts.items():
        kept, spans = KeptVectors(home, embedder, sources[source].document), iter(own)
        while seconds_left() > 0 and (batch := list(islice(spans, _AT_ONCE))):
            for span, vector in zip(batch, kept.of([own[span] for span in batch]), strict=True):
                found[source, span] = float(vector @ asked)
        kept.save()
    return found


def passage_in_context(source: Source, index: int) -> str | None:
    """As the models read it. None for a list of words."""
    document = source.document
    span = document.spans[index]
    text = document.text[span.start : span.end]
    return None if is_word_list(text) else in_context(document.title, span.labels, text)


def _worth_comparing(hits: list[Hit], sources: Sequence[Source]) -> list[Place]:
    """The pages' openings, then passages with a word of the question, then the rest of the best pages."""
    pages = [hit.source for hit in best_of_each(hits)]
    openings = ((page, 0) for page in pages[:_OPENINGS])
    rest = ((page, span) for page in pages for span in range(len(sources[page].document.spans)))
    places: dict[Place, None] = {}
    for place in chain(openings, ((hit.source, hit.span) for hit in hits), rest):
        if len(places) == MOST_COMPARED:
            break
        places[place] = None
    return list(places)
