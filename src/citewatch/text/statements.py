"""A sentence of a page, read as an answer to one question."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from citewatch import lang
from citewatch.models.document import Document
from citewatch.text.clauses import clause_spans
from citewatch.text.concepts import FAMILY, exclude_each_other, has_opposite, key_terms, of_family
from citewatch.text.facts import Value, agree, read_names, read_values, without_values
from citewatch.text.lists import CLAUSE_NUMBER
from citewatch.text.names import Name
from citewatch.text.negation import is_negated
from citewatch.text.patterns import Pattern
from citewatch.text.questions import Question
from citewatch.text.sentences import sentence_spans
from citewatch.values.quantities import Quantity

_COUNTED = Pattern(r"(?:[ -](?!(?:in|on|at|as|for|to|by|per|and|or|with|from|since|when)\b)[^\W\d]+){1,3}")
# `grew by 3,000` and `200 m longer` give a difference, and `3 km from` a distance.
_DIFFERENCE_BEFORE = lang.pattern(
    r"\b<spaced amounts.difference_before> (?:\w+ )?$|<unspaced amounts.difference_before>$"
)
_DIFFERENCE_AFTER = lang.pattern(" <spaced amounts.difference_after>|<unspaced amounts.difference_after>")
# The families of terms that a title can give: none, as names have, or a bound, as `Quotas` does.
_TITLE_FAMILIES = (None, "bound")
# Sums that are no price, though the vocabulary cannot tell their words from `gross weight` or `earn trust`.
_NOT_PRICES = frozenset({"gross", "earn", "valuat", "salari", "donat"})
_AMOUNT_IN_WORDS = lang.pattern("<whole amounts.in_words>")
_FREE = lang.pattern("<whole amounts.free>")
_REACH = 300
LONGEST = 2000
"""Longer than this, a stretch without a full stop is a list or a dump, and is not read for its facts."""


class Field(NamedTuple):
    """A value with the words that label it: a cell and its headers, or `Default: 60`."""

    label: str
    value: str


@dataclass(frozen=True)
class ParsedStatement:
    asked: Question
    text: str
    title_and_heading: str = ""
    """The page's title and the heading above."""
    previous: str = ""
    """The sentence before, in which `it` may have been named."""
    cells: tuple[Field, ...] = ()

    @property
    def is_row(self) -> bool:
        return len(self.cells) > 1

    def terms_of(self, text: str) -> frozenset[str]:
        return key_terms(text, self.asked.language)

    @cached_property
    def values(self) -> tuple[Value, ...]:
        """Without the number of its clause, which in a list of releases may be the version asked for."""
        number = None if "version" in self.asked.kinds else CLAUSE_NUMBER.match(self.text)
        return tuple(
            value for value in read_values(self.text[:LONGEST]) if not number or value.end > number.end()
        )

    @cached_property
    def words(self) -> str:
        """The sentence with its values blanked."""
        return without_values(self.text[:LONGEST])

    @cached_property
    def terms(self) -> frozenset[str]:
        return self.terms_of(self.words)

    @cached_property
    def names(self) -> list[Name]:
        return read_names(self.text[:LONGEST])

    @cached_property
    def context(self) -> frozenset[str]:
        return self.terms_of(self.title_and_heading) | self.terms_of(self.previous)

    @cached_property
    def matched(self) -> frozenset[str]:
        """The terms of the question that the sentence itself has, or implies by a unit."""
        implied = (self.asked.implied_by(value) for value in self.answers)
        counters = (self.terms_of(value.noun) for value in self.answers if isinstance(value, Quantity))
        return self.asked.topic & self.terms.union(*implied, *counters)

    @cached_property
    def covered(self) -> frozenset[str]:
        """Those, and what the context adds. It can name the subject, but not what is said of it."""
        return self.matched | {
            term for term in self.asked.topic & self.context if FAMILY.get(term) in _TITLE_FAMILIES
        }

    @property
    def coverage(self) -> float:
        return len(self.covered) / max(1, len(self.asked.topic))

    @cached_property
    def clauses(self) -> list[tuple[int, int]]:
        return clause_spans(self.words)

    def clause_of(self, at: int) -> tuple[int, int]:
        return self.clauses[bisect_right(self.clauses, at, key=lambda clause: clause[0]) - 1]

    def terms_around(self, value: Value) -> frozenset[str]:
        """Those of its clause. In a table's row, also those of the cells without a value, which name it."""
        own = self.clause_of(value.start)
        naming = (" ".join(cell) for cell in self.cells if self.is_row and not read_values(cell.value))
        return self.terms_of(" ".join([self.words[slice(*own)], *naming]))

    def counted(self, value: Value) -> frozenset[str]:
        """What a number without a unit counts."""
        if not isinstance(value, Quantity) or value.unit:
            return frozenset()
        following = _COUNTED.match(self.words, value.end)
        return self.terms_of(following[0] if following else value.noun)

    @cached_property
    def answers(self) -> list[Value]:
        """The values that answer the question: of its kind, and nearest to its words."""
        fits = {value: self._fit(value) for value in self.values if self._could_answer(value)}
        return [value for value, fit in fits.items() if fit == max(fits.values())]

    @property
    def gives_a_value(self) -> bool:
        """Whether a figure, date or version is asked for, and it has one."""
        return self.asked.wants_figure and bool(self.answers)

    @cached_property
    def measured(self) -> list[Quantity]:
        """In `costs 60 crowns` the verb says what the figure is, whatever its unit."""
        measures = frozenset() if "date" in self.asked.kinds else of_family(self.asked.topic, "measure")
        figures = (value for value in self.values if isinstance(value, Quantity))
        return [value for value in figures if measures & self.terms_around(value)]

    @property
    def answers_in_words(self) -> bool:
        """`A simple majority` says how many, and `free of charge` how much, without a figure."""
        asked = self.asked
        if "#price" in asked.topic and "date" not in asked.kinds:
            return bool(_FREE.search(self.text))
        counted = asked.topic - asked.subject.terms - FAMILY.keys()
        return not asked.kinds and any(
            counted & self.terms_of(self.words[slice(*self.clause_of(amount.start()))])
            for amount in _AMOUNT_IN_WORDS.finditer(self.words)
        )

    def _could_answer(self, value: Value) -> bool:
        asked = self.asked
        if not asked.takes(value) or exclude_each_other(near := self.terms_around(value), asked.topic):
            return False
        if "#price" in asked.topic - near and self.terms & _NOT_PRICES - asked.topic:
            return False
        if asked.kinds and self._is_a_difference(value):
            return False
        if asked.form == "yes_no":
            return any(value.kind == given.kind for given in asked.given)
        return not any(value.kind == given.kind and agree(value, given) for given in asked.given)

    def _is_a_difference(self, value: Value) -> bool:
        before = _DIFFERENCE_BEFORE.before(self.words, value.start, 20)
        marked = before or _DIFFERENCE_AFTER.match(self.words, value.end)
        # A dam `rises 190 m from the valley floor`.
        is_height = "#height" in self.asked.topic and "#rise" in self.terms_around(value) and not before
        asks_for_it = is_height or of_family(self.asked.topic, "trend")
        return isinstance(value, Quantity) and bool(marked) and not asks_for_it

    def _fit(self, value: Value) -> tuple[bool, int, int]:
        near = self.terms_around(value) & self.asked.topic
        counts_it = not self.counted(value).isdisjoint(self.asked.topic)
        return counts_it, sum(term.startswith("#") for term in near), len(near)

    @cached_property
    def main_clause(self) -> str:
        """The clause that says most of what is asked, and least else."""
        wanted = self.asked.topic - self.asked.subject.terms or self.asked.topic
        clauses = {self.words[start:end]: self.terms_of(self.words[start:end]) for start, end in self.clauses}
        return max(clauses, key=lambda each: (len(clauses[each] & wanted), -len(clauses[each] - wanted)))

    @cached_property
    def denies(self) -> bool:
        clause = self.main_clause
        return is_negated(clause) != has_opposite(clause)


def statement_at(asked: Question, document: Document, start: int, end: int) -> ParsedStatement:
    line = document.text.rfind("\n", max(0, start - _REACH), start) + 1 or max(0, start - _REACH)
    before = sentence_spans(document.text, line, start)
    return ParsedStatement(
        asked,
        document.text[start:end],
        title_and_heading=f"{document.title or ''}\n{heading_at(document, start)}",
        previous=document.text[slice(*before[-1])] if before else "",
        cells=cells_in(document, start, end),
    )


def cells_in(document: Document, start: int, end: int) -> tuple[Field, ...]:
    """Those that this stretch of one line touches. Empty if the line is no row."""
    return tuple(
        Field(" ".join(cell.headers), document.text[cell.start : cell.end])
        for cell in document.row_at(start)
        if cell.start < end and start < cell.end
    )


def heading_at(document: Document, at: int) -> str:
    index = bisect_right(document.spans, at, key=lambda span: span.start) - 1
    return (document.spans[index].heading or "") if index >= 0 else ""


def whole_sentences(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The sentences that `text[start:end]` touches, so that a clipped quote gets its `not` back."""
    first = text.rfind("\n", max(0, start - LONGEST), start) + 1 or max(0, start - LONGEST)
    last = text.find("\n", end, end + LONGEST)
    spans = sentence_spans(text, first, last if last >= 0 else min(len(text), end + LONGEST))
    return [(left, right) for left, right in spans if left < end and right > start]
