import pytest

from citewatch.text.scope import stated_limits

ROSE = (
    "Revenues rose $537 million, as products that we acquired outweighed the declines of Inflectra in Canada."
)


@pytest.mark.parametrize(
    ("sentence", "claim", "limits"),
    [
        ("In Japan the plan costs $5.", "The plan costs $5.", ["In Japan"]),
        ("Sales fell 8% in 2023, after strong demand in 2022.", "Sales fell 8% in 2023.", ["in 2023"]),
        (ROSE, "Revenues rose $537 million.", []),
        (ROSE, "New products outweighed the declines of Inflectra.", ["in Canada"]),
        ("Revert the cluster as in Step 17.", "Revert the cluster.", []),
    ],
)
def test_a_claim_takes_only_the_limits_that_bear_on_what_it_says(sentence, claim, limits):
    assert stated_limits(sentence, claim) == limits
