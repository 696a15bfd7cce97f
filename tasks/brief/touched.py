"""Whether a section that was written from earlier pages still stands, judged with no language model."""

import hashlib
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from citewatch.models.answer import Answer, Citation
from citewatch.models.conversation import Conversation
from citewatch.models.document import Source
from citewatch.tasks.cite import cite
from citewatch.tasks.compare.noise import without_noise
from citewatch.tasks.compare.page import pattern_of
from citewatch.tasks.rank.relevance import is_relevant
from citewatch.text.concepts import key_terms
from citewatch.text.questions import Question
from citewatch.text.statements import whole_sentences
from citewatch.text.wording import wording

_MOST_PLACES = 200


class _Sentence(NamedTuple):
    text: str
    words: str
    form: str
    """Hashes of its wording under its labels, and of that whatever its figures are."""


def _sentences(source: Source, start: int, end: int, question: Question) -> Iterator[_Sentence]:
    document = source.document
    for span in whole_sentences(document.text, start, end):
        text = without_noise(document.text[slice(*span)], question)
        labels = " ".join(document.context_at(span[0])[-1:])
        words = wording(f"{labels} {text}")
        if wording(text):
            yield _Sentence(text, _hash(words), _hash(f"form {pattern_of(words)}"))


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def sentences_seen(conversation: Conversation, answer: Answer, question: Question) -> set[str]:
    """What to remember of all that the section's writer was shown, or quoted."""
    sources = conversation.by_id
    cited = (citation for claim in answer.claims for citation in claim.citations)
    spans = {(each.retrieval_id, each.start, each.end) for each in conversation.passages}
    spans |= {(each.retrieval_id, each.start, each.end) for each in cited}
    return {
        mark
        for retrieval_id, start, end in spans
        for sentence in _sentences(sources[retrieval_id], start, end, question)
        for mark in (sentence.words, sentence.form)
    }


def moved(citation: Citation, source: Source, seen: Collection[str], question: Question) -> Citation | None:
    """In today's version of its page. None unless its whole sentences are there, under the same labels."""
    document, places, start = source.document, list[int](), -1
    while len(places) < _MOST_PLACES and (start := document.text.find(citation.quote, start + 1)) >= 0:
        places.append(start)
    for start in sorted(places, key=lambda place: abs(place - citation.start)):
        end = start + len(citation.quote)
        is_unedited = all(sentence.words in seen for sentence in _sentences(source, start, end, question))
        if is_unedited and document.context_at(start) == citation.context:
            return cite(source, start, end)
    return None


def has_news(
    conversation: Conversation,
    answer: Answer,
    seen: Collection[str],
    changed: Mapping[str, Source],
    question: Question,
    topic: Question,
) -> bool:
    """Whether the writer would now be shown a sentence that is new and bears on the section.

    `changed` has the pages that are new or edited, by retrieval id. Another figure in a sentence that the
    writer passed over matters only if that sentence has a word of the section's own.
    """
    own_terms = question.topic - topic.topic - question.subject.terms or question.topic
    cited_under = {(each.retrieval_id, *each.context) for claim in answer.claims for each in claim.citations}
    looked_up = {number for look in conversation.looks for number in look.passages}
    for number, passage in enumerate(conversation.passages, 1):
        if not (source := changed.get(passage.retrieval_id)):
            continue
        is_near = (
            number in looked_up
            or (passage.retrieval_id, *source.document.context_at(passage.start)) in cited_under
            or is_relevant(question.query, source, passage, by_model=True)
        )
        for sentence in _sentences(source, passage.start, passage.end, question):
            is_named = own_terms & key_terms(sentence.text, question.language)
            if sentence.words not in seen and (is_named or (is_near and sentence.form not in seen)):
                return True
    return False
