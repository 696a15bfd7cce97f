"""A claim as it is compared with the tables of one document: its figures, their words, and whose they are."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from citewatch import lang
from citewatch.judge.naming import Word, is_plain
from citewatch.judge.support.names import owner_spans, without_owner
from citewatch.judge.support.row_names import words_of
from citewatch.judge.support.signs import is_a_change
from citewatch.judge.support.stated import StatedFigure, stated_figures
from citewatch.models.document import Source
from citewatch.text.languages import is_english
from citewatch.values.numerals import Number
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
        return [self._as_meant(figure) for figure in stated_figures(self.rest)]

    @cached_property
    def words(self) -> list[Word]:
        """With its figures, which may be part of a row's name. `Rose 3%` speaks of a change."""
        is_change = any(map(is_a_change, self.figures))
        return [*words_of(self.rest), *(words_of(_CHANGE) if is_change else ())]

    @cached_property
    def words_by_figure(self) -> dict[StatedFigure, list[Word]]:
        """A figure with no words of its own, as in `up from $5`, has those of the one before."""
        return dict(zip(self.figures, self._own_words(), strict=True))

    def _own_words(self) -> Iterator[list[Word]]:
        last = words_of(self._without_figures(self.rest))
        for figure in self.figures:
            own = words_of(self._without_figures(figure.clause))
            last = last if all(map(is_plain, own)) else own
            yield last

    def _without_figures(self, text: str) -> str:
        for figure in sorted(self.figures, key=lambda each: -len(each.quantity.text)):
            text = text.replace(figure.quantity.text, " ")
        return text

    def _as_meant(self, figure: StatedFigure) -> StatedFigure:
        """`$6,140 (in millions)` is scaled, and in English `3.236 million` has a decimal point."""
        readings = figure.quantity.readings[: 1 if is_english(self.text) else None]
        note = next(filter(None, map(scale_note, _IN_BRACKETS.findall(self.text))), None)
        if note and readings[0].step <= 1 and figure.quantity.kind != "percent":
            factor = note.scales[0].factor
            readings = tuple(Number(value * factor, step * factor) for value, step in readings)
        return figure._replace(quantity=replace(figure.quantity, readings=readings))
