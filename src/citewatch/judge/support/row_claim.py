"""A claim as it is compared with the tables of one document: its figures, their words, and whose they are."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from citewatch import lang
from citewatch.judge.naming import Word, is_plain
from citewatch.judge.support.names import owner_spans, without_owner
from citewatch.judge.support.row_context import stems_of
from citewatch.judge.support.row_names import words_of
from citewatch.judge.support.segments import segments_in
from citewatch.judge.support.signs import is_a_change
from citewatch.judge.support.stated import StatedFigure, stated_figures
from citewatch.models.document import Source
from citewatch.text.facts import read_names
from citewatch.text.languages import is_english
from citewatch.values.cells import figures_of
from citewatch.values.numerals import Number, lower
from citewatch.values.scale import scale_note

_CHANGE = " ".join(lang.words("signs.change"))
_IN_BRACKETS = re.compile(r"\([^()\d]+\)")


class RowClaim:
    def __init__(self, claim: str, source: Source) -> None:
        self.text, self.source = claim, source
        spans = owner_spans(claim, source)
        self.owner = claim[slice(*spans[0])] if spans else ""
        """As the claim names it."""
        self.rest = without_owner(claim, source)
        """With the owner blanked, whose name may look like a figure."""

    @cached_property
    def figures(self) -> list[StatedFigure]:
        found = []
        for figure in stated_figures(self._without_ages()):
            clause = self.rest[_place_of(figure)]
            found.append(self._as_meant(figure._replace(clause=clause, lead=clause[: len(figure.lead)])))
        return found

    @cached_property
    def words(self) -> list[Word]:
        """With its figures, which may be part of a row's name. `Rose 3%` speaks of a change."""
        is_change = any(map(is_a_change, self.figures))
        return [*words_of(self.rest), *(words_of(_CHANGE) if is_change else ())]

    @cached_property
    def words_by_figure(self) -> dict[StatedFigure, list[Word]]:
        """A figure with no words of its own, as in `up from $5`, has those of the one before."""
        return dict(zip(self.figures, self._own_words(), strict=True))

    @cached_property
    def parties(self) -> frozenset[str]:
        """The stems of its names, and of the owner's segments that it names."""
        names = " ".join(name.text for name in read_names(self.rest) if name.sure)
        segments = segments_in([self.words], figures_of(self.source.document))
        return stems_of(names).union(*segments)

    def _own_words(self) -> Iterator[list[Word]]:
        rest = self._without_figures()
        last = words_of(rest)
        for figure in self.figures:
            own = words_of(rest[_place_of(figure)])
            last = last if all(map(is_plain, own)) else own
            yield last

    def _without_ages(self) -> str:
        """A row's name, such as `Three to six months`, is words and no figures of the claim."""
        rest, quantities = self.rest, [each.quantity for each in stated_figures(self.rest)]
        lengths = [each for each in quantities if each.kind == "duration"]
        for row in figures_of(self.source.document).rows if 0 < len(lengths) < len(quantities) else ():
            start = lower(self.rest).find(lower(row.name))
            end = start + len(row.name)
            if start >= 0 and any(start <= each.start and each.end <= end for each in lengths):
                rest = rest[:start] + " " * len(row.name) + rest[end:]
        return rest

    def _without_figures(self) -> str:
        """Blanked by place, since a 3 is in `March 31` too."""
        rest = self.rest
        for quantity in (figure.quantity for figure in self.figures):
            rest = rest[: quantity.start] + " " * (quantity.end - quantity.start) + rest[quantity.end :]
        return rest

    def _as_meant(self, figure: StatedFigure) -> StatedFigure:
        """`$6,140 (in millions)` is scaled, and in English `3.236 million` has a decimal point."""
        readings = figure.quantity.readings[: 1 if is_english(self.text) else None]
        note = next(filter(None, map(scale_note, _IN_BRACKETS.findall(self.text))), None)
        if note and readings[0].step <= 1 and figure.quantity.kind != "percent":
            factor = float(note.scales[0].factor)
            readings = tuple(Number(value * factor, step * factor) for value, step in readings)
        return figure._replace(quantity=replace(figure.quantity, readings=readings))


def _place_of(figure: StatedFigure) -> slice:
    """Of its clause, in the claim."""
    start = figure.quantity.start - len(figure.lead)
    return slice(start, start + len(figure.clause))
