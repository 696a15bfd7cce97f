"""Finding the cells of a document that a claim's figure may be: by their value, and by the claim's words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

from citewatch.judge.naming import Word, is_plain, matches, naming_of, section_of
from citewatch.judge.owner import other_party
from citewatch.judge.support.cells import gives, has_digits, has_period, has_size, has_unit
from citewatch.judge.support.row_claim import RowClaim
from citewatch.judge.support.row_names import Named, found_in, named, words_of
from citewatch.judge.support.signs import speaks_of_change
from citewatch.judge.support.stated import StatedFigure
from citewatch.values.cells import CellFigure, FigureRow, Figures, figures_of

# A sheet with more cells is looked up by its keys, as sentences are.
LARGEST_DOCUMENT = 40_000


class _Rows:
    """What is worked out once for a document."""

    def __init__(self, figures: Figures) -> None:
        self.figures = figures
        self.rows = figures.rows if len(figures.document.cells) <= LARGEST_DOCUMENT else []

    @cached_property
    def by_digits(self) -> dict[str, list[tuple[FigureRow, CellFigure]]]:
        found = defaultdict(list)
        for row in self.rows:
            for cell in self.figures.of(row):
                found[_first_digits(float(cell.number))].append((row, cell))
        return found

    @cached_property
    def by_words(self) -> dict[str, list[FigureRow]]:
        found = defaultdict(list)
        for row in self.rows:
            for text in {
                row.name,
                section_of(row),
                *(header for cell in row.cells for header in cell.headers),
            }:
                found[text].append(row)
        return found

    def near_in_digits(self, value: float) -> Iterator[tuple[FigureRow, CellFigure]]:
        """With room for any rounding and for `over`."""
        firsts = dict.fromkeys(_first_digits(value * share / 100) for share in range(78, 128))
        return (each for digits in firsts for each in self.by_digits.get(digits, ()))

    def sharing(self, words: Sequence[Word]) -> Iterable[FigureRow]:
        telling = [word for word in words if not is_plain(word)]
        rows = (rows for text, rows in self.by_words.items() if any(matches(telling, words_of(text))[0]))
        return {row.start: row for own in rows for row in own}.values()


_rows = lru_cache(maxsize=32)(_Rows)


class Lookup:
    """One figure of a claim in one document."""

    def __init__(self, claim: RowClaim, stated: StatedFigure) -> None:
        self.claim, self.stated = claim, stated
        self.figures = figures_of(claim.source.document)
        self._rows = _rows(self.figures)
        self._is_of_change = speaks_of_change(stated)

    @cached_property
    def alike(self) -> list[Named]:
        """The cells that have its digits, in any scale, sign and period. The best named come first."""
        near = self._rows.near_in_digits(self.stated.quantity.readings[0].value)
        found = (self._named(row, cell) for row, cell in near if has_digits(self.stated, cell))
        return sorted([*found, *self._nils()], key=lambda each: (each.rank, each.row.start))

    def _nils(self) -> Iterator[Named]:
        """Dashes are all alike, so only a row that the claim names may give its zero."""
        if self.stated.quantity.readings[0].value == 0:
            for row in self._rows.sharing(self.claim.words_by_figure[self.stated]):
                found = (self._named(row, nil) for nil in self.figures.nils_of(row))
                yield from (each for each in found if each.is_described and has_unit(self.stated, each.cell))

    @cached_property
    def giving(self) -> list[Named]:
        found = (each for each in self.alike if gives(self.stated, self.figures, each.row, each.cell))
        return [each for each in found if not self.other_party(each)]

    def other_party(self, one: Named) -> str | None:
        """Whose figures its table has, if they are not the owner's and the claim does not say so."""
        return other_party(one.row.labels[-3:], self.claim.source, self.claim.text)

    @cached_property
    def others(self) -> list[Named]:
        """The cells for its period that share words with it and have another size. The best named come first."""
        found = (
            self._named(row, cell)
            for row in self._rows.sharing(self.claim.words_by_figure[self.stated])
            for cell in self.in_period(row)
            if not has_size(self.stated, cell)
        )
        return sorted(found, key=lambda each: (each.rank, -abs(each.cell.number)))

    def in_period(self, row: FigureRow) -> list[CellFigure]:
        """The row's cells that could stand in its place."""
        return [
            cell
            for cell in self.figures.of(row)
            if has_unit(self.stated, cell) and has_period(self.stated, self.figures, row, cell)
        ]

    def rival_of(self, one: Named) -> Named | None:
        """A cell that the claim names better than this one, and than any that repeats this one's number."""
        repeats = [each for each in self.giving if abs(each.cell.number) == abs(one.cell.number)]
        if any(each.is_exact and not self._rival(each) for each in repeats):
            return None
        return self._rival(one)

    def is_stated_otherwise(self, text: str) -> bool:
        """Whether the group's statements have another figure, under all the words that `text` shares with the claim."""
        if self._is_of_change or not (self.stated.periods and self.figures.document.subject):
            return False
        if any(each.in_name and not self.rival_of(each) for each in self.giving):
            return False
        shared = found_in(tuple(self.claim.words_by_figure[self.stated]), text)
        return any(other.is_headline and other.lacking.isdisjoint(shared) for other in self.others)

    def _rival(self, one: Named) -> Named | None:
        return next(
            (other for other in self.others if _can_rival(other, one) and one.is_outdone_by(other)), None
        )

    def _named(self, row: FigureRow, cell: CellFigure) -> Named:
        own = self.claim.words_by_figure[self.stated]
        return named(
            own,
            self.claim.words,
            row,
            cell,
            self.figures,
            of_change=self._is_of_change,
            of_total=naming_of(self.stated.clause).is_whole,
        )


def _can_rival(other: Named, one: Named) -> bool:
    """A share is no rival of a sum, nor a figure of another time where the claim gives none."""
    years = [max(each.cell.period.years, default=0) if each.cell.period else None for each in (one, other)]
    return (other.cell.unit == "%") == (one.cell.unit == "%") and years[0] == years[1]


def _first_digits(number: float) -> str:
    return f"{abs(number):e}"[:3]
