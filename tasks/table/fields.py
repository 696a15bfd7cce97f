"""Facts that a page labels as the question does: `Default: 60`, `(default: 60)`, `The default is 60.`

The page has said what the value is, so no model need judge it.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from citewatch.models.answer import Answer, Claim, Conflict, PartAnswer
from citewatch.models.document import Document, Source
from citewatch.tasks.answer.independent import count_sources
from citewatch.tasks.answer.recency import timing_of
from citewatch.tasks.answer.short import same_answer
from citewatch.tasks.cite import cite
from citewatch.tasks.table.attribute import Attribute
from citewatch.tasks.table.names import Name
from citewatch.tasks.table.questions import CellQuestion
from citewatch.tasks.table.subject import PageIndex
from citewatch.text.scope import scope_of
from citewatch.text.sentences import sentence_spans

CONFIDENCE = 0.97
"""Below the share of such cells that were right in `benchmarks.tables`."""
MOST_CLAIMS = 5
_SURE_RIVAL = 0.7

_LONGEST_ROW = 900
_LINE = re.compile(".+")
_CELL_BREAK = re.compile(r"; (?=[^;:]{1,80}: )")
_LABELLED = re.compile(r"(?:[-*•] )?([^:：()\[\]]{1,80})(?:: |：)(.{1,200})")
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
_NO_VALUE = re.compile(
    r"(?:see|not|to|also|only|that|used|set|in|on \w|as|for|by)\b."
    r"|.*\b(?:if|unless|when|or|below|above)\b",
    re.IGNORECASE,
)


class Field(NamedTuple):
    source: Source
    start: int
    end: int
    label: str
    value: str


class Side(NamedTuple):
    """One source's answer."""

    claim: Claim
    text: str
    url: str


def fields_in(
    question: CellQuestion, sources: Sequence[Source], as_of: date, index: Callable[[Document], PageIndex]
) -> list[Field]:
    """At most one for each source, those of preferred hosts first. A question about now is left to the models."""
    attribute = Attribute(question.inquiry.question, question.subject)
    timing = timing_of(attribute.asked, as_of, is_about_method=False)
    if not attribute.can_be_a_field or timing.window is not None or timing.wants_latest:
        return []
    ordered = sorted(sources, key=lambda each: not each.preferred)
    found = (_field_in(each, attribute, question.subject, index(each.document).words) for each in ordered)
    return list(filter(None, found))


def _field_in(source: Source, attribute: Attribute, subject: Sequence[Name], page_words: str) -> Field | None:
    """None also if the page labels several values so: which of them is meant is then for the models."""
    document = source.document
    found = [
        Field(source, start, end, label, value)
        for span in document.spans
        for start, end in _statements(document.text, span.start, span.end)
        for label, value in _fields(document.text[start:end], subject)
        if attribute.is_label(label, page_words) and attribute.takes(value)
    ]
    closest = max((attribute.closeness(each.label) for each in found), default=0)
    best = [each for each in found if attribute.closeness(each.label) == closest or "; " not in _text(each)]
    return best[0] if best and all(same_answer(best[0].value, each.value) for each in best) else None


def _side_of(field: Field) -> Side:
    citation = cite(field.source, field.start, field.end)
    claim = Claim(text=citation.quote, scope=scope_of(citation.quote), citations=[citation])
    return Side(claim, field.value, field.source.retrieval.url)


def answer_from(
    question: str, fields: Sequence[Field], picked: Answer, pages: Mapping[str, Source]
) -> Answer:
    """The first field leads. Each other agrees or disputes, as does a sure answer `picked` from other pages."""
    sides = list(map(_side_of, fields))
    for other in picked.answers[:1]:
        claim = picked.claims[other.claims[0]]
        if other.text and (other.confidence >= _SURE_RIVAL or same_answer(other.text, sides[0].text)):
            sides.append(Side(claim, other.text, pages[claim.citations[0].retrieval_id].retrieval.url))
    groups: list[list[Side]] = []
    for side in sides:
        group = next((each for each in groups if same_answer(each[0].text, side.text)), None)
        if group is None:
            groups.append(group := [])
        group.append(side)
    agreeing, rivals = groups[0][:MOST_CLAIMS], [each[0] for each in groups[1:MOST_CLAIMS]]
    answer = PartAnswer(
        question=question,
        text=sides[0].text,
        confidence=CONFIDENCE,
        claims=list(range(len(agreeing))),
        sources=count_sources((each.url, each.claim.text) for each in groups[0]),
    )
    conflict = Conflict(
        topic=question,
        claims=[0, *range(len(agreeing), len(agreeing) + len(rivals))],
        answers=[each.text for each in [sides[0], *rivals]],
    )
    claims = [each.claim for each in [*agreeing, *rivals]]
    return Answer(answers=[answer], claims=claims, conflicts=[conflict] if rivals else [])


def _statements(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A row, or a short line with a label, is one. Other lines have their sentences."""
    for line in _LINE.finditer(text, start, end):
        is_whole = len(line[0]) <= _LONGEST_ROW if _CELL_BREAK.search(line[0]) else ". " not in line[0]
        yield from [line.span()] if is_whole else sentence_spans(text, *line.span())


def _text(field: Field) -> str:
    return field.source.document.text[field.start : field.end]


def _fields(text: str, subject: Sequence[Name]) -> Iterator[tuple[str, str]]:
    cells = [match.groups() for cell in _CELL_BREAK.split(text) if (match := _LABELLED.fullmatch(cell))]
    if len(cells) > 1 and (own := _own_column(cells, subject)):
        yield own
        return
    for label, value in cells:
        if ": " not in value and not _NO_VALUE.match(value):
            yield label, _bare(value, subject)
    if match := _IN_BRACKETS.fullmatch(text):
        yield match[1] or match[3], (match[2] or match[4]).strip()
    if match := _TYPED.fullmatch(text):
        yield "type", match[1]
    if (match := _STATED.fullmatch(text)) and not _NO_VALUE.match(match[2]):
        yield match[1], match[2]


def _own_column(cells: Sequence[tuple[str, ...]], subject: Sequence[Name]) -> tuple[str, str] | None:
    """In a comparison, the subject heads a column, and the row's first cell is the label."""
    label, value = cells[0]
    if ": " in value:  # Under an empty corner: `Price: Basic: $5; Pro: $9`.
        cells = [tuple(value.split(": ", 1)), *cells[1:]]
    else:
        label, cells = value, cells[1:]
    own = [value for header, value in cells if any(name.is_all_of(header) for name in subject)]
    return (label, own[0]) if len(own) == 1 else None


def _bare(value: str, subject: Sequence[Name]) -> str:
    """A manual writes `Default: Timeout 60`."""
    value = value.removeprefix(f"{subject[0].text} ")
    return value if value.endswith(("..", "Inc.", "Ltd.")) else value.removesuffix(".") or value
