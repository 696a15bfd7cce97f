"""Countries, currencies and months, whose names come from the locale data."""

import subprocess
import sys

import pytest

from citewatch.text.facts import read_values
from citewatch.text.markets import find_markets
from citewatch.values.units import LONGEST_NAME, UNITS


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("in Peru, Ungarn and Trinidad and Tobago", ["PE", "HU", "TT"]),
        ("in South Africa and the U.S.A.", ["ZA", "US"]),
        ("インドネシアと美国", ["ID", "US"]),
        ("in Western Europe", ["150"]),
        ("Michael Jordan left Long Island for Indiana", []),
        ("タイ記録のタイトル", []),
    ],
)
def test_markets(text, codes):
    assert [market.code for market in find_markets(text)] == codes


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("R$ 40", "BRL"),
        ("HK$40", "HKD"),
        ("₪40", "ILS"),
        ("40 New Zealand dollars", "NZD"),
        ("40 Swiss francs", "CHF"),
        ("40円", "JPY"),
        ("40欧元", "EUR"),
        ("the top 40", "count"),
        ("PHP 8", "version"),
        ("3 мая 2020", "date"),
        ("3 maart 2020", "date"),
        ("3. Okt. 2020", "date"),
        ("3 out", "count"),
    ],
)
def test_currencies_and_months(text, kind):
    assert [value.kind for value in read_values(text)] == [kind]


def test_no_unit_is_too_long_to_be_read():
    assert max(map(len, UNITS)) <= LONGEST_NAME


def test_importing_loads_no_locale():
    code = "import sys, citewatch.text.scope, citewatch.text.questions; sys.exit('babel' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
