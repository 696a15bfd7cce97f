"""Fits the weights that choose a table's figure and give its confidence, on the part that is not set aside."""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.figure_data import FigureQuestion, annual, lesser_rows, tatqa
from benchmarks.fit_answers import WEIGHTS, save
from benchmarks.fitting import chance, matrix, minimum, softmax_weights
from benchmarks.model_cache import cache_model_outputs
from citewatch.settings.root import Settings
from citewatch.tasks.answer.figures.features import add_standing
from citewatch.tasks.answer.figures.pick import confidence_features, figure_candidates, in_order
from citewatch.tasks.answer.figures.tables import FigureCandidate, name_key
from citewatch.tasks.answer.score import Weights, weighed
from citewatch.tasks.rank.ranker import Ranker
from citewatch.text.questions import read_question
from citewatch.values.covering import PER_SHARE

FOLDS = 6
FLOOR = 0.55
PENALTY = 1.0
# The reports' questions repeat seven facts, and would drown those that people wrote.
SET_WEIGHTS = {"annual": 0.5, "rows": 0.3, "absent": 0.08, "calculated": 0.5}
OF_THE_EMBEDDER = ("meaning", "meaning_in_section", "meaning_gap", "reworded")
# Too few questions have these features to fit them from nothing, so their weights are drawn to these values.
PRIORS = {
    "stranger": -3.0,
    "period_unsaid": -1.5,
    "other_span": -3.0,
    "change_unasked": -3.0,
    "column_unasked": -1.5,
    "percentage_unasked": -2.0,
    "mostly_unasked": -1.0,
    "smaller_namesake": -1.0,
    "per_share_mismatch": -4.0,
    "undated": -1.0,
    "whole_elsewhere": -7.0,
    "larger_rival": -5.0,
    "unnamed_and_unasked": -2.0,
    "called_so": 2.0,
    "only_called_so": 6.0,
    "rare_unasked": -2.0,
    "part_beside_total": -2.0,
    "share_unasked": -4.0,
    "same_name": 1.0,
    "part_for_total": -2.0,
    "recall": 2.0,
    "precision": 2.0,
    "words_lacking": -1.0,
    "name_unasked": -1.0,
}


class Example(NamedTuple):
    question: FigureQuestion
    fold: int
    candidates: list[FigureCandidate]

    @property
    def weight(self) -> float:
        return SET_WEIGHTS.get(self.question.set_name, 1.0)

    def is_right(self, candidate: FigureCandidate) -> bool:
        """Whatever its scale, which is read and not chosen."""
        return self.question.has_digits_of(float(candidate.figure.number))


def examples(data: Path) -> Iterator[Example]:
    ranker, groups = Ranker(Settings()), {}
    for question in chain(annual(data, aside=False), lesser_rows(data), tatqa(data, aside=False)):
        if candidates := figure_candidates(read_question(question.text), question.sources, ranker):
            example = Example(question, groups.setdefault(question.group, len(groups)) % FOLDS, candidates)
            yield example
            if question.set_name in ("annual", "rows", "stated") and (rest := _without_its_rows(example)):
                yield Example(question._replace(set_name="absent", numbers=[]), example.fold, rest)


def _without_its_rows(example: Example) -> list[FigureCandidate]:
    """What is left where a source lacks the figure. The best of the rest must not then seem sure."""
    right = {name_key(each.row) for each in example.candidates if example.is_right(each)}
    rest = [
        each._replace(features=dict(each.features))
        for each in example.candidates
        if name_key(each.row) not in right
    ]
    if not (right and rest):
        return []
    add_standing(rest, is_per_share=bool(PER_SHARE.search(example.question.text)))
    nearest = max(each.features["meaning_gap"] for each in rest)
    for each in rest:
        each.features["meaning_gap"] -= nearest
    return rest


def fit_choice(training: Sequence[Example], without: Sequence[str]) -> Weights:
    groups = [
        (example.weight, [(each.features, float(example.is_right(each))) for each in example.candidates])
        for example in training
        if example.question.set_name != "calculated"
    ]
    return Weights(softmax_weights(groups, without, PENALTY, PRIORS), {}, FLOOR)


def held_out_picks(
    training: Sequence[Example], without: Sequence[str]
) -> list[tuple[Example, dict, FigureCandidate]]:
    """Each example's first candidate and its features, by weights that never saw its page or company."""
    picks = []
    for fold in range(FOLDS):
        weights = fit_choice([each for each in training if each.fold != fold], without)
        for example in (each for each in training if each.fold == fold):
            scored = in_order(example.candidates, weights)
            picks.append((example, confidence_features(scored), scored[0].candidate))
    return picks


def fit_confidence(
    picks: Sequence[tuple[Example, dict, FigureCandidate]], without: Sequence[str]
) -> dict[str, float]:
    names = sorted({name for _, features, _ in picks for name in features} - set(without))
    x = matrix([features for _, features, _ in picks], names)
    right = np.array([example.is_right(first) for example, _, first in picks])
    weight = np.array([example.weight for example, _, _ in picks])
    priors = {name: value / 2 for name, value in PRIORS.items()} | {
        "stranger": -4.0,
        "share": 3.0,
        "both_differ": -1.5,
        "barely_named": -2.0,
        "unnamed_and_unasked": -2.0,
    }
    return minimum(lambda w: x.T @ (weight * (chance(x @ w) - right)), names, PENALTY, priors)


def print_figures(
    picks: Sequence[tuple[Example, dict, FigureCandidate]], without: Sequence[str], show: bool
) -> None:
    by_fold = [
        fit_confidence([each for each in picks if each[0].fold != fold], without) for fold in range(FOLDS)
    ]
    counts: Counter[tuple[str, str]] = Counter()
    for example, features, first in picks:
        confidence, is_right = chance(weighed(features, by_fold[example.fold])), example.is_right(first)
        end = ("right" if is_right else "wrong") if confidence >= FLOOR else "withheld"
        question = example.question
        counts[question.set_name, end] += 1
        if show and (end == "wrong" or (end == "withheld" and question.set_name in ("annual", "stated"))):
            found = f"{first.row.name[:50]!r} {first.figure.headers} {first.row.labels[-1:]!r:.50} {first.figure.text}"
            print(f"{end} {confidence:.2f} {'+' if is_right else '-'} {question.text} <- {found}")
    print(*(f"{name} {end} {count}" for (name, end), count in sorted(counts.items())), sep=", ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--show", action="store_true", help="print the questions that are missed")
    options = parser.parse_args()
    cache_model_outputs()
    training = list(examples(options.data))
    for name, without in (("figures", OF_THE_EMBEDDER), ("figures+embedder", ())):
        picks = held_out_picks(training, without)
        print(f"{name}, cross-validated:")
        print_figures(picks, without, options.show and not without)
        weights = fit_choice(training, without)._replace(confidence=fit_confidence(picks, without))
        save(WEIGHTS, {name: weights._asdict()})


if __name__ == "__main__":
    main()
