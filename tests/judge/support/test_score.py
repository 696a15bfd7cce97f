import pytest

from citewatch.judge.support.entailment import ENGLISH, MULTILINGUAL
from citewatch.judge.support.score import fitted_weights


@pytest.mark.parametrize("model", [ENGLISH, MULTILINGUAL])
def test_reading_on_can_only_lower_the_score(model):
    """That is why the model may stop at a claim which has already failed."""
    weights = fitted_weights(model).of
    later = ("contradicts", "nearest_denies", "part_unsaid")
    assert max(weights[name] for name in later) < 0 < weights["entails"]
