"""The figure that answers a question, or the figures that it would have to be worked out from.

`python -m benchmarks.fit_figures` writes the weights.
"""

import math
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from citewatch.judge.naming import naming_of
from citewatch.models.document import Source
from citewatch.tasks.answer.figures.asked import asked_of
from citewatch.tasks.answer.figures.candidates import gather_figures
from citewatch.tasks.answer.figures.tables import FigureCandidate, is_same_figure
from citewatch.tasks.answer.score import Weights, chance, fitted_weights, weighed
from citewatch.tasks.rank.ranker import Ranker
from citewatch.text.questions import Question

# These say that the question wants more than the figure, and not that it is about another row.
OF_A_CALCULATION = ("operation", "years_unmatched")
_OTHERS_NEAR_BEST = 3.0
_MOST_SHOWN = 20
_INPUTS_ROW_FITS = 0.5


class ScoredFigure(NamedTuple):
    candidate: FigureCandidate
    score: float


class FigurePick(NamedTuple):
    best: FigureCandidate
    confidence: float
    floor: float
    agreeing: Sequence[FigureCandidate] = ()
    rivals: Sequence[FigureCandidate] = ()
    """The best of each other page that would answer alone, with the same figure and with another."""
    inputs: Sequence[FigureCandidate] = ()
    """The nearest rows, if it asks for something that has to be calculated."""
    operations: frozenset[str] = frozenset()
    """The words by which it asks for that."""
    nearest: Sequence[FigureCandidate] = ()

    @property
    def settles(self) -> bool:
        """Whether no sentence need be read. A plain cell, with no period or scale, may have a rival in prose."""
        return self.answers and self.is_reported

    @property
    def is_reported(self) -> bool:
        """The best has a period, a scale or an owner, as a statement's figures do."""
        figure = self.best.figure
        has_period = figure.period is not None or bool(naming_of(" ".join(figure.headers)).term)
        return has_period or figure.step > 1 or bool(self.best.source.document.subject)

    @property
    def pages(self) -> set[str]:
        """The retrieval ids of those that have the figure, dispute it, or have what it is calculated from."""
        found = [self.best, *self.agreeing, *self.rivals] if self.answers else self.inputs
        if not (self.answers or self.names_its_inputs):
            return set()
        return {each.source.retrieval.retrieval_id for each in found}

    @property
    def names_its_inputs(self) -> bool:
        return any(each.features["precision"] >= _INPUTS_ROW_FITS for each in self.inputs)

    @property
    def answers(self) -> bool:
        return self.confidence >= self.floor and not self.inputs


class FigurePicks:
    """The figure for each part of a question. Review picks it, and the answer has it while its pages stand."""

    def __init__(self) -> None:
        self._picks: dict[str, tuple[set[str], FigurePick | None]] = {}

    def of(self, part: Question, sources: Collection[Source], ranker: Ranker) -> FigurePick | None:
        pages = {source.retrieval.retrieval_id for source in sources}
        weighed_pages, pick = self._picks.get(part.text, (set(), None))
        shown = [*pick.nearest, *pick.inputs, *pick.agreeing, *pick.rivals] if pick else []
        used = {each.source.retrieval.retrieval_id for each in shown}
        if not used <= pages <= weighed_pages:
            pick = pick_figure(part, sources, ranker)
            self._picks[part.text] = pages, pick
        return pick


def pick_figure(part: Question, sources: Iterable[Source], ranker: Ranker) -> FigurePick | None:
    """None if no row of figures has a word of the question."""
    candidates = figure_candidates(part, sources, ranker)
    if not candidates:
        return None
    weights = fitted_weights("figures+embedder" if ranker.embedder_for(part.text) else "figures")
    scored = in_order(candidates, weights)
    best, nearest = scored[0].candidate, [each.candidate for each in scored[:_MOST_SHOWN]]
    if any(best.features.get(name) for name in OF_A_CALCULATION):
        inputs = [
            each.candidate
            for each in scored
            if each.candidate.row.cells
            and (each.candidate.is_owners or not each.candidate.features["stranger"])
        ]
        return FigurePick(
            best, 0.0, weights.floor, inputs=inputs[:_MOST_SHOWN], operations=best.operations, nearest=nearest
        )
    others = [
        own[0].candidate
        for own in _by_page(scored)[1:]
        if own[0].score >= scored[0].score - _OTHERS_NEAR_BEST and _confidence(own, weights) >= 0.5
    ]
    agreeing = [each for each in others if is_same_figure(each.figure, best.figure)]
    rivals = [each for each in others if _disputes(each, best)]
    # A page that disputes it is shown doing so, and makes the reading of this one no less sure.
    disputing = {each.source.candidate_id for each in rivals}
    undisputed = [each for each in scored if each.candidate.source.candidate_id not in disputing]
    return FigurePick(
        best, _confidence(undisputed, weights), weights.floor, agreeing, rivals, nearest=nearest
    )


def may_want_a_figure(part: Question) -> bool:
    is_for_a_date = part.kinds & {"date", "version"} and not part.asks_how_much
    return part.shape in ("fact", "list") and part.form != "name" and not is_for_a_date


def figure_candidates(part: Question, sources: Iterable[Source], ranker: Ranker) -> list[FigureCandidate]:
    """If a document is the named subject's own, no other has a say."""
    if not may_want_a_figure(part):
        return []
    asked = [(asked_of(part, source), source) for source in sources]
    owned = [(each, source) for each, source in asked if each.is_owners]
    return [
        candidate
        for each, source in owned or asked
        for candidate in gather_figures(each, source, lambda: ranker.embedder_for(part.text))
    ]


def in_order(candidates: Sequence[FigureCandidate], weights: Weights) -> list[ScoredFigure]:
    scored = (ScoredFigure(each, weighed(each.features, weights.choice)) for each in candidates)
    return sorted(scored, key=lambda each: -each.score)


def confidence_features(scored: Sequence[ScoredFigure]) -> dict[str, float]:
    """The first one's own, and its share of the score together with the cells that have the same figure."""
    best = scored[0]
    odds = [math.exp(each.score - best.score) for each in scored]
    same = sum(
        own
        for own, each in zip(odds, scored, strict=True)
        if is_same_figure(each.candidate.figure, best.candidate.figure)
    )
    return best.candidate.features | {"constant": 1.0, "share": same / sum(odds)}


def _confidence(scored: Sequence[ScoredFigure], weights: Weights) -> float:
    return chance(weighed(confidence_features(scored), weights.confidence))


def _by_page(scored: Sequence[ScoredFigure]) -> list[list[ScoredFigure]]:
    pages: dict[str, list[ScoredFigure]] = {}
    for each in scored:
        pages.setdefault(each.candidate.source.candidate_id, []).append(each)
    return list(pages.values())


def _disputes(one: FigureCandidate, other: FigureCandidate) -> bool:
    mine, theirs = one.figure, other.figure
    is_same_time = not (mine.period and theirs.period) or mine.period.fit(theirs.period) != "other"
    is_same_unit = not (mine.unit and theirs.unit) or mine.unit == theirs.unit
    return is_same_time and is_same_unit and not is_same_figure(mine, theirs)
