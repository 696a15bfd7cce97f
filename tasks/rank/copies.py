"""Which pages are copies of one text, so that a repost is not taken for a second source."""

import heapq
import re
from collections.abc import Sequence

from citewatch.models.document import Document, Source
from citewatch.text.query import QueryTerms
from citewatch.text.terms import fold

SHARED = 0.8
# A page is compared only with a few earlier ones that have one of its longest lines.
_KEY_LINES = 4
_COMPARED = 4
_FIGURE = re.compile(r"\d+")


def find_copies(query: QueryTerms, sources: Sequence[Source]) -> dict[str, str]:
    """From the retrieval id of each copy to that of its original: a preferred page, else the first."""
    copies = {}
    originals: dict[str, list[Source]] = {}
    for source in sorted(sources, key=lambda source: not source.preferred):
        keys = [
            _plain(line) for line in heapq.nlargest(_KEY_LINES, source.document.text.split("\n"), key=len)
        ]
        alike = {each.retrieval.retrieval_id: each for key in keys for each in originals.get(key, [])}
        original = next((id_ for id_, each in alike.items() if _is_copy(query, source, each)), None)
        if original:
            copies[source.retrieval.retrieval_id] = original
            continue
        for key in keys:
            originals[key] = [*originals.get(key, [])[: _COMPARED - 1], source]
    return copies


def _is_copy(query: QueryTerms, source: Source, original: Source) -> bool:
    """Nearly all lines are shared, and the page's own lines change no figure and add nothing on the question."""
    mine, theirs = source.document, original.document
    if mine.text == theirs.text:
        return True
    if not SHARED < len(mine.text) / max(1, len(theirs.text)) < 1 / SHARED:
        return False
    my_lines, their_lines = _lines(mine), _lines(theirs)
    added, dropped = my_lines - their_lines, their_lines - my_lines
    if sum(map(len, added)) > (1 - SHARED) * len(mine.text):
        return False
    if not {_FIGURE.sub("0", line) for line in added}.isdisjoint(_FIGURE.sub("0", line) for line in dropped):
        return False
    title = _plain(mine.title or "")
    return not any(_may_answer(query, line, dropped) for line in added if line not in title)


def _may_answer(query: QueryTerms, line: str, dropped: set[str]) -> bool:
    from rapidfuzz import fuzz, process

    is_edit = process.extractOne(
        line[:500], (old[:500] for old in dropped), scorer=fuzz.ratio, score_cutoff=70
    )
    return bool(is_edit or query.count(line).keys() & query.content)


def _lines(document: Document) -> set[str]:
    return {_plain(line) for line in document.text.split("\n")}


def _plain(line: str) -> str:
    return " ".join(fold(line).replace("’", "'").replace("“", '"').replace("”", '"').split())
