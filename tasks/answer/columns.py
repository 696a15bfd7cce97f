"""A table's column that is worded freely, put in the words with which the row's entry labels it."""

from collections.abc import Collection

from citewatch import lang
from citewatch.inference.embedder import Embedder
from citewatch.judge.sections import sections_by_page
from citewatch.models.document import Source
from citewatch.tasks.answer.fields import labelled_fact
from citewatch.tasks.rank.ranker import Ranker
from citewatch.text.identifiers import identifiers
from citewatch.text.languages import is_english
from citewatch.text.questions import Question, read_question
from citewatch.text.terms import content_terms

_PLAIN, _WORDINGS = lang.table("plain_columns"), lang.table("column_wordings")
_RIDGE = 0.3
_LEAST_SCORE = 0.4
_LEAST_LEAD = 0.15


def in_plain_words(question: Question, sources: Collection[Source], ranker: Ranker) -> Question:
    """The question itself, unless it is a cell about a manual's entry, and clearly means one of the plain ones."""
    subject = question.subject
    if not (subject.is_given and subject.names) or len(question.parts) > 1:
        return question
    if any(map(str.isdigit, question.attribute.text)):
        return question  # It is about a certain version or value, which the plain words would drop.
    documents = {source.retrieval.retrieval_id: source.document for source in sources}
    entries = [
        (documents[page], sections)
        for page, sections in sections_by_page(subject, sources).items()
        if sections.how == "entry"
    ]
    if not entries or any(labelled_fact(question, *entry) for entry in entries):
        return question
    said = "\n".join(document.text[span.start : span.end] for document, own in entries for span in own.spans)
    embedder = ranker.embedder_for(question.text)
    kind = embedder and kind_of(_without_the_program(question, sources), embedder)
    if kind not in _PLAIN:
        return question
    forms = [form for form in _PLAIN[kind] if is_english(form) == is_english(said)]
    plain = [
        read_question(form.format(subject.names[0].text), question.timing.as_of, subject) for form in forms
    ]
    if labelled := [own for own in plain if any(labelled_fact(own, *entry) for entry in entries)]:
        return labelled[0]
    if not (plain and subject.names[0].is_code):
        return question
    terms = set(content_terms(said))
    return min(plain, key=lambda own: len(set(content_terms(own.attribute.text)) - terms))


def kind_of(column: str, embedder: Embedder) -> str | None:
    """None if unclear. A ridge regression on the examples learns to pass over what they all have in common."""
    import numpy as np

    kinds = list(_WORDINGS)
    examples = embedder.vectors([wording for kind in kinds for wording in _WORDINGS[kind]])
    truth = np.repeat(np.eye(len(kinds)), [len(_WORDINGS[kind]) for kind in kinds], axis=0)
    weights = np.linalg.solve(examples @ examples.T + _RIDGE * np.eye(len(examples)), truth)
    scores = examples @ embedder.vectors([column])[0] @ weights
    second, best = np.sort(scores)[-2:]
    return kinds[int(scores.argmax())] if best >= _LEAST_SCORE and best - second >= _LEAST_LEAD else None


def _without_the_program(question: Question, sources: Collection[Source]) -> str:
    """Its name, or that of its file, would outweigh the rest."""
    usual = set(content_terms(" ".join(wording for own in _WORDINGS.values() for wording in own)))
    titled = set(content_terms(" ".join(source.document.title or "" for source in sources))) - usual
    return " ".join(
        "the software" if identifiers(word) or not titled.isdisjoint(content_terms(word)) else word
        for word in question.attribute.text.split()
    )
