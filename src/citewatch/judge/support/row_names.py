"""How far a claim's words name a table's cell, and whether they name another one better."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from citewatch import lang
from citewatch.judge.naming import Word, matches, naming_of
from citewatch.judge.support.signs import NEGATIVE, PAID_OUT, POSITIVE
from citewatch.text.concepts import key_terms
from citewatch.text.terms import content_words, stem
from citewatch.values.cells import CellFigure, FigureRow

_PLAIN = frozenset(word for text in lang.words("stating.plain") for word in content_words(text))
_RESULTS = lang.words("signs.result", "en")
# It has the stem of the first, and the concept of the others, and so matches each of them.
_RESULT = Word("", stem(_RESULTS[0]), "#profit")
_NAMING = frozenset(lang.words("stating.naming"))
_WAYS = frozenset({"#rise", "#fall"})
# A figure this near to another that goes by the same first words is a variant of it, and no other thing.
_VARIANT = 0.1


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
        mine, theirs = abs(self.cell.number), abs(other.cell.number)
        if (
            not other.lacking
            and other.in_name > self.in_name
            and self.unsaid_name
            and not other.unsaid_column
        ):
            return True
        if other.lacking - self.lacking or other.unsaid_name - self.unsaid_name or not other.in_place:
            return False
        if other.unsaid_column - self.unsaid_column:
            return False
        if other.in_place > self.in_place or (other.in_name > self.in_name and self.unsaid_section):
            return not other.unsaid_name
        if not other.in_place >= self.in_place or other.unsaid_section - self.unsaid_section:
            return False
        if other.unsaid_name < self.unsaid_name:
            return not (self.opens_name and abs(mine - theirs) <= max(mine, theirs) * type(mine)(_VARIANT))
        is_wider = other.unsaid_column < self.unsaid_column or other.unsaid_section < self.unsaid_section
        return is_wider and theirs > mine


def section_of(row: FigureRow) -> str:
    """The innermost label that names anything."""
    return next((label for label in reversed(row.labels[-3:]) if naming_of(label).words), "")


def column_of(cell: CellFigure) -> str:
    return " ".join(naming_of(header).text for header in cell.headers if naming_of(header).words)


def words_of(text: str) -> list[Word]:
    naming = naming_of(text)
    return [
        _RESULT._replace(text=word.text) if word.text in _RESULTS else word
        for word in (*naming.words, *naming.asides)
    ]


def named(own: Sequence[Word], said: Sequence[Word], row: FigureRow, cell: CellFigure, title: str) -> Named:
    """`own` are the claim's words for this figure, and `said` all that it has."""
    section = section_of(row)
    name, column = naming_of(row.name), naming_of(column_of(cell))
    if not name.words and not column.words:
        name = naming_of(section)

    def found_in(*texts: str) -> frozenset[str]:
        return frozenset().union(*(_found(tuple(own), text) for text in texts))

    def unsaid(words: Sequence[Word]) -> frozenset[str]:
        fits = matches(said, words)[1]
        return frozenset(
            word.stem for word, fit in zip(words, fits, strict=True) if not fit and not is_plain(word)
        )

    in_place, anywhere = found_in(row.name, *cell.headers, section), found_in(*row.labels, title)
    telling = frozenset(word.stem for word in own if not is_plain(word))
    lacking = [word for word in own if word.stem in telling - in_place - anywhere]
    unsaid_name = unsaid(name.words)
    # The sign has been compared, so a `net loss` is the row of net income, and what was `spent` that of purchases.
    if cell.number < 0 and any(NEGATIVE.fullmatch(word.text) for word in own):
        results = {word.stem for word in name.words if POSITIVE.fullmatch(word.text)}
        losses = {word.stem for word in lacking if NEGATIVE.fullmatch(word.text)}
        unsaid_name, in_place = unsaid_name - results, in_place | (losses if results else set())
        lacking = [word for word in lacking if word.stem not in losses]
    if cell.number < 0 or PAID_OUT.search(row.name):
        paid = {word.stem for word in (*lacking, *name.words) if PAID_OUT.fullmatch(word.text)}
        if any(word.stem in paid for word in lacking):
            unsaid_name, lacking = unsaid_name - paid, [word for word in lacking if word.stem not in paid]
    first = next((word for word in name.words if not is_plain(word)), None)
    return Named(
        row,
        cell,
        found_in(row.name) & telling,
        in_place & telling,
        frozenset(word.stem for word in lacking),
        unsaid_name,
        frozenset() if column.is_whole else unsaid(column.words),
        frozenset() if naming_of(section).is_whole else unsaid(naming_of(section).words),
        first is not None and first.stem not in unsaid_name,
    )


@lru_cache(maxsize=32_768)
def _found(own: tuple[Word, ...], text: str) -> frozenset[str]:
    fits = matches(own, words_of(text))[0]
    return frozenset(word.stem for word, fit in zip(own, fits, strict=True) if fit)


@lru_cache(maxsize=32_768)
def is_plain(word: Word) -> bool:
    """It only says that a figure is reported, or that it rose or fell."""
    return word.text in _PLAIN or (key_terms(word.text) <= _WAYS and word.text not in _NAMING)
