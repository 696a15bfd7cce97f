"""A table's column that is worded freely, put in the words with which manuals label it."""

from collections.abc import Iterable

from citewatch import lang
from citewatch.models.document import Source
from citewatch.tasks.rank.reranker import Reranker
from citewatch.text.languages import is_english
from citewatch.text.questions import Question, read_question
from citewatch.text.terms import content_terms

_PLAIN, _WORDINGS = lang.table("plain_columns"), lang.table("column_wordings")
_LEAST_SIMILARITY = 0.4
_LEAST_LEAD = 0.1


def in_plain_words(question: Question, sources: Iterable[Source], model: Reranker | None) -> Question:
    """The question itself, unless it is a cell about a term of code, and clearly means one of the plain ones."""
    subject = question.subject
    is_of_a_term = subject.is_given and any(name.is_code for name in subject.names[:1])
    if not (model and is_of_a_term and is_english(question.text)) or len(question.parts) > 1:
        return question
    asked = question.attribute
    if asked.given or "default" in asked.text.lower() or not (embedder := model.embedder_for(question.text)):
        return question
    # The program's name would outweigh the rest.
    titled = set(content_terms(" ".join(source.document.title or "" for source in sources)))
    text = " ".join(word for word in asked.text.split() if titled.isdisjoint(content_terms(word)))
    (best, kind), (second, _), *_ = sorted(
        ((max(embedder.similarities(text, examples)), kind) for kind, examples in _WORDINGS.items()),
        reverse=True,
    )
    if kind not in _PLAIN or best < _LEAST_SIMILARITY or best - second < _LEAST_LEAD:
        return question
    return read_question(_PLAIN[kind][0].format(subject.names[0].text), question.timing.as_of, subject)
