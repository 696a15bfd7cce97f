"""How far a claim's words name a table's cell, and whether they name another one better."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from citewatch import lang
from citewatch.judge.naming import Word, as_signed, is_plain, matches, naming_of, section_of
from citewatch.judge.support.row_context import (
    NEAREST_LABELS,
    column_of,
    holds_a_change,
    is_a_sentence,
    is_consolidated,
    lead_in,
    names_in,
    over,
    stems_of,
)
from citewatch.judge.support.segments import has_unsaid_segment
from citewatch.values.cells import CellFigure, FigureRow, Figures

_SIGNED = lang.pattern("<signs.negative>|<signs.paying>")
# A figure this near to another that goes by the same first words is a variant of it, and no other thing.
_VARIANT = 0.1
# With more words of its own than these beyond another's, a row only mentions what the claim names.
_MORE_WORDS = 2


class Named(NamedTuple):
    """A cell, and the stems that it does and does not share with a claim."""

    row: FigureRow
    cell: CellFigure
    in_name: frozenset[str]
    in_place: frozenset[str]
    """In its name, column, section or nearest headings."""
    lacking: frozenset[str]
    """The claim's that are nowhere over it."""
    unfound: frozenset[str]
    """Those of them that the text before its table lacks too."""
    unsaid_name: frozenset[str]
    unsaid_column: frozenset[str]
    unsaid_section: frozenset[str]
    unsaid_owner: frozenset[str]
    """Of the names in the sentence over its table."""
    opens_name: bool
    is_nameless: bool
    """It is a bare `Total`, and only the sentence over its table says of what."""
    is_stray_change: bool
    """It is a change, and the claim speaks of none."""
    is_just_total: bool
    """`Total` is all that it and the claim call it."""
    in_unsaid_segment: bool
    """It is of a segment, region or product that the claim does not name."""

    @property
    def is_exact(self) -> bool:
        return self.is_described and not (self.lacking or self.is_nameless)

    @property
    def is_described(self) -> bool:
        """The claim has its name, and takes any other words from the text before its table."""
        is_named = bool(self.in_place) or self.is_just_total
        return is_named and not (self.unfound or self.unsaid_name or self.unsaid_column)

    @property
    def is_headline(self) -> bool:
        """A row of the group's statements that the claim names, give or take a word."""
        is_named = self.in_name and len(self.lacking) <= 1 and len(self.unsaid_name) <= 1
        return (
            bool(is_named) and not (self.unsaid_column or self.is_stray_change) and is_consolidated(self.row)
        )

    @property
    def rank(self) -> tuple[int, ...]:
        """The best is the least."""
        unsaid = len(self.unsaid_name) + len(self.unsaid_column) + self.is_stray_change
        return len(self.lacking) + unsaid, -len(self.in_name), -len(self.in_place), len(self.unsaid_section)

    def is_outdone_by(self, other: "Named") -> bool:
        """Whether the claim means `other` sooner: the whole before a part, revenue before its cost."""
        if other.unsaid_column - self.unsaid_column or other.lacking - self.lacking or not other.in_place:
            return False
        if other.unfound - self.unfound or other.is_stray_change > self.is_stray_change:
            return False
        if other.is_nameless and (self.in_name or other.row.table != self.row.table):
            return False
        if self.is_stray_change > other.is_stray_change and other.in_name >= self.in_name:
            return len(other.unsaid_name - self.unsaid_name) <= _MORE_WORDS
        if other.in_name > self.in_name and self.unsaid_name and not other.lacking:
            is_near = len(other.unsaid_name) <= len(self.unsaid_name) + _MORE_WORDS
            if not other.unsaid_name or (is_near and (self.lacking or not self.in_name)):
                return True
        if self._is_a_kind_of(other):
            return True
        if other.unsaid_name - self.unsaid_name or not other.in_place >= self.in_place:
            return False
        if other.in_place > self.in_place or (other.in_name > self.in_name and self.unsaid_section):
            return not other.unsaid_name
        return self._is_part_of(other)

    def is_a_share_of(self, other: "Named") -> bool:
        """Whether `other` is the same line of the whole company, and the claim has no word for this one alone."""
        if (
            is_consolidated(self.row)
            or other.in_unsaid_segment
            or other.is_stray_change > self.is_stray_change
        ):
            return False
        is_beside = self.in_unsaid_segment and other.row == self.row
        if self.in_unsaid_segment:
            is_the_whole = is_beside or is_consolidated(other.row) or other.cell.number > self.cell.number
        else:
            # The text before a note's table says what it is of. Before a segment's, it has many words by chance.
            is_the_whole = is_consolidated(other.row) and other.unfound <= self.unfound
        is_same_line = (
            other.in_name and other.in_name >= self.in_name and other.unsaid_name <= self.unsaid_name
        )
        is_placed = other.in_place >= self.in_place and other.lacking <= self.lacking
        return bool(is_the_whole and is_same_line and is_placed and (is_beside or not other.unsaid_column))

    def _is_a_kind_of(self, other: "Named") -> bool:
        """`Other revenues` is one of `Total operating revenues`, though the claim has all of neither name."""
        is_total = other.is_headline and naming_of(other.row.name).is_whole
        is_narrowed = bool(self.unsaid_name) and not self.opens_name and other.in_place >= self.in_place
        return is_total and is_narrowed and other.cell.number > abs(self.cell.number)

    def _is_part_of(self, other: "Named") -> bool:
        """Both have the same words of the claim. This one has others besides, or is not the group's."""
        mine, theirs = abs(float(self.cell.number)), abs(float(other.cell.number))
        is_elsewhere = bool(other.unsaid_section - self.unsaid_section)
        if other.unsaid_name < self.unsaid_name:
            is_variant = self.opens_name and math.isclose(mine, theirs, rel_tol=_VARIANT)
            is_total = naming_of(other.row.name).is_whole and theirs > mine and not other.lacking
            is_the_groups = other.is_headline and not is_consolidated(self.row)
            return not is_variant and (is_total or is_the_groups or not is_elsewhere)
        if is_consolidated(self.row) != is_consolidated(other.row):
            is_named = other.in_name >= self.in_name and (theirs > mine or other.is_headline)
            return is_named and is_consolidated(other.row)
        is_wider = other.unsaid_column < self.unsaid_column or other.unsaid_section < self.unsaid_section
        return theirs > mine and ((is_wider and not is_elsewhere) or other.unsaid_owner < self.unsaid_owner)


def words_of(text: str) -> list[Word]:
    naming = naming_of(text)
    return [*naming.words, *naming.asides]


def named(
    own: Sequence[Word],
    said: Sequence[Word],
    row: FigureRow,
    cell: CellFigure,
    figures: Figures,
    *,
    of_change: bool,
    of_total: bool,
) -> Named:
    """`own` are the claim's words for this figure, and `said` all that it has."""
    section, column = section_of(row), column_of(cell)
    # A row that says only `Total` goes by its section.
    is_bare = not (naming_of(row.name).words or column)
    telling = frozenset(word.stem for word in own if not is_plain(word))

    def said_in(*texts: str) -> frozenset[str]:
        return telling & frozenset().union(*(found_in(tuple(own), text) for text in texts))

    def unsaid(text: str) -> frozenset[str]:
        words = naming_of(text).words
        fits = zip(words, matches(said, words)[1], strict=True)
        return frozenset(word.stem for word, fit in fits if not fit and not is_plain(word))

    # The last one may be the whole table's, and no section's.
    closes_table = row.table is not None and row.end >= row.table.end and not said_in(section)
    is_nameless = is_bare and (closes_table or is_a_sentence(section))
    name = f"{row.name} {naming_of(section).text}" if is_bare and not is_nameless else row.name
    signed_name = as_signed(name, own, is_negative=cell.number < 0)
    in_name, unsaid_name = said_in(name, signed_name), unsaid(signed_name)
    headings = [label for label in row.labels[-NEAREST_LABELS:] if is_nameless or not is_a_sentence(label)]
    in_place = in_name | said_in(*cell.headers, section, *headings)
    # A sign says that it is a loss or was paid out, and so needs no word.
    signed = {word.stem for word in own if cell.number < 0 and _SIGNED.fullmatch(word.text)}
    first = next((word for word in naming_of(signed_name).words if not is_plain(word)), None)
    lacking = telling - in_place - said_in(*over(figures, row)) - signed
    is_a_total = any(naming_of(header).is_whole for header in cell.headers)
    over_it = (naming_of(text).words for text in (row.name, column, *row.labels[-NEAREST_LABELS:]))
    return Named(
        row,
        cell,
        in_name,
        in_place,
        lacking,
        lacking and lacking - stems_of(lead_in(figures, row.table)),
        unsaid_name,
        frozenset() if naming_of(column).is_whole else unsaid(column),
        frozenset() if naming_of(section).is_whole else unsaid(section),
        frozenset() if is_a_total else unsaid(names_in(row.labels)),
        first is not None and first.stem not in unsaid_name,
        is_nameless,
        not of_change and holds_a_change(row, cell),
        of_total and not telling and is_bare and naming_of(row.name).is_whole,
        not is_consolidated(row) and has_unsaid_segment(over_it, said, figures),
    )


@lru_cache(maxsize=32_768)
def found_in(own: tuple[Word, ...], text: str) -> frozenset[str]:
    """The stems of those of `own` that `text` has."""
    fits = matches(own, words_of(text))[0]
    return frozenset(word.stem for word, fit in zip(own, fits, strict=True) if fit)
