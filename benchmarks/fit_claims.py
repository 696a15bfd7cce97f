"""Fits the weights that say whether a source supports a claim, and prints cross-validated figures.

It never reads `claims-unseen/`, nor the chatbots' sentences.
"""

import argparse
import csv
import hashlib
import json
import math
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.claims import SETS, Case, as_source, converted, print_rates, read_cases
from benchmarks.fitting import chance, matrix, minimum
from benchmarks.model_cache import cache_model_outputs
from citewatch.judge.support import score
from citewatch.judge.support.entailment import ENGLISH, MULTILINGUAL
from citewatch.judge.support.features import Reading
from citewatch.judge.support.index import SentenceIndex
from citewatch.judge.support.premise import SourceSpan, sentences_in
from citewatch.judge.support.score import Features, Weights
from citewatch.judge.support.verifier import Verifier, load_verifier
from citewatch.judge.support.wording import is_verbatim
from citewatch.settings import Settings

WEIGHTS = Path(score.__file__).with_name("weights.json")
# Model-written claims with a part added, a figure moved or a doubt dropped, of which the public sets have few.
WRITTEN = Path(__file__).with_name("cases") / "claims.tsv"
PAGES = WRITTEN.with_name("claim_pages.toml")
FOLDS = 5
PENALTY = 2.0
# Too few claims have these features to fit them from nothing, so their weights are drawn to these values.
PRIORS = {
    "entails": 3.0,
    "words": 1.5,
    "part_unsaid": -4.0,
    "nearest_denies": -2.0,
    "reversed": -1.0,
    "drops_doubt": -2.0,
    "padded": -0.5,
    "figure_elsewhere": -3.0,
    "other_label": -4.0,
    "other_row": -4.0,
    "other_subject": -4.0,
    "only_asks": -3.0,
    "only_in_labels": -4.0,
}
# This weight is set. A fit makes it lighter, and lets through about as many long claims with a made-up name
# as it wins of true ones.
SET = {"name_lacking": -2.0}
# The log odds from which a claim is supported. `--floors` prints what each choice gives.
FLOORS = {ENGLISH: 0.4, MULTILINGUAL: -0.25}


class Example(NamedTuple):
    set_name: str
    case: Case
    model: str
    candidates: list[Features]
    """Of each set of sentences that no figure vetoes."""
    is_verbatim: bool

    @property
    def fold(self) -> int:
        """By the evidence, which several claims may share."""
        return hashlib.sha256(self.case.evidence.encode()).digest()[0] % FOLDS

    def margin(self, weights: Weights) -> float:
        return math.inf if self.is_verbatim else max(map(weights.margin, self.candidates), default=-math.inf)

    def without(self, feature: str) -> "Example":
        return self._replace(candidates=[own | {feature: 0.0} for own in self.candidates])


def examples(data: Path) -> Iterator[Example]:
    verifier = load_verifier(Settings(), "")
    with WRITTEN.open(encoding="utf-8") as file:
        written = [Case(f"written-{n}", **row) for n, row in enumerate(csv.DictReader(file, delimiter="\t"))]
    for name, cases in ({name: read_cases(data, name) for name in SETS} | {"written": written}).items():
        for case in cases:
            index = verifier.index_of(as_source(case.id, case.evidence.splitlines()))
            yield example(name, case, index, verifier)
    for page in tomllib.loads(PAGES.read_text(encoding="utf-8"))["page"]:
        yield from examples_on(page, verifier)


def examples_on(page: dict[str, Any], verifier: Verifier) -> Iterator[Example]:
    title = page["title"]
    html = f"<title>{title}</title><main>{page['html']}</main>"
    source = converted("page", html, "text/html")
    for label in ("supported", "not_supported"):
        for entry in page[label]:
            claim, *quotes = [entry] if isinstance(entry, str) else entry
            yield example("pages", Case("page", claim, html, label), verifier.index_of(source), verifier)
            for quote in quotes:
                start = source.document.text.index(quote)
                quoted = SentenceIndex(sentences_in(SourceSpan(source, start, start + len(quote))))
                yield example("pages", Case("quote", claim, html, label), quoted, verifier)


def example(set_name: str, case: Case, index: SentenceIndex, verifier: Verifier) -> Example:
    choices = verifier.choices(case.claim, index)
    model = verifier.model_for(case.claim, choices[0])
    if model is None:
        raise SystemExit(verifier.notice)
    copied = any(is_verbatim(case.claim, premise) for premise in choices)
    found = [] if copied else Reading(case.claim, choices, model).candidates(has_hope=lambda _: True)
    return Example(set_name, case, model.name, [features for _, features in found], copied)


def fit(training: Sequence[Example], priors: Mapping[str, float]) -> dict[str, float]:
    """A logistic regression on each claim's best set of sentences, since one is enough to support it."""
    usable = [each for each in training if each.candidates]
    names = sorted({name for each in usable for own in each.candidates for name in own} | set(priors))
    most = max(len(each.candidates) for each in usable)
    x = np.array([matrix((each.candidates * most)[:most], names) for each in usable])
    right = np.array([each.case.label == "supported" for each in usable])
    is_fitted = np.array([name not in SET for name in names])

    def gradient(w: np.ndarray) -> np.ndarray:
        best = x[np.arange(len(usable)), (x @ w).argmax(axis=1)]
        return best.T @ (chance(best @ w) - right) * is_fitted

    return minimum(gradient, names, PENALTY, dict(priors))


def fit_models(training: Sequence[Example]) -> dict[str, dict[str, float]]:
    """The Japanese claims are short and name nobody, so that model starts from the English one's weights."""
    english = fit([each for each in training if each.model == ENGLISH], PRIORS | SET)
    return {
        ENGLISH: english,
        MULTILINGUAL: fit([each for each in training if each.model != ENGLISH], english),
    }


def cross_validated(training: Sequence[Example]) -> list[Mapping[str, float]]:
    """For each example, weights that were fitted without its fold."""
    by_fold = [fit_models([each for each in training if each.fold != fold]) for fold in range(FOLDS)]
    return [by_fold[each.fold][each.model] for each in training]


def print_figures(training: Sequence[Example], floors: Sequence[float]) -> None:
    fitted = cross_validated(training)
    for floor in [None, *floors]:
        kept: dict[str, dict[Case, bool]] = {}
        for each, own in zip(training, fitted, strict=True):
            weights = Weights(own, FLOORS[each.model] if floor is None else floor)
            kept.setdefault(each.set_name, {})[each.case] = each.margin(weights) >= 0
        print("as set" if floor is None else f"floor {floor}")
        print_rates({name: kept[name] for name in SETS})
        print_rates({name: kept[name] for name in kept if name not in SETS})


def cost(training: Sequence[Example]) -> tuple[float, int]:
    """Cross-validated: the log loss, and the number of wrong verdicts."""
    loss, wrong = 0.0, 0
    for each, own in zip(training, cross_validated(training), strict=True):
        sign = 1 if each.case.label == "supported" else -1
        wrong += (each.margin(Weights(own, FLOORS[each.model])) >= 0) != (sign > 0)
        if each.candidates:
            loss += float(np.logaddexp(0, -sign * each.margin(Weights(own, 0))))
    return loss, wrong


def print_ablation(training: Sequence[Example]) -> None:
    loss, wrong = cost(training)
    print(f"With every feature: a loss of {loss:.1f}, and {wrong} wrong of {len(training)}. Without:")
    for name in sorted({name for each in training for own in each.candidates for name in own} - {"constant"}):
        its_loss, its_wrong = cost([each.without(name) for each in training])
        print(f"{name:<20}{its_loss - loss:+7.1f}{its_wrong - wrong:+5}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--floors", nargs="+", type=float, default=[], help="also print the figures at these")
    parser.add_argument(
        "--ablate", action="store_true", help="also print what leaving out each feature costs"
    )
    options = parser.parse_args()
    cache_model_outputs()
    training = list(examples(options.data))
    print_figures(training, options.floors)
    if options.ablate:
        print_ablation(training)
    fitted = {model: Weights(own, FLOORS[model])._asdict() for model, own in fit_models(training).items()}
    WEIGHTS.write_text(json.dumps(fitted, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
