"""Finding the cells of a document that a claim's figure may be: by their value, and by the claim's words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

from citewatch.judge.naming import Word, is_plain, matches, naming_of, section_of, words_in
from citewatch.judge.owner import other_party
from citewatch.judge.support.cells import gives, has_digits, has_period, has_size, has_unit
from citewatch.judge.support.premise import Premise, SourceSpan
from citewatch.judge.support.row_claim import RowClaim
from citewatch.judge.support.row_context import is_consolidated
from citewatch.judge.support.row_names import Named, found_in, named, words_of
from citewatch.judge.support.segments import has_unsaid_segment
from citewatch.judge.support.signs import is_reached, speaks_of_change
from citewatch.judge.support.stated import StatedFigure, stated_figures
from citewatch.values.cells import CellFigure, FigureRow, Figures, figures_of

# A sheet with more cells is looked up by its keys, as sentences are.
LARGEST_DOCUMENT = 40_000
# With fewer digits, a figure matches some cell by chance.
LEAST_STEPS = 100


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
        meant = (each for each in found if not self._is_by_chance(each))
        return sorted([*meant, *self._nils()], key=lambda each: (each.rank, each.row.start))

    def _is_by_chance(self, one: Named) -> bool:
        """Some cell of a report has any two digits, as `Colorado: 23` has those of a margin of 23%."""
        is_short = abs(one.cell.number) < LEAST_STEPS * one.cell.step
        return bool(self.figures.document.subject) and is_short and not (one.in_place or one.is_just_total)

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

    def is_stated_otherwise(self, premise: Premise) -> bool:
        """Whether a report's sentence gives it for some part of what the claim names."""
        if not self.figures.document.subject:
            return False
        if any(each.in_name and not self.rival_of(each) for each in self.giving):
            return False
        words = tuple(self.claim.words_by_figure[self.stated])
        shared = found_in(words, premise.labelled_text)
        if self._is_said_of_a_segment(premise, words):
            return True
        if self._is_of_change and not is_reached(self.stated):
            return False
        size = abs(self.stated.quantity.readings[0].value)
        return any(
            other.lacking.isdisjoint(shared)
            for other in self.others
            if other.is_headline or (other.is_exact and other.in_name and other.cell.number > size)
        )

    def _is_said_of_a_segment(self, premise: Premise, words: tuple[Word, ...]) -> bool:
        """By the sentence's subject or its heading, where the claim names a line of the whole company."""
        quantity = self.stated.quantity.unsigned
        giving = [
            sentence
            for sentence in premise.sentences
            if any(quantity.supported_by(each.quantity.unsigned) for each in stated_figures(sentence.text))
        ]
        if not giving or any(sentence.is_in_row for sentence in giving):
            return False
        rows = (
            row for row in self._rows.sharing(words) if is_consolidated(row) or naming_of(row.name).is_whole
        )
        lines = [self._named(row, cell) for row in rows for cell in self.figures.of(row)[:1]]
        lines = [line for line in lines if line.in_name and not line.unsaid_name and self._may_mean(line)]

        def is_of_a_segment(sentence: SourceSpan, line: Named) -> bool:
            own = words_in(sentence.text)
            fits = matches([word for word in words if word.stem in line.in_name], own)[1]
            at = next((index for index, fit in enumerate(fits) if fit), 0)
            texts = [own[:at]] if at and not own[at].follows else []
            if line.lacking.isdisjoint(found_in(words, Premise([sentence]).labelled_text)):
                texts += [naming_of(label).words for label in sentence.own_labels[-2:]]
            return has_unsaid_segment(texts, self.claim.words, self.figures)

        return any(all(is_of_a_segment(sentence, line) for sentence in giving) for line in lines)

    def _may_mean(self, whole: Named) -> bool:
        """The claim names no one but the owner and what stands over that cell."""
        return self.claim.parties.isdisjoint(whole.lacking)

    def _rival(self, one: Named) -> Named | None:
        rivals = (other for other in self.others if self._can_rival(other, one))
        return next(
            (
                other
                for other in rivals
                if one.is_outdone_by(other) or (one.is_a_share_of(other) and self._may_mean(other))
            ),
            None,
        )

    def _can_rival(self, other: Named, one: Named) -> bool:
        """A share is no rival of a sum, nor a figure of another time where the claim gives none."""
        years = [
            max(each.cell.period.years, default=0) if each.cell.period else None for each in (one, other)
        ]
        is_dated_alike = years[0] == years[1] or (not years[0] and len(self.stated.periods) == 1)
        return (other.cell.unit == "%") == (one.cell.unit == "%") and is_dated_alike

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


def _first_digits(number: float) -> str:
    return f"{abs(number):e}"[:3]
