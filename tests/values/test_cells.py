"""A table's figures keep their sign, scale, unit and period."""

from decimal import Decimal

import pytest

from benchmarks.runs import read
from citewatch.values.cells import figures_of
from citewatch.values.periods import period_in
from citewatch.values.printed import read_printed
from citewatch.values.scale import scale_note


def figure(note, name, cell, header="2025"):
    rows = f"<tr><th></th><th>{header}</th></tr><tr><td>Sales</td><td>$7,100</td></tr>"
    html = f"<h1>Results</h1><p>{note}</p><table>{rows}<tr><td>{name}</td><td>{cell}</td></tr></table>"
    figures = figures_of(read(f"<main>{html}</main>", "https://a.example/").document)
    return figures.of(figures.rows[-1])[0]


@pytest.mark.parametrize(
    ("text", "number", "written"),
    [
        ("$(87,250)", "-87250", "$(87,250)"),
        ("($ 87,250)", "-87250", "$(87,250)"),
        ("△1,234", "-1234", "△1,234"),
        ("▲ 5.5%", "-5.5", "▲5.5%"),
        ("(12.5)%", "-12.5", "(12.5)%"),
        ("−€3.2bn", "-3200000000", "-€3.2bn"),
        ("359円92銭", "359.92", "359.92円"),
        ("1,200 (1)", "1200", "1,200"),
    ],
)
def test_brackets_and_triangles_are_a_minus(text, number, written):
    assert (read_printed(text).number, read_printed(text).text) == (Decimal(number), written)


@pytest.mark.parametrize("text", ["—", "n/a", "(12", "3 to 5", "12 Main Street", "1st", "ABC 12", "1.2.3"])
def test_what_is_no_one_figure_is_not_read(text):
    assert read_printed(text) is None


PER_SHARE = "(In millions, except per share amounts)"


@pytest.mark.parametrize(
    ("note", "name", "cell", "text", "number", "unit"),
    [
        (PER_SHARE, "Net income", "(604)", "$(604) million", -604e6, "USD"),
        (PER_SHARE, "Earnings per share", "3.12", "$3.12", 3.12, "USD"),
        (PER_SHARE, "Dividends ($0.60 per share)", "120", "$120 million", 120e6, "USD"),
        (PER_SHARE, "Weighted average shares", "194", "194 million", 194e6, None),
        (PER_SHARE, "Margin", "41.2%", "41.2%", 41.2, "%"),
        (PER_SHARE, "Margin (%)", "41.2", "41.2%", 41.2, "%"),
        (PER_SHARE, "4.5% notes", "500", "$500 million", 500e6, "USD"),
        ("(In millions, except share and per share data)", "Common shares", "1,940", "1,940", 1940, None),
        (
            "(dollars in millions, shares in thousands)",
            "Common shares",
            "1,940",
            "1,940 thousand",
            1940e3,
            None,
        ),
        ("(Dollars in millions)", "Number of stores", "1,940", "1,940", 1940, None),
        ("（単位：百万円）", "営業利益", "△1,234", "△1,234百万円", -1234e6, "JPY"),
        (
            "Millions of people use it every day of the week, in more than ninety lands.",
            "Fee",
            "$9",
            "$9",
            9,
            "USD",
        ),
    ],
)
def test_a_scale_covers_its_own_figures_and_no_others(note, name, cell, text, number, unit):
    found = figure(note, name, cell)
    assert (found.text, float(found.number), found.unit, found.period.text) == (text, number, unit, "2025")


@pytest.mark.parametrize(
    ("text", "factor", "unit"),
    [("€m", 10**6, "EUR"), ("2019 $’000", 1000, "USD"), ("in Mio. €", 10**6, "EUR"), ("千人", 1000, "人")],
)
def test_the_short_forms_of_a_scale(text, factor, unit):
    assert scale_note(text).scales[0][::2][:2] == (factor, unit)


@pytest.mark.parametrize(
    "text", ["Revenue was $5 million.", "per $ million of sales", "RAM", "Over 5 million"]
)
def test_a_figure_sets_no_scale(text):
    assert scale_note(text) is None


@pytest.mark.parametrize(
    ("asked", "column", "fit"),
    [
        ("in 2024", "Year Ended December 31, 2024", "same"),
        ("in FY24", "2025", "other"),
        ("in 2024", "Three Months Ended September 30, 2024", "other"),
        ("in Q3 2024", "Three Months Ended September 30, 2024", "same"),
        ("for the nine months ended September 30, 2024", "Three Months Ended September 30, 2024", "other"),
        ("in the third quarter of 2024", "2024", "unsaid"),
        ("2024年度の", "2025年3月期", "same"),
        ("2024年度の", "2024年3月期", "other"),
    ],
)
def test_a_quarter_is_not_its_year(asked, column, fit):
    assert period_in(asked).fit(period_in(column)) == fit


def test_a_bare_dollar_is_the_one_that_its_table_names():
    assert figure("(NT$ in thousands)", "Sales", "$1,200").unit == "TWD"


def test_a_row_in_pence_is_not_in_pounds():
    found = figure("£’000", "Basic earnings per share (pence)", "5.93")
    assert (found.text, float(found.number), found.unit) == ("5.93 pence", 0.0593, "GBP")


def first_column(html):
    figures = figures_of(read(f"<main>{html}</main>", "https://a.example/").document)
    return [figures.of(row)[0] for row in figures.rows]


@pytest.mark.parametrize(
    ("general", "scale"), [("", ""), ("Tabular amounts are in millions, unless otherwise noted.", " million")]
)
def test_a_scale_for_shares_is_not_for_money(general, scale):
    rows = {"Income": "$887.8", "Dividends": "(9)", "Basic shares": "442,319", "Dilution": "3,201"}
    lines = "".join(f"<tr><td>{name}</td><td>{cell}</td></tr>" for name, cell in rows.items())
    lead = f"<p>{general}</p><h2>Earnings</h2><p>They were (shares in thousands, except per share data):</p>"
    found = first_column(f"{lead}<table><tr><th></th><th>2025</th></tr>{lines}</table>")
    assert [each.text for each in found[::3]] == [f"$887.8{scale}", "3,201 thousand"]
    assert [each.number for each in found[1:3]] == [-9_000_000 if scale else -9, 442_319_000]


def test_a_scale_may_be_for_both_money_and_shares():
    note = "(Dollars and shares in millions, except per share)"
    assert figure(note, "Common shares", "194").text == "194 million"


@pytest.mark.parametrize(
    ("first", "second", "number"),
    [
        ("2025", "(dollars in millions) 2024", 920e6),
        ("Staff 2025", "(dollars in millions) 2024", 920),
        ("2025", "Sales (in millions) 2024", 920),
        ("2025", "(dollars in millions) 2025", 920),
    ],
)
def test_one_year_may_have_the_scale_of_all(first, second, number):
    head = f"<tr><th></th><th>{first}</th><th>{second}</th></tr>"
    assert (
        first_column(f"<table>{head}<tr><td>Swaps</td><td>920</td><td>932</td></tr></table>")[0].number
        == number
    )


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("Three to six months 2025", ""),
        ("Up to three months 2025", ""),
        ("The three and six months ended June 30, 2025", "half"),
        ("Over six months ended June 30, 2025", "half"),
    ],
)
def test_an_age_is_no_part_of_a_year(text, part):
    assert period_in(text).part == part
