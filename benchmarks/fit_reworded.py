"""Fits the weights that choose a passage where no sentence stood out. Run it after `fit_answers`."""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.fit_answers import WEIGHTS, save
from benchmarks.fitting import chance, matrix, minimum, softmax_weights
from benchmarks.model_cache import cache_model_outputs
from benchmarks.qa_data import FOLDS, everyday_questions
from benchmarks.qa_gold import is_right_quote
from benchmarks.runs import load_models, reviewed_pages
from citewatch.orchestration.task import inline_tasks
from citewatch.tasks.answer.pick import by_sentences
from citewatch.tasks.answer.reworded import (
    OF_THE_QUESTION,
    NearPassage,
    confidence_features,
    in_order,
    may_be_reworded,
    near_passages,
    nothing,
)
from citewatch.tasks.answer.score import Weights, weighed

# The lowest at which two answers in three are right. Below it, the passage still leads the nearest text.
FLOOR = 0.6
PENALTY = 3.0


class Example(NamedTuple):
    fold: int
    is_answerable: bool
    passages: list[NearPassage]
    right: list[NearPassage]


def examples() -> Iterator[Example]:
    """The everyday questions that the picker of sentences leaves open."""
    for question in everyday_questions(Path(), set_aside=False):
        part = question.parsed
        if len(part.parts) > 1 or not may_be_reworded(part, question.sources):
            continue
        ranker, reader = load_models(part.text, "auto")
        evidence = reviewed_pages(part, question.sources, ranker).evidence
        with inline_tasks():
            is_open = evidence.passages and not by_sentences(part, evidence, ranker, reader).quotes
        if is_open and (found := near_passages(part, evidence, ranker)):
            right = [own for own in found if is_right_quote(question, own.quote.text, own.quote.labels)]
            yield Example(question.fold, question.answerable, found, right)


def is_right(example: Example, passage: NearPassage) -> bool:
    return any(passage is own for own in example.right)


def fitted(training: Sequence[Example]) -> Weights:
    groups = []
    for example in training:
        credited = [(own.features, float(is_right(example, own))) for own in example.passages]
        groups.append((1.0, [*credited, (nothing(example.passages), float(not example.right))]))
    weights = Weights(softmax_weights(groups, OF_THE_QUESTION, PENALTY, {}), {}, FLOOR)
    ordered = [in_order(example.passages, weights) for example in training]
    features = [confidence_features(passages, weights) for passages in ordered]
    names = sorted({name for own in features for name in own})
    x = matrix(features, names)
    right = np.array([is_right(each, own[0]) for each, own in zip(training, ordered, strict=True)])
    confidence = minimum(lambda w: x.T @ (chance(x @ w) - right), names, PENALTY, {"lead": 1.0})
    return weights._replace(confidence=confidence)


def print_figures(training: Sequence[Example], floors: Sequence[float]) -> None:
    picks = []
    for fold in range(FOLDS):
        weights = fitted([example for example in training if example.fold != fold])
        for example in (example for example in training if example.fold == fold):
            ordered = in_order(example.passages, weights)
            confidence = chance(weighed(confidence_features(ordered, weights), weights.confidence))
            picks.append((example, confidence, is_right(example, ordered[0])))
    for floor in floors:
        counts = Counter(
            "right" if right else "wrong" if example.is_answerable else "answered without grounds"
            for example, confidence, right in picks
            if confidence >= floor
        )
        print(f"floor {floor}, of {len(picks)}:", dict(counts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--floors", nargs="+", type=float, default=[], help="also print the figures at these")
    options = parser.parse_args()
    cache_model_outputs()
    training = list(examples())
    print_figures(training, [FLOOR, *options.floors])
    save(WEIGHTS, {"reworded": fitted(training)._asdict()})


if __name__ == "__main__":
    main()
