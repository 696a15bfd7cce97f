"""What a row's figure is of: the words around its table, and the group's own statements."""

import pytest

from citewatch.models.answer import Claim
from citewatch.tasks.verify.audit import audit
from citewatch.tasks.verify.claims import verify_claim
from citewatch.tasks.verify.operands import NamedFigure
from citewatch.tasks.verify.worked import verify_worked
from citewatch.text.questions import read_question
from tests.tasks.verify.test_figures import page, quote, table

YEARS = ["", "2025", "2024"]
MILLIONS = "<p>(In millions)</p>"


@pytest.fixture(scope="module")
def report():
    html = [
        "<p>Harbour tours brought revenue of $415 million in 2025.</p>",
        "<p>In 2025, there was a $12 million increase in dividends.</p>",
        f"<h2>Results of operations</h2>{MILLIONS}",
        table(YEARS, ["Earnings from operations", "$330", "$270"], ["Orders", "$900", "$800"]),
        f"<h2>Consolidated statement of operations</h2>{MILLIONS}",
        table(
            YEARS,
            ["Revenue", "$6,140", "$5,725"],
            ["Cost of revenue", "4,480", "4,100"],
            ["Sales and marketing", "610", "590"],
            ["Loss from operations", "(77)", "(35)"],
        ),
        f"<h2>Consolidated balance sheet</h2>{MILLIONS}",
        table(YEARS, ["Inventories", "$510", "$590"], ["Cash", "95", "70"]),
        f"<h2>Consolidated statement of cash flows</h2><h3>Ferry operations</h3>{MILLIONS}",
        table(
            YEARS,
            "Changes in assets and liabilities",
            ["Inventories", "$81", "$33"],
            ["Cash from ferry operations", "740", "690"],
        ),
        "<h2>Regions</h2><p>Bookings by the location of the customer were as follows (in millions):</p>",
        table(YEARS, ["Europe", "$1,050", "$790"], ["Asia", "$640", "$600"], ["Total", "$1,690", "$1,390"]),
        "<p>The bookings of our BFL division by location were as follows (in millions):</p>",
        table(YEARS, ["Europe", "$617", "$408"], ["Asia", "$120", "$110"]),
        "<h2>Note 9</h2><p>We record share compensation in these lines.</p><p>None is capitalized.</p>",
        MILLIONS,
        table(YEARS, ["Cost of revenue", "$23", "$25"], ["Research", "$41", "$39"]),
        "<h2>Note 10</h2><p>We consolidate Skerry Docks.</p><p>Balances with us are left out.</p>",
        MILLIONS,
        table(YEARS, ["Cranes", "$266", "$302"], ["Piers", "$52", "$58"]),
        "<h2>Note 11</h2>",
        table(
            ["Awards", "Shares", "Fair value"],
            ["Granted", "9,410", "$52.10"],
            ["Forfeited", "(1,263)", "$50.49"],
        ),
    ]
    return page("Annual report", "".join(html), subject="Tarn Ferries, Inc.", period="2025")


@pytest.mark.parametrize(
    "claim",
    [
        "Share compensation in cost of revenue was $23 million in 2025 and $25 million in 2024.",
        "Skerry Docks' cranes were $266 million in 2025.",
        "Total bookings were $1,690 million in 2025.",
        "Forfeited awards were 1,263 shares.",
        "Cash from ferry operations was $740 million in 2025.",
        "Bookings in Europe were $1,050 million in 2025.",
        "BFL bookings in Europe were $617 million in 2025.",
        "The change in inventories was $81 million in 2025.",
        "Harbour tours brought revenue of $415 million in 2025.",
        "Tarn spent $610 million on sales and marketing in 2025.",
    ],
)
def test_a_claim_may_take_words_from_around_the_table(claim, report, verifier):
    citation = audit(claim, report, verifier).citation
    assert citation.verdict == "supported", citation.reason


@pytest.mark.parametrize(
    "claim",
    [
        "Tarn's earnings from operations were $330 million in 2025.",
        "Tarn's revenue was $415 million in 2025.",
        "Tarn's cost of revenue was $23 million in 2025.",
        "Tarn's bookings in Europe were $617 million in 2025.",
        "Tarn's inventories were $81 million in 2025.",
        "Cash from ferry operations was $330 million in 2025.",
        "Dividends were $12 million in 2025.",
        "Skerry Docks' revenue was $6,140 million in 2025.",
    ],
)
def test_a_part_or_a_change_is_not_the_whole_amount(claim, report, verifier):
    assert audit(claim, report, verifier).citation.verdict != "supported"


@pytest.mark.parametrize(
    ("claim", "words", "told"),
    [
        ("Bunker costs were $900 million in 2025.", "$900", ["for 2025", "row “Orders”", "“bunker, costs”"]),
        ("Bookings were $640 million in 2025.", "$640", ["row “Asia”", "nearer to $1,690 million"]),
        ("Earnings from operations were $77 million in 2025.", "(77)", ["needs a minus"]),
    ],
)
def test_a_reason_says_what_the_source_has(claim, words, told, report, rules):
    reason = verify_claim(claim, "", [quote(report, words)], rules).reason
    assert [each for each in told if each not in reason] == [], reason


@pytest.mark.parametrize(
    ("headers", "claim", "is_true"),
    [
        (["12 Weeks Ended 3/25/2025", "12 Weeks Ended 3/19/2024"], "Fares were $52 in Q1 2025.", True),
        (["2025", "March 31, 2025", "Nine Months Ended March 31, 2024"], "Fares were $73 in Q1 2025.", False),
    ],
)
def test_a_column_is_for_a_quarter_only_if_that_is_clear(headers, claim, is_true, rules):
    rows = [["Fares", "$52", "$73", "$61"], ["Tolls", "$8", "$9", "$7"]]
    results = page("Results", table(["", *headers], *(row[: len(headers) + 1] for row in rows)))
    assert (audit(claim, results, rules).citation.verdict == "supported") == is_true


def test_a_result_may_name_whose_table_its_inputs_are_from(report, rules):
    figures = {"now": ("$266", 2025), "before": ("$302", 2024)}
    stated = [
        verify_claim(f"Cranes were {figure} million in {year}.", "", [quote(report, figure)], rules)
        for figure, year in figures.values()
    ]
    inputs = [NamedFigure("now", "$266 million", 0), NamedFigure("before", "$302 million", 1)]
    grounds = [], ("before - now", inputs), dict(enumerate(stated)), read_question("By how much?"), [report]
    assert isinstance(verify_worked("Skerry's cranes fell by $36 million in 2025.", *grounds), Claim)
    assert not isinstance(verify_worked("Orrin's cranes fell by $36 million in 2025.", *grounds), Claim)


def test_a_result_may_name_the_year_that_its_table_stands_under(rules):
    rows = table(["", "Amount"], ["Cash", "$40"], ["Bonds", "$25"])
    assets = page("Assets", f"<h2>As at 31 December 2025</h2>{rows}")
    figures = {"Cash": "$40", "Bonds": "$25"}
    stated = [verify_claim(f"{name}: {it}.", "", [quote(assets, it)], rules) for name, it in figures.items()]
    inputs = [NamedFigure("a", "$40", 0), NamedFigure("b", "$25", 1)]
    grounds = [], ("a + b", inputs), dict(enumerate(stated)), read_question("How much?"), [assets]
    assert isinstance(verify_worked("Together they were $65 in 2025.", *grounds), Claim)
    assert not isinstance(verify_worked("Together they were $65 in 2024.", *grounds), Claim)


def test_a_bare_price_is_of_its_pages_title(verifier):
    shop = page(
        "White speckle mug", "<p>$60.00</p><p>Each one is thrown on the wheel, and glazed inside.</p>"
    )
    claim = "The white speckle mug costs $60.00."
    assert isinstance(verify_claim(claim, "", [quote(shop, "$60.00")], verifier), Claim)


@pytest.fixture(scope="module")
def notes():
    html = [
        "<h2>Leases</h2>",
        table(["Expiry", "Ground", "Building"], ["2030 – 2034", "381", "697"], ["2035 – 2039", "198", "270"]),
        f"<h2>Ageing of receivables</h2>{MILLIONS}",
        table(
            YEARS,
            ["Up to three months", "$29.9", "$32.1"],
            ["Three to six months", "10.0", "3.7"],
            ["Receivables", "39.9", "35.8"],
        ),
        f"<h2>Charges</h2>{MILLIONS}",
        table(YEARS, ["Severance", "$—", "$42"], ["Fines", "302", "106"], ["Total", "$302", "$148"]),
        "<h2>Fleet</h2>",
        table(["", "March 31, 2025", "March 31, 2024"], ["Boats", "49", "3"], ["Tugs", "14", "16"]),
        "<h2>Fares</h2>",
        table(["", "Basic", "Plus"], ["Cabin", "—", "$65"], ["Seat", "$11", "$19"]),
    ]
    return page("Notes", "".join(html))


@pytest.mark.parametrize(
    ("claim", "is_true"),
    [
        ("Ground leases are 381 for 2030 – 2034.", True),
        ("Ground leases are 381 for 2035 – 2039.", False),
        ("Ground leases are 381 for 2030 – 2039.", False),
        ("Ground leases are 381 for 2030.", False),
        ("Three to six months was $10.0 million in 2025.", True),
        ("Receivables aged three to six months were $10.0 million in 2025.", True),
        ("Receivables aged three to six months were $10.0 million in 2024.", False),
        ("Receivables aged three to six months were $39.9 million in 2025.", False),
        ("Receivables aged up to three months were $10.0 million in 2025.", False),
        ("Severance was $0 in 2025.", True),
        ("Severance was zero in 2025.", True),
        ("Severance was $0 in 2024.", False),
        ("Fines were $0 in 2025.", False),
        ("A Basic cabin is $0.", False),
        ("The Total was $302 million in 2025.", True),
        ("The Total was $302 million in 2024.", False),
        ("The Total was $106 million in 2024.", False),
    ],
)
def test_a_row_may_be_named_by_years_or_ages_and_hold_a_dash(claim, is_true, notes, rules):
    citation = audit(claim, notes, rules).citation
    assert (citation.verdict == "supported") == is_true, citation.reason


def test_a_figure_whose_digit_is_in_its_date_is_settled_by_its_row(notes, rules):
    citation = audit("Boats were 3 at March 31, 2024.", notes, rules).citation
    assert (citation.verdict, "in a row of that name" in citation.reason) == ("supported", True)


def test_a_dash_may_be_an_input(notes, rules):
    stated = [
        verify_claim(f"Severance was {figure}.", "", [quote(notes, "Severance")], rules)
        for figure in ("$0 in 2025", "$42 million in 2024")
    ]
    inputs = [NamedFigure("now", "$0", 0), NamedFigure("before", "$42 million", 1)]
    grounds = [], ("before - now", inputs), dict(enumerate(stated)), read_question("By how much?"), [notes]
    assert isinstance(verify_worked("Severance fell by $42 million in 2025.", *grounds), Claim)


@pytest.mark.parametrize(
    ("claim", "told"),
    [
        ("Bunker costs were $900 billion in 2025.", "another scale"),
        ("Bunker costs were €900 million in 2025.", "another unit"),
        ("Bunker costs were $900 million in 2024.", "to be for 2024"),
    ],
)
def test_a_reason_tells_scale_unit_and_period_apart(claim, told, report, rules):
    assert told in verify_claim(claim, "", [quote(report, "$900")], rules).reason
