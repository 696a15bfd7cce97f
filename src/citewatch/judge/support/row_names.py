"""How far a claim's words name a table's cell, and whether they name another one better."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from citewatch import lang
from citewatch.judge.naming import Word, as_signed, is_plain, matches, naming_of, section_of
from citewatch.values.cells import CellFigure, FigureRow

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
    """In its name, column or section."""
    lacking: frozenset[str]
    """The claim's that are nowhere over it."""
    unsaid_name: frozenset[str]
    unsaid_column: frozenset[str]
    unsaid_section: frozenset[str]
    opens_name: bool

    @property
    def is_exact(self) -> bool:
        return bool(self.in_place) and not (self.lacking or self.unsaid_name or self.unsaid_column)

    @property
    def rank(self) -> tuple[int, ...]:
        """The best is the least."""
        unsaid = len(self.unsaid_name) + len(self.unsaid_column)
        return len(self.lacking) + unsaid, -len(self.in_name), -len(self.in_place), len(self.unsaid_section)

    def is_outdone_by(self, other: "Named") -> bool:
        """Whether the claim means `other` sooner: the whole before a part, revenue before its cost."""
        if other.unsaid_column - self.unsaid_column or other.lacking - self.lacking or not other.in_place:
            return False
        if other.in_name > self.in_name and self.unsaid_name and not other.lacking:
            is_near = len(other.unsaid_name) <= len(self.unsaid_name) + _MORE_WORDS
            if not other.unsaid_name or (is_near and (self.lacking or not self.in_name)):
                return True
        if other.unsaid_name - self.unsaid_name or not other.in_place >= self.in_place:
            return False
        if other.in_place > self.in_place or (other.in_name > self.in_name and self.unsaid_section):
            return not other.unsaid_name
        return self._is_part_of(other)

    def _is_part_of(self, other: "Named") -> bool:
        """Both have the same words of the claim. This one has others besides."""
        mine, theirs = abs(float(self.cell.number)), abs(float(other.cell.number))
        is_elsewhere = bool(other.unsaid_section - self.unsaid_section)
        if other.unsaid_name < self.unsaid_name:
            is_variant = self.opens_name and math.isclose(mine, theirs, rel_tol=_VARIANT)
            is_total = naming_of(other.row.name).is_whole and theirs > mine and not other.lacking
            return not is_variant and (is_total or not is_elsewhere)
        is_wider = other.unsaid_column < self.unsaid_column or other.unsaid_section < self.unsaid_section
        return is_wider and not is_elsewhere and theirs > mine


def column_of(cell: CellFigure) -> str:
    return " ".join(naming_of(header).text for header in cell.headers if naming_of(header).words)


def words_of(text: str) -> list[Word]:
    naming = naming_of(text)
    return [*naming.words, *naming.asides]


def named(own: Sequence[Word], said: Sequence[Word], row: FigureRow, cell: CellFigure, title: str) -> Named:
    """`own` are the claim's words for this figure, and `said` all that it has."""
    section, column = section_of(row), column_of(cell)
    # A row that says only `Total` goes by its section.
    name = row.name if naming_of(row.name).words or column else f"{row.name} {naming_of(section).text}"
    telling = frozenset(word.stem for word in own if not is_plain(word))

    def found_in(*texts: str) -> frozenset[str]:
        return telling & frozenset().union(*(_found(tuple(own), text) for text in texts))

    def unsaid(text: str) -> frozenset[str]:
        words = naming_of(text).words
        fits = zip(words, matches(said, words)[1], strict=True)
        return frozenset(word.stem for word, fit in fits if not fit and not is_plain(word))

    signed_name = as_signed(name, own, is_negative=cell.number < 0)
    in_name, unsaid_name = found_in(name, signed_name), unsaid(signed_name)
    in_place = in_name | found_in(*cell.headers, section)
    # A sign says that it is a loss or was paid out, and so needs no word.
    signed = {word.stem for word in own if cell.number < 0 and _SIGNED.fullmatch(word.text)}
    first = next((word for word in naming_of(signed_name).words if not is_plain(word)), None)
    return Named(
        row,
        cell,
        in_name,
        in_place,
        telling - in_place - found_in(*row.labels, title) - signed,
        unsaid_name,
        frozenset() if naming_of(column).is_whole else unsaid(column),
        frozenset() if naming_of(section).is_whole else unsaid(section),
        first is not None and first.stem not in unsaid_name,
    )


@lru_cache(maxsize=32_768)
def _found(own: tuple[Word, ...], text: str) -> frozenset[str]:
    fits = matches(own, words_of(text))[0]
    return frozenset(word.stem for word, fit in zip(own, fits, strict=True) if fit)
