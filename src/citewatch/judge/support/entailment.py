"""A model's view of whether one text follows from another."""

import math
from typing import NamedTuple

from citewatch.inference.classifier import load_classifier
from citewatch.inference.errors import ModelError
from citewatch.inference.hub import OnDownload
from citewatch.settings.root import Settings

ENGLISH = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
MULTILINGUAL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"


class Probabilities(NamedTuple):
    entails: float
    contradicts: float

    @property
    def log_odds(self) -> float:
        return math.log(max(self.entails, 1e-9) / max(1 - self.entails, 1e-9))


class Entailment:
    def __init__(self, name: str, settings: Settings, on_download: OnDownload | None) -> None:
        self._classifier = load_classifier(name, settings, on_download)
        self.name = name
        labels = [label.lower() for label in self._classifier.labels]
        self._entails = [label.startswith("entail") for label in labels]
        self._contradicts = [label.startswith("contradict") for label in labels]
        if not any(self._entails):
            raise ModelError(
                f"The model {name} has no label for entailment. Set verify.model to a model for natural "
                'language inference, to "auto" or to "none".'
            )

    def predict(self, premise: str, claim: str) -> Probabilities:
        import numpy as np

        logits = self._classifier.logits([(premise, claim)])[0]
        weights = np.exp(logits - logits.max())
        shares = weights / weights.sum()
        return Probabilities(float(shares[self._entails].sum()), float(shares[self._contradicts].sum()))
