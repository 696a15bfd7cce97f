"""A document's rows of figures, as the picker sees them."""

import weakref
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from citewatch.judge.naming import Word, naming_of
from citewatch.models.document import Source
from citewatch.models.parts import Group
from citewatch.tasks.rank.bm25 import idf
from citewatch.values.cells import CellFigure, FigureRow, Figures
from citewatch.values.periods import Period, period_in
from citewatch.values.printed import read_printed

# A sheet longer than this is looked up by its keys, which the sentences' picker does.
LARGEST_DOCUMENT = 40_000
_TELLING_DIGITS = 3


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
    def of_the_whole(self) -> frozenset[tuple[frozenset[str], str]]:
        """The names and digits of the figures in a table with a title such as `Consolidated statements`."""
        text = self.figures.document.text
        rows = (row for row in self.rows if _is_of_the_whole(row))
        return frozenset(
            (name_key(row), digits_of(text[cell.start : cell.end])) for row in rows for cell in row.cells
        )

    @cached_property
    def holders(self) -> Counter[str]:
        return Counter(word.stem for row in self.rows for word in naming_of(row.name).words)

    @cached_property
    def repeats(self) -> Counter[str]:
        """In how many tables each figure's digits stand. A report repeats its main figures."""
        text = self.figures.document.text
        places = {(digits_of(text[c.start : c.end]), row.table) for row in self.rows for c in row.cells}
        return Counter(digits for digits, _ in places if len(digits.strip("0")) >= _TELLING_DIGITS)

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


def _is_of_the_whole(row: FigureRow) -> bool:
    """By its nearest titles. Further out, `Notes to the consolidated statements` stands over the segments too."""
    titles = [naming for label in row.labels if (naming := naming_of(label[:80])).words or naming.is_whole]
    return any(title.is_whole for title in titles[-2:])


def name_key(row: FigureRow) -> frozenset[str]:
    return frozenset(word.concept or word.stem for word in naming_of(row.name).words)


def years_of(period: Period | None) -> frozenset[int]:
    return period.years if period else frozenset()


def digits_of(text: str) -> str:
    return "".join(filter(str.isdecimal, text))
