"""Whether a ranked passage bears on the question at all."""

from citewatch.models.document import Source
from citewatch.models.evidence import Passage
from citewatch.tasks.rank.bm25 import is_word_list
from citewatch.tasks.rank.query import Query

# Both are lenient: picking and verification judge each sentence again.
MODEL_SCORE = 0.25
TERMS_SHARE = 1 / 3


def terms_found(query: Query, source: Source, passage: Passage) -> int:
    counts = query.count(f"{source.document.title or ''}\n{passage.heading or ''}\n{passage.text}")
    return sum(term in counts for term in query.content)


def is_relevant(query: Query, source: Source, passage: Passage, *, by_model: bool) -> bool:
    if is_word_list(passage.text):
        return False
    if by_model and passage.score >= MODEL_SCORE:
        return True
    found, asked = terms_found(query, source, passage), len(query.content)
    # One word in common is chance, unless the question has hardly more.
    if found < (2 if asked > 2 else 1):
        return False
    return found >= asked * (2 * TERMS_SHARE if by_model else TERMS_SHARE)
