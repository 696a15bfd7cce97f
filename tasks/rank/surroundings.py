"""What a passage's place in its page adds to its own score. Scores here are log odds."""

import re
from collections.abc import Sequence

from citewatch import lang
from citewatch.models.document import Document, Source
from citewatch.tasks.rank.bm25 import Hit

# A page sums itself up at its top. The bonus is halved by the fourth passage.
LEAD_BONUS = 1.5
NOTES_PENALTY = 3.0
# The share of the way that a passage rises towards the rest of its paragraph, and towards its page's best.
PARAGRAPH_PULL = 0.6
PAGE_PULL = 1 / 3
_UNSCORED_GAP = 10.0
_NOTES = lang.pattern(r"<page.notes_headings>(?: ?[\[(]\w+[\])])?", re.IGNORECASE)


def in_surroundings(hits: Sequence[Hit], sources: Sequence[Source]) -> list[Hit]:
    """`hits` and the passages that complete their paragraphs, best first."""
    own = {hit[:2]: hit.score + _place(sources[hit.source].document, hit.span) for hit in hits}
    scores = dict(own)
    best: dict[int, float] = {}
    for (source, span), score in own.items():
        best[source] = max(score, best.get(source, score))
        for other in _same_paragraph(sources[source].document, span):
            theirs = own.get((source, other), score - _UNSCORED_GAP)
            pulled = theirs + PARAGRAPH_PULL * max(0.0, score - theirs)
            scores[source, other] = max(pulled, scores.get((source, other), pulled))
    raised = [
        Hit(source, span, score + PAGE_PULL * (best[source] - score))
        for (source, span), score in scores.items()
    ]
    return sorted(raised, key=lambda hit: -hit.score)


def is_in_notes(labels: Sequence[str]) -> bool:
    """Lists of references and links repeat a page's subject and say nothing of it."""
    return any(map(_NOTES.fullmatch, labels))


def _place(document: Document, index: int) -> float:
    return LEAD_BONUS / (1 + index / 3) - NOTES_PENALTY * is_in_notes(document.spans[index].labels)


def _same_paragraph(document: Document, index: int) -> list[int]:
    spans = document.spans
    return [
        first if first < index else first + 1
        for first in (index - 1, index)
        if 0 <= first < len(spans) - 1
        and document.text.find("\n", spans[first].end, spans[first + 1].start) < 0
    ]
