"""The fitted score: the chance that some sentences support a claim.

`python -m benchmarks.fit_claims` writes the weights.
"""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from citewatch.judge.support.entailment import ENGLISH

Features = dict[str, float]
# The default models are quick to doubt, and their weights make up for it. Another model may not be.
_UNFITTED_MARGIN = 2.0


class Weights(NamedTuple):
    of: Mapping[str, float]
    floor: float
    """The log odds from which a claim is supported."""

    def margin(self, features: Features) -> float:
        """From zero up, the claim is supported."""
        return sum(value * self.of.get(name, 0.0) for name, value in features.items()) - self.floor


@cache
def fitted_weights(model: str) -> Weights:
    fitted = json.loads(files(__package__).joinpath("weights.json").read_bytes())
    if model in fitted:
        return Weights(**fitted[model])
    return Weights(fitted[ENGLISH]["of"], fitted[ENGLISH]["floor"] + _UNFITTED_MARGIN)
