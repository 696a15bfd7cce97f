"""Fits the weights that choose a table's figure and give its confidence, on the part that is not set aside."""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.figure_data import FigureQuestion, analysts, annual, tatqa
from benchmarks.fit_answers import WEIGHTS, save
from benchmarks.fitting import chance, matrix, minimum, softmax_weights
from benchmarks.model_cache import cache_model_outputs
from citewatch.settings.root import Settings
from citewatch.tasks.answer.figures.pick import confidence_features, figure_candidates, in_order
from citewatch.tasks.answer.figures.tables import FigureCandidate
from citewatch.tasks.answer.score import Weights, weighed
from citewatch.tasks.rank.ranker import Ranker
from citewatch.text.questions import read_question

FOLDS = 4
FLOOR = 0.6
PENALTY = 1.0
# The reports' questions repeat seven facts, and would drown those that people wrote.
SET_WEIGHTS = {"annual": 0.25, "calculated": 0.5}
OF_THE_EMBEDDER = (
    "meaning",
    "meaning_in_section",
    "meaning_gap",
    "meaning_if_lacking",
    "reworded",
    "said_meaning",
)
# These can only speak for a figure, and the others only against it. Free, weights cancel each other and travel badly.
IN_FAVOUR = (
    *OF_THE_EMBEDDER,
    *("recall", "recall_anywhere", "recall_in_name", "recall_gap", "precision", "is_exact", "same_name"),
    *("of_the_whole", "in_main_table", "long_table", "total", "total_asked", "total_column", "period_same"),
    *("called_so", "only_called_so", "said_recall", "said_all", "said_anywhere", "said_counted", "share"),
)
EITHER_WAY = ("said", "constant")
# Too few questions have these features to fit them from nothing, so their weights are drawn to these values.
PRIORS = {
    "stranger": -3.0,
    "period_unsaid": -1.5,
    "other_span": -3.0,
    "named_for_another_time": -8.0,
    "namesake_in_a_note": -6.0,
    "unscaled": -8.0,
    "said_of_another": -4.0,
    "change_unasked": -4.0,
    "money_for_a_count": -4.0,
    "bare": -4.0,
    "column_unasked": -1.5,
    "percentage_unasked": -2.0,
    "per_share_mismatch": -4.0,
    "share_unasked": -4.0,
    "smaller_namesake": -1.0,
    "undated": -1.0,
    "whole_elsewhere": -4.0,
    "larger_rival": -2.0,
    "table_of_another_topic": -1.5,
    "narrower_in_a_note": -1.5,
    "unnamed_and_unasked": -2.0,
    "part_beside_total": -2.0,
    "part_for_total": -2.0,
    "called_so": 2.0,
    "only_called_so": 4.0,
    "said_counted": 3.0,
    "said_bare": -2.0,
    "same_name": 1.0,
    "recall": 2.0,
    "precision": 2.0,
    "words_lacking": -1.0,
    "name_unasked": -1.0,
    "mostly_unasked": -1.0,
}
CONFIDENCE_PRIORS = {"stranger": -4.0, "named_for_another_time": -6.0, "share": 3.0}


def priors_of(names: Iterable[str]) -> dict[str, float]:
    return {name: 0.1 if name in IN_FAVOUR else -0.1 for name in names if name not in EITHER_WAY} | PRIORS


class Example(NamedTuple):
    question: FigureQuestion
    fold: int
    candidates: list[FigureCandidate]

    @property
    def weight(self) -> float:
        return SET_WEIGHTS.get(self.question.set_name, 1.0)

    def is_right(self, candidate: FigureCandidate) -> bool:
        """Whatever its scale, which is read and not chosen."""
        number = float(candidate.figure.number)
        return self.question.has_digits_of(number) or self.question.is_right(number)


def examples(data: Path, filings: Path) -> Iterator[Example]:
    ranker, groups = Ranker(Settings()), {}
    for question in chain(
        analysts(data, filings, aside=False), annual(data, aside=False), tatqa(data, aside=False)
    ):
        if candidates := figure_candidates(read_question(question.text), question.sources, ranker):
            example = Example(question, groups.setdefault(question.group, len(groups)) % FOLDS, candidates)
            yield example


def fit_choice(training: Sequence[Example], without: Sequence[str]) -> Weights:
    groups = [
        (example.weight, [(each.features, float(example.is_right(each))) for each in example.candidates])
        for example in training
        if example.question.set_name != "calculated"
    ]
    priors = priors_of({name for _, own in groups for features, _ in own for name in features})
    return Weights(softmax_weights(groups, without, PENALTY, priors, keeps_signs=True), {}, FLOOR)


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
    priors = {name: value / 2 for name, value in priors_of(names).items()} | CONFIDENCE_PRIORS
    return minimum(
        lambda w: x.T @ (weight * (chance(x @ w) - right)), names, PENALTY, priors, keeps_signs=True
    )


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
        if show and (
            end == "wrong" or (end == "withheld" and question.numbers and question.set_name != "calculated")
        ):
            found = f"{first.row.name[:50]!r} {first.figure.headers} {first.row.labels[-1:]!r:.50} {first.figure.text}"
            print(f"{end} {confidence:.2f} {'+' if is_right else '-'} {question.text} <- {found}")
    print(*(f"{name} {end} {count}" for (name, end), count in sorted(counts.items())), sep=", ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument(
        "--filings", type=Path, required=True, help="the folder that holds FinanceBench's pdfs/"
    )
    parser.add_argument("--show", action="store_true", help="print the questions that are missed")
    options = parser.parse_args()
    cache_model_outputs()
    training = list(examples(options.data, options.filings))
    for name, without in (("figures", OF_THE_EMBEDDER), ("figures+embedder", ())):
        picks = held_out_picks(training, without)
        print(f"{name}, cross-validated:")
        print_figures(picks, without, options.show and not without)
        weights = fit_choice(training, without)._replace(confidence=fit_confidence(picks, without))
        save(WEIGHTS, {name: weights._asdict()})


if __name__ == "__main__":
    main()
