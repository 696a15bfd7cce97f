"""A document's rows of figures, as the picker sees them."""

import weakref
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from citewatch.judge.naming import Word, naming_of, words_in
from citewatch.judge.support.row_context import is_consolidated
from citewatch.models.document import Source
from citewatch.models.parts import Group
from citewatch.tasks.rank.bm25 import idf
from citewatch.values.cells import CellFigure, FigureRow, Figures
from citewatch.values.periods import Period, period_in
from citewatch.values.printed import read_printed

# A sheet longer than this is looked up by its keys, which the sentences' picker does.
LARGEST_DOCUMENT = 40_000


class FigureCandidate(NamedTuple):
    source: Source
    row: FigureRow
    figure: CellFigure
    features: dict[str, float]
    operations: frozenset[str]
    """The question's words, such as `change`, that ask for a calculation."""
    is_owners: bool
    """The question names its document's owner."""


class Tables:
    """What is worked out once for a document."""

    def __init__(self, figures: Figures) -> None:
        self.figures = figures
        self.rows = figures.rows if len(figures.document.cells) <= LARGEST_DOCUMENT else []

    @cached_property
    def main_rows(self) -> list[FigureRow]:
        """Those of the consolidated statements."""
        return list(filter(is_consolidated, self.rows))

    @cached_property
    def is_scaled(self) -> bool:
        """Most figures of the consolidated statements are in thousands or more."""
        steps = [figure.step for row in self.main_rows for figure in self.figures.of(row)]
        return 2 * sum(step > 1 for step in steps) > len(steps)

    @cached_property
    def of_the_whole(self) -> frozenset[tuple[frozenset[str], str]]:
        """The names and digits of their figures."""
        text = self.figures.document.text
        return frozenset(
            (name_key(row), digits_of(text[c.start : c.end])) for row in self.main_rows for c in row.cells
        )

    @cached_property
    def prose(self) -> dict[str, list[tuple[int, int]]]:
        """For each stem or concept, the lines that have it and a digit. Only a report's sentences are read so."""
        document, lines = self.figures.document, defaultdict(list)
        for start, end in document.lines(0, len(document.text) if document.subject else 0):
            text = document.text[start:end]
            if any(map(str.isdecimal, text)) and not document.row_at(start):
                for key in {word.concept or word.stem for word in words_in(text)}:
                    lines[key].append((start, end))
        return lines

    @cached_property
    def holders(self) -> Counter[str]:
        return Counter(word.stem for row in self.rows for word in naming_of(row.name).words)

    @cached_property
    def lengths(self) -> Counter[Group | None]:
        return Counter(row.table for row in self.rows)

    @cached_property
    def years(self) -> frozenset[int]:
        """Those that any column is for."""
        headers = {header for row in self.rows for cell in row.cells for header in cell.headers}
        return frozenset[int]().union(*(years_of(period_in(text)) for text in headers))

    def has_a_negative(self, row: FigureRow) -> bool:
        text = self.figures.document.text
        return any((each := read_printed(text[c.start : c.end])) and each.minus for c in row.cells)

    def weight(self, word: Word) -> float:
        return 1 + idf(max(1, self.holders[word.stem]), len(self.rows) + 1) / 4

    def share(self, words: Sequence[Word], fits: Sequence[float]) -> float:
        """1 if there are no words."""
        weights = [self.weight(word) for word in words]
        return (
            sum(weight * fit for weight, fit in zip(weights, fits, strict=True)) / sum(weights)
            if words
            else 1.0
        )


_known: weakref.WeakKeyDictionary[Figures, Tables] = weakref.WeakKeyDictionary()


def tables_of(figures: Figures) -> Tables:
    return _known.get(figures) or _known.setdefault(figures, Tables(weakref.proxy(figures)))


def is_same_figure(one: CellFigure, other: CellFigure) -> bool:
    """At the coarser one's rounding. A statement prints in brackets what a summary prints as spent."""
    is_alike = (one.unit == "%") == (other.unit == "%")
    return is_alike and abs(abs(one.number) - abs(other.number)) <= max(one.step, other.step) / 2


def name_key(row: FigureRow) -> frozenset[str]:
    return frozenset(word.concept or word.stem for word in naming_of(row.name).words)


def years_of(period: Period | None) -> frozenset[int]:
    return period.years if period else frozenset()


def digits_of(text: str) -> str:
    return "".join(filter(str.isdecimal, text))
