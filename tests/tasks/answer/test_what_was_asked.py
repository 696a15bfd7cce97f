"""The answer is about the row, card, time and place that the question names, or there is none."""

from datetime import date

import pytest

from citewatch.judge.fact import same_answer
from citewatch.text.questions import read_question
from tests.support.sources import source

DAY = date(2026, 12, 1)


def table(*rows):
    header, *body = (row.split("|") for row in rows)
    cells = "".join(f"<tr><td>{'<td>'.join(row)}</tr>" for row in body)
    return f"<table><tr><th>{'<th>'.join(header)}</tr>{cells}</table>"


@pytest.mark.parametrize("word", ["current", "latest"])
@pytest.mark.parametrize(
    "periods",
    [("2025-03-01", "2026-11-01", "2026-03-01"), ("2023", "2025", "2024"), ("Q4 2025", "Q3 2026", "Q1 2026")],
)
def test_a_figure_of_now_is_in_the_newest_row(ask, page, word, periods):
    rows = (f"{period}|{rate}" for period, rate in zip(periods, ["5.5", "3.9", "7.2"], strict=True))
    found = ask(
        f"What is the {word} tax rate of Harlow?", page("Harlow", table("Period|Tax rate", *rows)), as_of=DAY
    )
    assert [each.text for each in found.answers] == ["3.9"]


def test_the_newest_row_is_sought_among_those_of_the_thing_asked_about(ask, page):
    rows = table("Product|Version", "Acme|6.1", "Zenith|2.3", "Zenith|2.4", "Orbit|9.0")
    found = ask("What is the latest version of Zenith?", page("Releases", rows), as_of=DAY)
    assert [each.text for each in found.answers] == ["2.4"]


@pytest.mark.parametrize(("size", "prices"), [("1 TB", ["$1,199"]), ("512 GB", []), ("2 TB", [])])
def test_another_sizes_price_is_no_answer(ask, page, size, prices):
    cards = {"256 GB": "$799", "512 GB": "Sold out", "1 TB": "$1,199"}
    body = "".join(f"<div class=card><h3>{name}</h3><p>{price}</p></div>" for name, price in cards.items())
    found = ask(f"How much does the {size} Pixa 9 cost?", page("Buy Pixa 9", body))
    assert [each.text for each in found.claims if "$" in each.text] == prices


@pytest.mark.parametrize(("name", "sizes"), [("bigint", ["8 bytes"]), ("tinyint", [])])
def test_a_row_that_the_table_lacks_is_no_answer(ask, page, name, sizes):
    rows = table("Name|Storage size", "smallint|2 bytes", "integer|4 bytes", "bigint|8 bytes")
    found = ask(f"What is the storage size of {name}?", page("Numeric types", rows))
    assert [each.text for each in found.answers] == sizes


@pytest.mark.parametrize("verb", ["have", "include", "offer"])
def test_which_plans_gets_the_rows_with_a_yes(ask, page, verb):
    rows = table("Plan|Price|Backups", "Free|$0|No", "Solo|$5|Yes", "Starter|$3|No", "Team|$9|Yes")
    found = ask(f"Which plans {verb} backups?", page("Fernbox plans", rows))
    assert [each.text.partition(";")[0] for each in found.claims] == ["Plan: Solo", "Plan: Team"]


@pytest.mark.parametrize("unit", ["pounds", "kronor"])
def test_two_prices_conflict_in_any_currency(ask, unit):
    pages = [source(f"A ferry ticket to Holm costs {price} {unit}.", n) for n, price in enumerate([60, 85])]
    (conflict,) = ask("How much does a ferry ticket to Holm cost?", *pages).conflicts
    assert sorted(conflict.answers) == [f"60 {unit}", f"85 {unit}"]


@pytest.mark.parametrize(("one", "other"), [("York", "New York"), ("West Virginia", "Virginia")])
def test_a_longer_name_may_be_another_place(one, other):
    assert not same_answer(one, other)


def test_a_day_with_a_name_is_not_this_week():
    assert read_question("How many people were killed on Bloody Sunday?", DAY).timing.window is None


@pytest.mark.parametrize("question", ["Who directed Apocalypse Now?", "who directed apocalypse now"])
def test_a_word_of_a_name_tells_no_time(ask, question):
    page = source(
        "The war film Apocalypse Now was directed by Francis Ford Coppola.", published_at="2019-08-15"
    )
    assert [claim.text for claim in ask(question, page, as_of=DAY).claims] == [page.document.text]


def test_the_same_word_outside_a_name_does(ask):
    page = source("The Harlow Theatre is directed by Ann Holt.", published_at="2019-08-15")
    found = ask("Who directs the Harlow Theatre now?", page, as_of=DAY)
    assert (found.claims, [gap.reason for gap in found.gaps]) == ([], ["only_old_pages"])


@pytest.mark.parametrize(("asked", "answers"), [(6, 5), (14, 12)])
def test_each_part_has_an_answer_or_a_gap(answered, asked, answers):
    names = [
        "Alder",
        "Birch",
        "Cedar",
        "Dunlin",
        "Egret",
        "Finch",
        "Gannet",
        "Heron",
        "Ibis",
        "Jay",
        "Kite",
        "Lark",
        "Merlin",
        "Nene",
    ][:asked]
    known = [name for name in names if name != "Finch" or asked > 6]
    page = source("\n".join(f"The {name} Bridge is {100 + n} metres long." for n, name in enumerate(known)))
    found = answered(" ".join(f"How long is the {name} Bridge?" for name in names), page)
    assert [answer.text for answer in found.answers] == [f"{100 + n} metres" for n in range(answers)]
    assert [gap.detail.split()[-2] for gap in found.gaps] == names[answers:]


@pytest.mark.parametrize("first", ["billing-api", "Billing"])
def test_a_later_part_keeps_its_own_subject(ask, read, first):
    sheet = read(f"service,cost,owner\n{first},$120,Ann Holt\nmailer,$40,Bo Lund\nsearch,$9,\n", "text/csv")
    found = ask(f"What is the cost of {first}, and what is the cost of mailer?", sheet)
    assert [answer.text for answer in found.answers] == ["$120", "$40"]
    found = ask(f"What is the cost of {first}? Who is the owner of search?", sheet)
    assert [answer.text for answer in found.answers] == ["$120"]


def test_a_later_part_with_no_subject_has_the_first_ones(ask):
    pages = [
        source("The toll is $9.", 0, title="Birch Bridge"),
        source("The Alder Bridge is 900 m long. The toll is $2.", 1, title="Alder Bridge"),
    ]
    found = ask("How long is the Alder Bridge, and how much is the toll?", *pages)
    assert [answer.text for answer in found.answers] == ["900 m", "$2"]


@pytest.mark.parametrize(
    ("question", "sum_"),
    [
        ("What is the Supplier's liability cap?", "€750,000"),
        ("What is the monthly rent?", "€1,800"),
        ("What is the rate for frozen storage?", "€7.85"),
    ],
)
def test_a_sum_answers_a_question_that_calls_it_as_the_page_does(ask, page, question, sum_):
    terms = "<p>The Supplier's total liability is capped at €750,000.</p><p>The monthly rent is €1,800.</p>"
    rates = table("Service|Rate", "Ambient storage|€3.10", "Frozen storage|€7.85")
    found = ask(question, page("Warehousing agreement", terms + rates))
    assert sum_ in found.claims[0].text
    assert "\n" not in found.claims[0].text


def test_a_row_that_lacks_what_is_asked_is_not_sure(ask, page):
    rows = table("Invoice|Due", "BR-5521|2027-01-14", "BR-5522|2027-02-14")
    found = ask("What is the payable amount of invoice BR-5521?", page("Invoices", rows))
    assert [each for each in found.answers if each.confidence >= 0.8] == []
