"""Fits the weights that say whether a source supports a claim, and prints cross-validated figures.

It never reads `claims-unseen/`, nor the chatbots' sentences.
"""

import argparse
import csv
import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.claims import SETS, Case, as_source, print_rates, read_cases
from benchmarks.fitting import chance, matrix, minimum
from benchmarks.model_cache import cache_model_outputs
from citewatch.judge.support import score
from citewatch.judge.support.entailment import ENGLISH, MULTILINGUAL
from citewatch.judge.support.features import Reading
from citewatch.judge.support.score import Features, Weights
from citewatch.judge.support.verifier import load_verifier
from citewatch.judge.support.wording import is_verbatim
from citewatch.settings import Settings

WEIGHTS = Path(score.__file__).with_name("weights.json")
# Model-written claims with a part added, a figure moved or a doubt dropped, of which the public sets have few.
WRITTEN = Path(__file__).with_name("cases") / "claims.tsv"
FOLDS = 5
PENALTY = 2.0
# Too few claims have these features to fit them from nothing, so their weights are drawn to these values.
PRIORS = {
    "entails": 3.0,
    "words": 1.5,
    "part_unsaid": -4.0,
    "better_variant": -3.0,
    "said_elsewhere": -2.0,
    "nearest_denies": -2.0,
    "reversed": -1.0,
    "drops_doubt": -2.0,
    "adds_absolute": -1.0,
    "padded": -0.5,
    "name_in_part": -1.0,
    "name_elsewhere": -1.0,
    "unnamed_subject": -1.0,
}
# The log odds from which a claim is supported. `--floors` prints what each choice gives.
FLOORS = {ENGLISH: -0.1, MULTILINGUAL: -0.3}


class Example(NamedTuple):
    set_name: str
    case: Case
    model: str
    candidates: list[Features]
    """Of each set of sentences that the rules pass."""
    is_verbatim: bool

    @property
    def fold(self) -> int:
        """By the evidence, which several claims may share."""
        return hashlib.sha256(self.case.evidence.encode()).digest()[0] % FOLDS

    def is_kept(self, weights: Weights) -> bool:
        return self.is_verbatim or any(weights.margin(each) >= 0 for each in self.candidates)


def examples(data: Path) -> Iterator[Example]:
    verifier = load_verifier(Settings(), "")
    with WRITTEN.open(encoding="utf-8") as file:
        written = [Case(f"written-{n}", **row) for n, row in enumerate(csv.DictReader(file, delimiter="\t"))]
    for name, cases in ({name: read_cases(data, name) for name in SETS} | {"written": written}).items():
        for case in cases:
            index = verifier.index_of(as_source(case.id, case.evidence.splitlines()))
            choices = verifier.choices(case.claim, index)
            model = verifier.model_for(case.claim, choices[0])
            if model is None:
                raise SystemExit(verifier.notice)
            copied = any(is_verbatim(case.claim, each) for each in choices)
            found = [] if copied else Reading(case.claim, choices, model).candidates()
            yield Example(name, case, model.name, [features for _, features in found], copied)


def fit(training: Sequence[Example], priors: Mapping[str, float]) -> dict[str, float]:
    """A logistic regression on each claim's best set of sentences, since one is enough to support it."""
    usable = [each for each in training if each.candidates]
    names = sorted({name for each in usable for own in each.candidates for name in own} | set(priors))
    most = max(len(each.candidates) for each in usable)
    x = np.array([matrix((each.candidates * most)[:most], names) for each in usable])
    right = np.array([each.case.label == "supported" for each in usable])

    def gradient(w: np.ndarray) -> np.ndarray:
        best = x[np.arange(len(usable)), (x @ w).argmax(axis=1)]
        return best.T @ (chance(best @ w) - right)

    return minimum(gradient, names, PENALTY, dict(priors))


def fit_models(training: Sequence[Example]) -> dict[str, dict[str, float]]:
    """The Japanese claims are short and name nobody, so that model starts from the English one's weights."""
    english = fit([each for each in training if each.model == ENGLISH], PRIORS)
    return {
        ENGLISH: english,
        MULTILINGUAL: fit([each for each in training if each.model != ENGLISH], english),
    }


def print_figures(training: Sequence[Example], floors: Sequence[float]) -> None:
    by_fold = [fit_models([each for each in training if each.fold != fold]) for fold in range(FOLDS)]
    for floor in [None, *floors]:
        kept: dict[str, dict[Case, bool]] = {}
        for each in training:
            weights = Weights(by_fold[each.fold][each.model], FLOORS[each.model] if floor is None else floor)
            kept.setdefault(each.set_name, {})[each.case] = each.is_kept(weights)
        print("as set" if floor is None else f"floor {floor}")
        print_rates({name: kept[name] for name in SETS})
        print_rates({"written": kept["written"]})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--floors", nargs="+", type=float, default=[], help="also print the figures at these")
    options = parser.parse_args()
    cache_model_outputs()
    training = list(examples(options.data))
    print_figures(training, options.floors)
    fitted = {model: Weights(own, FLOORS[model])._asdict() for model, own in fit_models(training).items()}
    WEIGHTS.write_text(json.dumps(fitted, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
