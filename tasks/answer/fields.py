"""Facts that a page labels as the question does: a cell, `Default: 60`, `(default: 60)`, `The default is 60.`"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from citewatch.judge.fact import same_answer
from citewatch.judge.sections import Sections, page_index
from citewatch.models.document import Document
from citewatch.tasks.answer.short import without_its_name, written_field
from citewatch.text.concepts import key_terms
from citewatch.text.facts import read_values
from citewatch.text.negation import is_negated
from citewatch.text.questions import Question
from citewatch.text.sentences import sentence_spans
from citewatch.text.statements import Field, cells_in
from citewatch.text.subject_names import matchable
from citewatch.text.terms import content_terms

_LONGEST_ROW = 900
_LONGEST_VALUE = 200
# They only join the attribute to the subject, as in `Which module provides X?`.
_LINKING_VERBS = "use provide belong define need require offer give set"
_IN_BRACKETS = re.compile(
    r".*?[(\[]([^:=()\[\]]{1,40})(?:: ?|=)(.{1,200})[)\]]\.?"
    r"|[(\[]([^:()\[\]]{1,40}): ([^)\]]+)[)\]] .*"
)
# The value ends where the sentence does, or where it goes on to explain.
_STATED = re.compile(
    r"([^:,;()]{1,120}?) (?:is|are|(?<=s )to) ((?:\S+ ){0,3}?\S+?(?: \([^()\s]+\))?)"
    r"(?:\.?$|(?:,| \() ?(?:which|but|meaning|i\.e\.)\s.*)"
)
# A manual puts the type after the term with no label: `work_mem (integer)`.
_TYPED = re.compile(
    r"\S+ \((bool(?:ean)?|int(?:eger)?|float(?:ing point)?|double|real|number|str(?:ing)?|enum|list|array|object)\)"
)
# A note such as `New in version 3.8.`
_VERSIONED = re.compile(r"([^\d:]{3,30}) (\d+(?:\.\d+)+)\.?")
_NO_VALUE = re.compile(
    r"(?:see|not|to|also|only|that|used|set|in|on \w|as|for|by)\b."
    r"|.*\b(?:if|unless|when|or|below|above)\b",
    re.IGNORECASE,
)


class LabelledFact(NamedTuple):
    start: int
    end: int
    """Of its row or sentence."""
    field: Field


def labelled_fact(question: Question, document: Document, sections: Sections) -> LabelledFact | None:
    """None also if the sections label several values so. A fact of a certain time or version is for the models."""
    best = labelled_facts(question, document, sections)
    return (
        best[0] if best and all(same_answer(best[0].field.value, fact.field.value) for fact in best) else None
    )


def labelled_facts(question: Question, document: Document, sections: Sections) -> list[LabelledFact]:
    """All that the sections label so, whether or not they agree."""
    asked = question.attribute
    is_timeless = not asked.given and asked.timing.window is None and not asked.timing.wants_latest
    if not (asked.topic and is_timeless and asked.shape in ("fact", "list")):
        return []
    found = [
        LabelledFact(start, end, field)
        for span in sections.spans
        for start, end in _statements(document, span.start, span.end)
        for field in _fields(question, document.text[start:end], cells_in(document, start, end))
        if _is_asked_for(question, field, document)
    ]
    # Of a row's `Price` and `Total price`, the one with the question's own words.
    distances = {fact: _distance(question, fact.field.label) for fact in found}
    least = min(distances.values(), default=0)
    return [fact for fact in found if distances[fact] == least or not document.row_at(fact.start)]


def names_the_attribute(question: Question, text: str) -> bool:
    """By a word of its own, or by a unit that says it, as a sum of money does a price."""
    asked = question.attribute
    said = key_terms(question.subject.left_out_of(text), asked.language)
    return bool(asked.topic & said - key_terms(_LINKING_VERBS)) or any(
        map(asked.implied_by, read_values(text))
    )


def _is_asked_for(question: Question, field: Field, document: Document) -> bool:
    """Whether its label says all of the attribute and no more. Another name need only be on the page."""
    asked, label = question.attribute, question.subject.left_out_of(field.label)
    own = key_terms(label, asked.language)
    if not own or not own <= asked.topic or is_negated(label) != is_negated(asked.text):
        return False
    names = (name.text for name in asked.subject.names if matchable(name.text) in page_index(document).words)
    if not asked.topic - own <= key_terms(" ".join([_LINKING_VERBS, *names])):
        return False
    if "version" in asked.kinds:
        return any(map(str.isdigit, field.value))
    return not asked.kinds or any(map(asked.takes, read_values(field.value)))


def _distance(question: Question, label: str) -> int:
    words = content_terms(question.subject.left_out_of(label))
    return len(set(words) ^ set(content_terms(question.attribute.text)))


def _statements(document: Document, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A row is one. Other lines have their sentences."""
    for first, last in document.lines(start, end):
        is_row = last - first <= _LONGEST_ROW and len(document.row_at(first)) > 1
        is_whole = is_row or document.text.find(". ", first, last) < 0
        yield from [(first, last)] if is_whole else sentence_spans(document.text, first, last)


def _fields(question: Question, text: str, cells: Sequence[Field]) -> Iterator[Field]:
    # In a comparison, the subject heads a column, and the row's first cell is the label.
    own = [
        cell.value for cell in cells[1:] if any(name.is_all_of(cell.label) for name in question.subject.names)
    ]
    if len(own) == 1:
        yield Field(cells[0].value, own[0])
        return
    for label, value in (
        cell if cell.label else written_field(cell.value) for cell in cells or [Field("", text)]
    ):
        if label and value in text and len(value) <= _LONGEST_VALUE and not _NO_VALUE.match(value):
            yield Field(label, without_its_name(value, question))
    if match := _IN_BRACKETS.fullmatch(text):
        yield Field(match[1] or match[3], (match[2] or match[4]).strip())
    if match := _TYPED.fullmatch(text):
        yield Field("type", match[1])
    if match := _VERSIONED.fullmatch(text):
        yield Field(match[1], match[2])
    if (match := _STATED.fullmatch(text)) and not _NO_VALUE.match(match[2]):
        yield Field(match[1], match[2])
