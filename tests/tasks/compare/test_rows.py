"""The rows that come and go in a watched table."""

import pytest

from citewatch.models.table import Column
from citewatch.tasks.compare.rows import Rows, row_changes

PRICE = [Column(name="Price", question="How much is the {product}?")]
BY_LAND = [Column(name="Price", question="How much is the {product} in {land}?")]


def rows(*lines, columns=PRICE):
    return Rows([dict(zip(("product", "land"), line.split(), strict=False)) for line in lines], columns, [])


@pytest.mark.parametrize(
    ("before", "now", "told"),
    [
        (rows("Tarn", "Esk"), rows("Esk", "Tarn"), []),
        (rows("Tarn", "Esk"), rows("Esk", "Fir"), ["added Fir", "removed Tarn"]),
        (rows("Tarn UK"), rows("Tarn US"), []),
        (rows("Tarn"), rows("Tarn UK"), []),
        (rows("Tarn UK"), rows("Tarn UK", "Tarn US"), ["added Tarn, US"]),
        (rows("Tarn UK"), rows("Tarn UK", "Tarn UK"), []),
        (rows("Tarn"), rows("Tarn UK", columns=BY_LAND), []),
        (rows("Tarn UK", columns=BY_LAND), rows("Tarn", columns=PRICE), []),
        (
            rows("Tarn UK", columns=BY_LAND),
            rows("Tarn US", columns=BY_LAND),
            ["added Tarn, US", "removed Tarn, UK"],
        ),
    ],
)
def test_a_row_is_known_by_what_is_asked_about(before, now, told):
    assert [f"{change.kind} {change.name}" for change in row_changes(before, now)] == told
