"""Whether a ranked passage bears on the question at all."""

from citewatch.models.document import Source
from citewatch.models.evidence import Passage
from citewatch.tasks.rank.bm25 import is_word_list
from citewatch.text.concepts import key_terms
from citewatch.text.query import QueryTerms

# Both are lenient: picking and verification judge each sentence again.
MODEL_SCORE = 0.25
TERMS_SHARE = 1 / 3


def terms_found(query: QueryTerms, source: Source, passage: Passage) -> int:
    counts = query.count(_in_context(source, passage))
    return sum(term in counts for term in query.content)


def is_relevant(query: QueryTerms, source: Source, passage: Passage, *, by_model: bool) -> bool:
    if is_word_list(passage.text):
        return False
    if by_model and passage.score >= MODEL_SCORE:
        return True
    share = 2 * TERMS_SHARE if by_model else TERMS_SHARE
    found = terms_found(query, source, passage)
    if _is_enough(found, len(query.content), share):
        return True
    # Reading for meaning is slower, so it is left to passages that have a word of the question.
    wanted = query.meaning if found else frozenset()
    return bool(wanted) and _is_enough(
        len(wanted & key_terms(_in_context(source, passage), query.language)), len(wanted), share
    )


def _is_enough(found: int, asked: int, share: float) -> bool:
    """One word in common is chance, unless the question has hardly more."""
    return found >= max(asked * share, 2 if asked > 2 else 1)


def _in_context(source: Source, passage: Passage) -> str:
    return f"{source.document.title or ''}\n{passage.heading or ''}\n{passage.text}"
