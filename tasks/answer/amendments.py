"""Where one part of a document changes what another says, as a lease's amendment does its rent.

A document's other figures are mostly of other rows, years and settings, so it has to say that it changes something.
"""

import re
from dataclasses import replace

from citewatch import lang
from citewatch.judge.fact import relation
from citewatch.models.document import Document
from citewatch.models.parts import Span
from citewatch.tasks.answer.quotes import Quote
from citewatch.text.facts import Value, agree
from citewatch.text.statements import ParsedStatement

_TITLE = lang.pattern("<amendments.title>", re.IGNORECASE)
_CHANGES = lang.pattern("<whole amendments.changes>", re.IGNORECASE)
_ON_CONDITION = lang.pattern("<whole amendments.on_condition>", re.IGNORECASE)
_EXTENDS = lang.pattern("<amendments.extends>", re.IGNORECASE)
_LONGEST_TITLE = 100
# A scan's headings are guesses, so a title also holds for about two pages after it.
_REACH = 6000


def amending_spans(document: Document) -> list[Span]:
    """The passages under an amendment's heading, which need not have a word of the question."""
    labels = {label for span in document.spans for label in span.labels[1:] or span.labels}
    titles = set(filter(_TITLE.match, labels))
    return [span for span in document.spans if not titles.isdisjoint(span.labels)]


def new_value(old: ParsedStatement, amending: ParsedStatement) -> Value | None:
    """What takes the place of `old`'s answer in `£5 is replaced by £6`, or `the term is extended to 1 May`."""
    if len(old.answers) != 1 or amending.is_row:
        return None
    [before] = old.answers
    alike = [value for value in amending.answers if value.kind == before.kind]
    others = [value for value in alike if not agree(value, before)]
    is_extended = "#end" in old.matched and before.kind == "date" and _EXTENDS.search(amending.text)
    return others[-1] if others and (is_extended or len(others) < len(alike)) else None


def amends(one: Quote, other: Quote) -> bool:
    """Whether `one` stands in an amendment that `other` is no part of, or says itself that it makes a change."""
    if one.page != other.page or (one.start < other.end and other.start < one.end):
        return False
    document = one.source.document
    if any(_TITLE.match(label) and label not in other.labels for label in one.labels):
        return True
    title = _title_before(document, one.start)
    if title is not None and other.start < title:
        return True
    return (
        not one.is_row
        and bool(_CHANGES.search(one.sentence))
        and not _ON_CONDITION.search(one.sentence)
        and (other.start < one.start or not _CHANGES.search(other.sentence))
    )


def gives_another_answer(one: ParsedStatement, other: ParsedStatement) -> bool:
    """To the same question. An amendment's own heading and dates do not make it speak of something else."""
    if (one.is_row or other.is_row) and not one.matched <= other.matched:
        return False
    other = replace(other, title_and_heading=f"{one.title_and_heading}\n{other.title_and_heading}")
    one = replace(one, title_and_heading=other.title_and_heading)
    return relation(_undated(one), _undated(other), one.asked) == "differs"


def _undated(statement: ParsedStatement) -> ParsedStatement:
    """Without the day from which it holds. A bare year stays: that of a report's figure is what it is of."""
    text = statement.text
    for value in reversed(statement.values):
        if value.kind == "date" and value not in statement.answers and not value.text.isdecimal():
            text = text[: value.start] + text[value.end :]
    return replace(statement, text=text)


def _title_before(document: Document, at: int) -> int | None:
    """Where the nearest line starts that is an amendment's title."""
    first = document.text.rfind("\n", 0, max(0, at - _REACH)) + 1
    titles = (
        start
        for start, end in document.lines(first, document.text.rfind("\n", 0, at) + 1)
        if end - start <= _LONGEST_TITLE
        and _TITLE.match(document.text[start:end])
        and not document.text.endswith((".", "。"), start, end)
        and not document.group_at(start)
    )
    return max(titles, default=None)
