"""A segment's, region's or product's figure is not the whole company's."""

import pytest

from citewatch.tasks.verify.audit import audit
from tests.tasks.verify.test_figures import page, table

YEARS = ["", "2025", "2024"]
MILLIONS = "<p>(In millions)</p>"


@pytest.fixture(scope="module")
def report():
    html = [
        f"<h2>Consolidated statement of operations</h2>{MILLIONS}",
        table(YEARS, ["Revenue", "$6,140", "$5,725"], ["Operating income", "930", "870"]),
        f"<h2>Revenue by line</h2>{MILLIONS}",
        table(
            YEARS,
            ["Night Cruises", "$2,010", "$1,410"],
            ["Freight", "4,130", "4,315"],
            ["Total revenue", "$6,140", "$5,725"],
        ),
        "<h2>Review</h2><p>Revenue rose 7% in 2025.</p><p>Night Cruises revenue rose 43% in 2025.</p>",
        "<h2>Night Cruises</h2><p>Operating income increased to $312 million in 2025.</p>",
        "<p>Margins were steady, and costs were flat.</p>",
        f"<h2>Freight</h2><p>Volumes were steady.</p><p>Rates fell.</p>{MILLIONS}",
        table(YEARS, ["Operating income", "$618", "$615"], ["Depreciation", "88", "85"]),
    ]
    return page("Annual report", "".join(html), subject="Tarn Ferries, Inc.", period="2025")


@pytest.mark.parametrize(
    ("claim", "is_true"),
    [
        ("Tarn's revenue rose 7% in 2025.", True),
        ("Tarn's revenue rose 43% in 2025.", False),
        ("Tarn's Night Cruises revenue rose 43% in 2025.", True),
        ("Tarn's operating income increased to $312 million in 2025.", False),
        ("Night Cruises operating income increased to $312 million in 2025.", True),
        ("Tarn's operating income was steady at $618 million in 2025.", False),
        ("Freight operating income was $618 million in 2025.", True),
        ("Tarn's operating income was $930 million in 2025.", True),
    ],
)
def test_a_segments_figure_supports_only_a_claim_that_names_the_segment(rules, report, claim, is_true):
    assert (audit(claim, report, rules).citation.verdict == "supported") == is_true
