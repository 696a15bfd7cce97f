"""The fitted score: which candidate answers best, and the chance that it is right.

`python -m benchmarks.fit_answers` writes the weights.
"""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from citewatch.tasks.answer.candidates import AnswerCandidate, AnswerModels
from citewatch.tasks.answer.features import Features, agrees, features_of
from citewatch.tasks.answer.short import is_fuller_name
from citewatch.text.questions import Question

_FULLER_WITHIN = 3.0


class Weights(NamedTuple):
    choice: Mapping[str, float]
    """Order the candidates of one question."""
    confidence: Mapping[str, float]
    """Give the log odds that the first is right."""
    floor: float
    """Below this confidence, there is no answer."""
    news_floor: float = 0.0
    """Likewise for a question on an event. Pages that tell of the story and lack the fact are many."""

    def floor_for(self, part: Question) -> float:
        is_news = part.timing.is_event or part.timing.window is not None
        return max(self.floor, self.news_floor) if is_news else self.floor


class Scored(NamedTuple):
    candidate: AnswerCandidate
    features: Features
    score: float
    """One more is about three times as likely to be the answer."""


def signals_of(models: AnswerModels, candidates: Sequence[AnswerCandidate]) -> str:
    """The name of the weights that were fitted with the models that read these candidates."""
    if not models.reranker:
        return "words+reader" if any(each.mark for each in candidates) else "words"
    return "reranker+reader" if any(each.mark for each in candidates) else "reranker"


@cache
def fitted_weights(signals: str) -> Weights:
    return Weights(**json.loads(files(__package__).joinpath("weights.json").read_bytes())[signals])


def score_candidates(part: Question, candidates: Sequence[AnswerCandidate], weights: Weights) -> list[Scored]:
    """Best first."""
    return by_score(candidates, features_of(part, candidates), weights.choice)


def by_score(
    candidates: Sequence[AnswerCandidate], features: Sequence[Features], weights: Mapping[str, float]
) -> list[Scored]:
    scored = (
        Scored(each, own, weighed(own, weights)) for each, own in zip(candidates, features, strict=True)
    )
    return sorted(scored, key=lambda each: -each.score)


def in_fullest_form(best: Scored, scored: Sequence[Scored]) -> Scored:
    """`Adrien Brody` answers better than `Brody`, if the quote that has it scores nearly as well."""
    near = (each for each in scored if each.score >= best.score - _FULLER_WITHIN)
    short = best.candidate.short
    return next((each for each in near if short and is_fuller_name(each.candidate.short or "", short)), best)


def confidence_in(chosen: Scored, part: Question, scored: Sequence[Scored], weights: Weights) -> float:
    return chance(weighed(confidence_features(chosen, part, scored), weights.confidence))


def chance(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def confidence_features(chosen: Scored, part: Question, scored: Sequence[Scored]) -> Features:
    """Its own features, and its share of the score together with the candidates that give the same answer."""
    best = max(each.score for each in scored)
    odds = [math.exp(each.score - best) for each in scored]
    same = sum(
        own
        for own, each in zip(odds, scored, strict=True)
        if each is chosen or agrees(chosen.candidate, each.candidate) or _are_listed(part, chosen, each)
    )
    return chosen.features | {"constant": 1.0, "share": same / sum(odds), f"asks_{part.shape}": 1.0}


def _are_listed(part: Question, *both: Scored) -> bool:
    """Where all the matching rows are the answer, one row is no rival of another."""
    pages = {each.candidate.page for each in both}
    return part.shape == "list" and len(pages) == 1 and all(each.candidate.quote.is_row for each in both)


def weighed(features: Features, weights: Mapping[str, float]) -> float:
    return sum(value * weights.get(name, 0.0) for name, value in features.items())
