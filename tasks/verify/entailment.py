"""A model's view of whether one text follows from another."""

from collections.abc import Sequence
from typing import NamedTuple

from citewatch.settings.root import Settings
from citewatch.tasks.inference.classifier import load_classifier
from citewatch.tasks.inference.errors import ModelError
from citewatch.tasks.inference.hub import OnDownload

ENGLISH = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
MULTILINGUAL = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"


class Odds(NamedTuple):
    follows: float
    contradicts: float


class Entailment:
    def __init__(self, name: str, settings: Settings, on_download: OnDownload | None) -> None:
        self._classifier = load_classifier(name, settings, on_download)
        labels = [label.lower() for label in self._classifier.labels]
        self._follows = [label.startswith("entail") for label in labels]
        self._contradicts = [label.startswith("contradict") for label in labels]
        if not any(self._follows):
            raise ModelError(
                f"The model {name} has no label for entailment. Set verify.model to a model for natural "
                'language inference, to "auto" or to "none".'
            )

    def odds(self, premises: Sequence[str], claim: str) -> list[Odds]:
        import numpy as np

        logits = self._classifier.logits([(premise, claim) for premise in premises])
        weights = np.exp(logits - logits.max(axis=1, keepdims=True))
        shares = weights / weights.sum(axis=1, keepdims=True)
        return [Odds(float(row[self._follows].sum()), float(row[self._contradicts].sum())) for row in shares]
