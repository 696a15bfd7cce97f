"""Fits the weights that choose an answer and give its confidence, and prints cross-validated figures."""

import argparse
import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np

from benchmarks.fitting import chance, matrix, minimum, softmax_weights
from benchmarks.model_cache import cache_model_outputs
from benchmarks.qa import share
from benchmarks.qa_data import (
    ANSWER_SETS,
    FOLDS,
    Question,
    everyday_questions,
    manual_cells,
    questions,
    reworded_cells,
    site_questions,
)
from benchmarks.qa_gold import holds_answer, is_right, is_right_quote, on_evidence
from benchmarks.runs import load_models, reviewed_pages
from citewatch.report.wording import SURE
from citewatch.tasks.answer import score
from citewatch.tasks.answer.candidates import AnswerModels, gather_candidates
from citewatch.tasks.answer.columns import in_plain_words
from citewatch.tasks.answer.features import Features, features_of
from citewatch.tasks.answer.pick import answerable
from citewatch.tasks.answer.score import Scored, by_score, confidence_features, in_fullest_form
from citewatch.text import questions as parsing

WEIGHTS = Path(score.__file__).with_name("weights.json")
# For each fold, the weights that were fitted without it. `benchmarks.answers` scores with these.
FOLD_WEIGHTS = Path(__file__).parent.parent / "build" / "answer-folds.json"
CHOICE_PENALTY = 1.0
CONFIDENCE_PENALTY = 2.0
# Each set's questions count this much, so that the small sets are not drowned.
SET_WEIGHTS = {"nq": 2.0, "awsdocs": 2.0, "sites": 3.0}
# The public sets have few questions whose pages speak of a look-alike, and quoting that is the worst mistake.
NEAR_MISS_WEIGHT = 10.0
# Too few questions have these features to fit them from nothing, so their weights are drawn to these values.
PRIORS = {
    "newest": 3.0,
    "list_for_a_list": 1.5,
    "steps_for_steps": 1.5,
    "stops_at_colon": -1.5,
    "outdated": -3.0,
    "unasked_price": -2.0,
    "labelled": 2.0,
    "not_content": -8.0,
    "other_row": -5.0,
    "row_missing": -5.0,
    "under_other_term": -5.0,
    "namesake": -2.0,
    "absent": -2.0,
    "time_unsaid": -3.0,
}
CONFIDENCE_PRIORS = {
    "uncovered": -5.0,
    "brief_and_other_topic": -3.0,
    "lacks_value": -2.5,
    "brief_and_doubted": -2.5,
    "unasked_price": -3.0,
    "not_content": -8.0,
    "row_missing": -5.0,
    "row_unnamed": -5.0,
    "under_other_term": -5.0,
}
SIGNALS = ["reranker+reader", "reranker", "words"]
# A reader with no reranker is rare, so its weights are fitted on the same candidates without these.
OF_THE_RERANKER = ("passage", "in_context", "alone")
# The least confidence of an answer, by the models at hand. `--floors` prints what each choice gives.
FLOORS = {"reranker+reader": 0.26, "reranker": 0.18, "words+reader": 0.22, "words": 0.22}
NEWS_FLOORS = {"reranker+reader": 0.46}


class Example(NamedTuple):
    set_name: str
    question: Question
    part: parsing.Question
    scored: list[Scored]
    """With their features, and not yet ordered."""
    credit: list[float]

    @property
    def weight(self) -> float:
        is_near_miss = self.set_name == "sites" and not self.question.answerable
        return NEAR_MISS_WEIGHT if is_near_miss else SET_WEIGHTS.get(self.set_name, 1.0)

    @property
    def fold(self) -> int:
        return self.question.fold


class Pick(NamedTuple):
    """The first candidate of an example."""

    example: Example
    first: Scored | None
    features: Features

    @property
    def is_right(self) -> bool:
        if self.first is None:
            return False
        quote = self.first.candidate.quote
        return is_right(self.example.question, quote.text, quote.labels, self.first.candidate.short)


def training_questions(data: Path) -> Iterator[tuple[str, Question]]:
    """Each with the name of its set."""
    sets = {name: questions(data, name) for name in ANSWER_SETS}
    sets |= {"sites": chain(site_questions("tuned"), site_questions("held out")), "cells": manual_cells(data)}
    sets |= {
        "everyday": everyday_questions(data, set_aside=False),
        "columns": reworded_cells(data, set_aside=False),
    }
    return ((name, question) for name, own in sets.items() for question in own)


def examples(asked: Iterable[tuple[str, Question]], signals: str) -> Iterator[Example]:
    for name, question in asked:
        part = question.parsed
        ranker, reader = load_models(
            part.text, "auto" if "reranker" in signals else "none", reads="reader" in signals
        )
        if ("reader" in signals and not reader) or len(part.parts) > 1:
            continue
        reviewed = reviewed_pages(part, question.sources, ranker)
        if reviewed.needs_models or signals == "words":
            evidence = reviewed.evidence
            part = in_plain_words(part, evidence.sources.values(), ranker)
            found = gather_candidates(
                part, evidence.sources, evidence.passages, AnswerModels(ranker.model, reader)
            )
            scored = answerable(part, by_score(found, features_of(part, found), {}))
            yield Example(name, question, part, scored, [_credit(question, each) for each in scored])


def _credit(question: Question, scored: Scored) -> float:
    """A right quote with a wrong short answer, or one that a paraphrased gold answer hides, is partly right."""
    quote, short = scored.candidate.quote, scored.candidate.short
    if is_right(question, quote.text, quote.labels, short):
        return 1.0
    is_near = question.answerable and question.evidence and on_evidence([quote.text], question)
    return 0.3 if is_right_quote(question, quote.text, quote.labels) else 0.1 if is_near else 0.0


def fit_choice(training: Sequence[Example], without: Collection[str] = ()) -> dict[str, float]:
    """A softmax over each question's candidates, which should put its mass on the right ones."""
    groups = [
        (each.weight, [(own.features, credit) for own, credit in zip(each.scored, each.credit, strict=True)])
        for each in training
    ]
    return softmax_weights(groups, without, CHOICE_PENALTY, PRIORS)


def fit_confidence(picks: Sequence[Pick], without: Collection[str] = ()) -> dict[str, float]:
    """A logistic regression, on picks that were made without sight of their own questions."""
    made = [each for each in picks if each.first]
    names = sorted({name for each in made for name in each.features} - set(without))
    x, right = matrix([each.features for each in made], names), np.array([each.is_right for each in made])
    weight = np.array([each.example.weight for each in made])
    priors = {name: value / 2 for name, value in PRIORS.items()} | CONFIDENCE_PRIORS
    return minimum(lambda w: x.T @ (weight * (chance(x @ w) - right)), names, CONFIDENCE_PENALTY, priors)


def cross_validated_picks(training: Sequence[Example], without: Collection[str] = ()) -> list[Pick]:
    picks = []
    for fold in range(FOLDS):
        weights = fit_choice([each for each in training if each.fold != fold], without)
        picks += [picked(each, weights) for each in training if each.fold == fold]
    return picks


def picked(example: Example, weights: dict[str, float]) -> Pick:
    scored = by_score(
        [own.candidate for own in example.scored], [own.features for own in example.scored], weights
    )
    first = in_fullest_form(scored[0], scored) if scored else None
    return Pick(example, first, confidence_features(first, example.part, scored) if first else {})


def print_left_out(picks: Sequence[Pick], floors: score.Weights) -> None:
    """How the confidence travels: each set is answered with weights that were fitted on the other sets."""
    print("with its whole set left out: set, sure and right, withheld if unanswerable")
    for name in dict.fromkeys(each.example.set_name for each in picks):
        others = [each for each in picks if each.example.set_name != name]
        choice, confidence = fit_choice([each.example for each in others]), fit_confidence(others)
        own = [picked(each.example, choice) for each in picks if each.example.set_name == name]
        chances = [
            (each, chance(score.weighed(each.features, confidence)) if each.first else 0) for each in own
        ]
        sure = [each.is_right for each, sureness in chances if sureness >= SURE]
        withheld = [
            bool(sureness < floors.floor_for(each.example.part))
            for each, sureness in chances
            if not each.example.question.answerable
        ]
        print(f"  {name:<8} {share(sure):<12} {share(withheld)}")


def cross_validated_confidence(picks: Sequence[Pick], without: Collection[str] = ()) -> list[float]:
    by_fold = [
        fit_confidence([each for each in picks if each.example.fold != fold], without)
        for fold in range(FOLDS)
    ]
    return [
        float(chance(score.weighed(each.features, by_fold[each.example.fold]))) if each.first else 0.0
        for each in picks
    ]


def print_figures(picks: Sequence[Pick], confidences: Sequence[float], floors: score.Weights) -> None:
    print(f"floor {floors.floor}: set, first claim right, short answer holds it, withheld if unanswerable")
    for name in dict.fromkeys(each.example.set_name for each in picks):
        own = [
            (each, sure >= floors.floor_for(each.example.part))
            for each, sure in zip(picks, confidences, strict=True)
            if each.example.set_name == name
        ]
        given = [(each.example.question, each.first.candidate if answers else None) for each, answers in own]
        possible = [(question, first) for question, first in given if question.answerable]
        shares = (
            [
                bool(first and is_right_quote(asked, first.quote.text, first.quote.labels))
                for asked, first in possible
            ],
            [bool(first and holds_answer(first.short or "", asked.answers)) for asked, first in possible],
            [first is None for question, first in given if not question.answerable],
        )
        print(
            f"  {name:<8}", *(f"{mean(each):.2f} of {len(each):<4}" if each else " " * 12 for each in shares)
        )
    sure = [each for each, confidence in zip(picks, confidences, strict=True) if confidence >= SURE]
    cover = sum(each.example.question.answerable for each in sure) / sum(
        each.example.question.answerable for each in picks
    )
    print(
        f"  at 0.8 or more: {mean([each.is_right for each in sure] or [0]):.2f} right, covering {cover:.2f}"
    )


def print_ablation(training: Sequence[Example]) -> None:
    """What each feature is worth: the questions got right, and the confidence's log loss, without it."""
    for name in ["", *sorted({name for each in training for own in each.scored for name in own.features})]:
        picks = cross_validated_picks(training, [name])
        pairs = zip(picks, cross_validated_confidence(picks, [name]), strict=True)
        loss = -mean(np.log(sure if each.is_right else 1 - sure) for each, sure in pairs)
        print(
            f"  without {name or 'nothing':<24}{sum(each.is_right for each in picks):>5} right, loss {loss:.4f}"
        )


def fitted(training: Sequence[Example], signals: str, without: Collection[str] = ()) -> dict[str, object]:
    confidence = fit_confidence(cross_validated_picks(training, without), without)
    return floors_of(signals)._replace(choice=fit_choice(training, without), confidence=confidence)._asdict()


def floors_of(signals: str) -> score.Weights:
    return score.Weights({}, {}, FLOORS[signals], NEWS_FLOORS.get(signals, 0.0))


def save(path: Path, weights: dict[str, object]) -> None:
    known = json.loads(path.read_bytes()) if path.exists() else {}
    path.write_text(json.dumps(known | weights, indent=1) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--signals", nargs="+", choices=SIGNALS, default=SIGNALS)
    parser.add_argument("--floors", nargs="+", type=float, default=[], help="also print the figures at these")
    parser.add_argument("--ablate", action="store_true", help="also fit without each feature in turn")
    options = parser.parse_args()
    cache_model_outputs()
    for signals in options.signals:
        training = list(examples(training_questions(options.data), signals))
        picks = cross_validated_picks(training)
        print(f"{signals}: {len(training)} questions")
        for floor in [FLOORS[signals], *options.floors]:
            print_figures(picks, cross_validated_confidence(picks), floors_of(signals)._replace(floor=floor))
        print_left_out(picks, floors_of(signals))
        if options.ablate:
            print_ablation(training)
        folds = [fitted([each for each in training if each.fold != fold], signals) for fold in range(FOLDS)]
        save(FOLD_WEIGHTS, {signals: folds})
        save(WEIGHTS, {signals: fitted(training, signals)})
        if signals == "reranker+reader":
            save(WEIGHTS, {"words+reader": fitted(training, "words+reader", OF_THE_RERANKER)})


if __name__ == "__main__":
    main()
