"""Judging a claim by rows of figures. Code finds each figure's cell, and words or a model say if that is meant."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from citewatch.judge.naming import section_of
from citewatch.judge.support.cells import denies, goes_as_said
from citewatch.judge.support.figures import unsupported_values
from citewatch.judge.support.index import SentenceIndex
from citewatch.judge.support.names import stranger_in
from citewatch.judge.support.premise import Judgement, Objection, Premise, SourceSpan
from citewatch.judge.support.row_claim import RowClaim
from citewatch.judge.support.row_context import column_of, introduction, over
from citewatch.judge.support.row_names import Named
from citewatch.judge.support.row_reasons import contradiction, in_another_column, unconfirmed
from citewatch.judge.support.row_sentence import as_premise, plain_sentence
from citewatch.judge.support.tables import Lookup
from citewatch.text.facts import missing_names
from citewatch.text.negation import is_negated
from citewatch.values.cells import figures_of

_IN_ITS_WORDS = "The source's table has this figure, in a row of that name."
_MOST_FIGURES = 12
_MOST_TRIED = 3

Judge = Callable[[Premise, bool], Judgement]
"""The verdict on the claim, given plain sentences and whether its words alone may settle it."""


class _Match(NamedTuple):
    lookup: Lookup
    found: Named

    @property
    def span(self) -> SourceSpan:
        return SourceSpan(self.lookup.claim.source, self.found.row.start, self.found.row.end)

    @property
    def around(self) -> str:
        """All the words over the cell."""
        row = self.found.row
        return "\n".join([*over(self.lookup.figures, row), row.name, *self.found.cell.headers])


class RowReading:
    """One claim against the rows among the sentences of an index."""

    def __init__(self, claim: str, index: SentenceIndex, judge: Judge) -> None:
        self._claim, self._index, self._judge = claim, index, judge
        self._lookups: dict[int, list[Lookup]] = {}
        """For each figure, by where it starts, one in each document."""
        for own in (RowClaim(claim, source) for source in index.sources if source.document.cells):
            for stated in own.figures[:_MOST_FIGURES]:
                self._lookups.setdefault(stated.quantity.start, []).append(Lookup(own, stated))

    def support(self) -> Judgement | None:
        """None unless cells give its figures and it speaks of them. Prose may give some of the figures."""
        options = [own for lookups in self._lookups.values() if (own := self._giving(lookups))]
        for attempt in range(max(map(len, options), default=0)):
            if judgement := self._speaks_of([own[min(attempt, len(own) - 1)] for own in options]):
                return judgement
        return None

    def refuses(self, premise: Premise) -> bool:
        """Whether it only looks as if it gave a figure of the claim."""
        prose = "\n".join(each.text for each in premise.sentences if not is_row(each))
        lacking = {value.start for value in unsupported_values(self._claim, prose)}
        for start in lacking & self._lookups.keys():
            alike = [
                match
                for match in self._alike(self._lookups[start])
                if any(map(match.span.overlaps, premise.sentences))
            ]
            if alike and all(map(self._is_refused, alike)):
                return True
        return any(_is_stated_otherwise(lookups, premise) for lookups in self._lookups.values())

    def refusal(self) -> Judgement | None:
        """What the rows show of why it fails: that its row has another figure, owner or name. Else None."""
        for lookups in self._lookups.values():
            if not self._giving(lookups):
                for match in self._meant(lookups):
                    return contradiction(*match).as_judgement([match.span])
        for lookups in self._lookups.values():
            for match in islice(self._alike(lookups), 1):
                name = self._stranger(match) if match.found.in_place else None
                if name and (judgement := self._of_stranger(match, name)):
                    return judgement
        giving = [self._giving(lookups) for lookups in self._lookups.values()]
        if len(giving) == 1 and giving[0] and giving[0][0].found.in_place and not is_negated(self._claim):
            return unconfirmed(*giving[0][0])
        return None

    def _of_stranger(self, match: _Match, name: str) -> Judgement | None:
        """The claim gives the cell to a name that is not over it. None if the nearest sentence has that name."""
        lookup, found = match
        own = [cell for cell in lookup.in_period(found.row) if not missing_names(name, column_of(cell))]
        if len(own) == 1 and own[0].text != found.cell.text and not is_negated(self._claim):
            return in_another_column(found, own[0], name).as_judgement([match.span])
        if any(name in each.text for each in (match.span, *self._near[:1])):
            return None
        return Objection(f"The source does not name {name} in this.", lacking=name).as_judgement()

    def shortfall(self) -> Judgement | None:
        """Where the source has the first figure that fails. None if no row has one of its figures."""
        giving = [(self._giving(lookups), lookups) for lookups in self._lookups.values()]
        failing = (match for own, lookups in giving if not own for match in self._alike(lookups))
        inexact = (own[0] for own, _ in giving if own and not own[0].found.is_exact)
        match = next(chain(failing, inexact), None)
        return unconfirmed(*match) if match else None

    def _alike(self, lookups: Sequence[Lookup]) -> Iterator[_Match]:
        matches = (_Match(lookup, found) for lookup in lookups for found in lookup.alike)
        return (match for match in matches if self._index.has(match.span))

    def _giving(self, lookups: Sequence[Lookup]) -> list[_Match]:
        """The few cells most likely to be meant. Of those that go by the same words, only the first."""
        found: dict[tuple[str, ...], _Match] = {}
        for match in self._alike(lookups):
            lookup, one = match
            words = (one.row.name, section_of(one.row), column_of(one.cell))
            is_new = len(found) < _MOST_TRIED and words not in found and one in lookup.giving
            if is_new and not self._stranger(match) and not lookup.rival_of(one):
                found[words] = match
        return list(found.values())

    def _is_refused(self, match: _Match) -> bool:
        lookup, one = match
        # A price list may leave its owner to its address, and a table of years does not.
        if (lookup.figures.document.subject or one.cell.period) and self._stranger(match):
            return True
        is_denied = denies(lookup.stated, lookup.figures, one.row, one.cell)
        return is_denied or bool(lookup.other_party(one) or lookup.rival_of(one))

    def _stranger(self, match: _Match) -> str | None:
        before = introduction(match.lookup.figures, match.found.row)
        return stranger_in(match.lookup.claim.rest, match.span.source, f"{before}\n{match.around}")

    def _speaks_of(self, matches: Sequence[_Match], *, is_mistaken: bool = False) -> Judgement | None:
        # The 4.5% of `4.5% notes` names a row, and needs no cell.
        around = "\n".join(match.around for match in matches)
        unnamed = {value.start for value in unsupported_values(self._claim, around)}
        matches = [match for match in matches if match.lookup.stated.quantity.start in unnamed] or matches
        left = (unnamed & self._lookups.keys()) - {match.lookup.stated.quantity.start for match in matches}
        prose = self._prose_with(left)
        if prose is None or len(matches[0].lookup.claim.figures) > _MOST_FIGURES:
            return None
        rows = list({match.span[1:]: match.span for match in matches}.values())
        way = True if is_mistaken else _goes_as_said(matches)
        if way is False:
            return None
        is_simple = way and not prose and not is_negated(self._claim)
        if is_simple and all(found.is_described for _, found in matches):
            is_exact = all(found.is_exact for _, found in matches)
            return Judgement("supported", _IN_ITS_WORDS, rows, is_close=not is_exact, is_by_cells=True)
        sentences = [plain_sentence(lookup.claim, lookup.stated, found) for lookup, found in matches]
        premise = as_premise([*sentences, *(each.text for each in prose)], rows[0].source)
        is_named = all(found.opens_name or not found.unsaid_name for _, found in matches)
        judgement = self._judge(premise, is_named and not any(found.unsaid_column for _, found in matches))
        if judgement.verdict != "supported":
            return None
        # A model alone hardly tells one kind of sum from another.
        is_close = judgement.is_close or not all(found.in_place for _, found in matches)
        return judgement._replace(sentences=[*rows, *prose], is_close=is_close, is_by_cells=not prose)

    def _prose_with(self, starts: set[int]) -> list[SourceSpan] | None:
        """A sentence for each of these figures. None if one has none."""
        found = []
        for start in starts:
            giving = (
                each
                for each in self._near
                if all(value.start != start for value in unsupported_values(self._claim, each.text))
                and not _is_stated_otherwise(self._lookups[start], Premise([each]))
            )
            if not (sentence := next(giving, None)):
                return None
            found.append(sentence)
        return list({each[1:]: each for each in found}.values())

    @cached_property
    def _near(self) -> list[SourceSpan]:
        return [each for each in self._index.near(self._claim) if not is_row(each)]

    def _meant(self, lookups: Sequence[Lookup]) -> Iterator[_Match]:
        """Cells that the claim speaks of and that do not give its figure, those with its digits first."""
        alike = [match for match in self._alike(lookups) if not self._stranger(match)]
        wrong = [
            match
            for match in alike
            if denies(match.lookup.stated, match.lookup.figures, match.found.row, match.found.cell)
            and (
                match.found.cell.period
                or not match.lookup.stated.periods
                or match.lookup.in_period(match.found.row)
            )
        ]
        yield from (
            match for match in wrong if match.found.is_exact and not match.lookup.rival_of(match.found)
        )
        for lookup in lookups:
            exact = (found for found in lookup.others if found.is_exact and found.in_name)
            match = next((_Match(lookup, found) for found in exact), None)
            # Elsewhere on the page, a cell that was not quoted may give the figure.
            is_given = any(found.is_exact and not lookup.rival_of(found) for found in lookup.giving)
            if match and not is_given and not self._stranger(match):
                yield match
        if len(self._lookups) == 1:
            likely = [
                match for match in wrong[:1] if match.found.in_name and not match.lookup.rival_of(match.found)
            ]
            yield from (match for match in likely if self._speaks_of([match], is_mistaken=True))


def is_row(sentence: SourceSpan) -> bool:
    document = sentence.source.document
    return bool(document.cells) and figures_of(document).row_at(sentence.start) is not None


def _is_stated_otherwise(lookups: Sequence[Lookup], premise: Premise) -> bool:
    cited = (lookup for lookup in lookups if lookup.claim.source is premise.sentences[0].source)
    return any(lookup.is_stated_otherwise(premise) for lookup in cited)


def _goes_as_said(matches: Sequence[_Match]) -> bool | None:
    """Whether each figure rose or fell as the claim says. None if its row does not show that."""
    ways = [goes_as_said(lookup.stated, lookup.figures, found.row, found.cell) for lookup, found in matches]
    return False if False in ways else None if None in ways else True
