import pytest

from benchmarks.runs import load_models
from citewatch.judge.fact import same_answer
from citewatch.tasks.answer.independent import count_sources
from citewatch.tasks.answer.short import is_fuller_name
from tests.support.sources import source

SETTINGS = """<dl>
<dt>max_connections (integer)</dt>
<dd><p>Determines how many clients may be connected at once. The default is 100 connections.</p></dd>
<dt>reserved_connections (integer)</dt>
<dd><p>Determines how many of the max_connections slots are kept for administrators.</p>
<p>The default value is three connections.</p></dd>
<dt>idle_timeout (integer)</dt><dd><p>Ends a session that has been idle for this long.</p></dd></dl>"""
WORDINGS = [
    "The Alder Bridge is 1,280 metres long.",
    "At 1.28 km long, the Alder Bridge is the longest in the county.",
    "The length of the Alder Bridge, which opened late, is 1,280 m.",
]


@pytest.mark.parametrize("price", ["60 pounds", "60 kronor", "60 crowns", "£60"])
def test_a_price_answers_in_any_currency(ask, price):
    found = ask("How much does a ferry ticket cost?", source(f"A ferry ticket costs {price}."))
    assert found.answers[0].text == price


def test_what_a_deal_was_worth_is_what_was_paid(ask):
    text = "Norvik Systems bought Lumen in a deal worth $600 million."
    assert ask("How much did Norvik Systems pay for Lumen?", source(text)).answers[0].text == "$600 million"


def test_a_default_is_that_of_the_setting_that_is_named(ask, page):
    found = ask("What is the default value of max_connections?", page("Connection settings", SETTINGS))
    assert "100 connections" in found.claims[0].text
    assert found.claims[0].citations[0].context[-1] == "max_connections (integer)"


def test_a_setting_that_the_manual_lacks_gets_the_nearest_text(ask, page):
    found = ask(
        "What is the default value of max_prepared_connections?", page("Connection settings", SETTINGS)
    )
    assert (found.answers, found.claims) == ([], [])
    assert 1 <= len(found.nearest) <= 3


def test_a_row_gives_the_cell_that_is_asked_for(ask, read):
    table = read("Plan,Price,Storage\nStarter,$4,10 GB\nTeam,$18,2 TB\n", "text/csv")
    assert ask("How much storage does the Team plan have?", table).answers[0].text == "2 TB"


def test_the_reader_passes_over_a_sentence_that_repeats_the_question(answered):
    ranker, reader = load_models("Who is it?", "auto")
    text = (
        "A former league champion says he lost more than 100 pounds after retiring. "
        "Tom Varga, who played nine seasons for the Otters, lost the weight in two years."
    )
    found = answered("Which player lost more than 100 pounds?", source(text), ranker=ranker, reader=reader)
    assert found.answers[0].text == "Tom Varga"


def test_sources_that_agree_are_counted_and_all_cited(ask):
    found = ask(
        "How long is the Alder Bridge?", *(source(text, number) for number, text in enumerate(WORDINGS))
    )
    (first,) = found.answers
    cited = {each.retrieval_id for number in first.claims for each in found.claims[number].citations}
    assert (first.sources, len(cited), found.conflicts) == (3, 3, [])
    assert first.confidence >= 0.8


def test_two_short_answers_are_a_conflict_and_a_figure_for_something_else_is_none(ask):
    question, one = "How long is the Alder Bridge?", source(WORDINGS[0])
    (conflict,) = ask(question, one, source("The Alder Bridge is 950 metres long.", 1)).conflicts
    assert sorted(conflict.answers) == ["1,280 metres", "950 metres"]
    assert (
        ask(question, one, source("The main span of the Alder Bridge is 410 metres long.", 1)).conflicts == []
    )


@pytest.mark.parametrize(
    ("urls", "quotes", "count"),
    [
        (["https://a.example.co.uk/1", "https://www.example.co.uk/2"], WORDINGS[:2], 1),
        (["https://one.co.uk/", "https://two.co.uk/"], WORDINGS[:2], 2),
        (["https://one.org/", "https://two.org/", "https://three.org/"], [WORDINGS[1]] * 2 + WORDINGS[:1], 2),
        (["file:///a.txt", "file:///b.txt"], WORDINGS[:2], 2),
    ],
)
def test_copies_and_one_sites_pages_count_once(urls, quotes, count):
    assert count_sources(zip(urls, quotes, strict=True)) == count


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("1.2 km", "1,200 m", True),
        ("Holt", "Maren Holt", True),
        ("Ann Holt", "Maren Holt", False),
        ("$4", "$40", False),
    ],
)
def test_one_answer_has_several_forms(one, other, same):
    assert same_answer(one, other) is same


def test_a_price_is_no_answer_to_a_question_about_something_else(ask, page):
    cards = "".join(
        f'<li class="product"><h3><a href="/{name}">{name} bowl</a></h3><p class="price">${price}</p></li>'
        for name, price in (("Alder", "44.25"), ("Birch", "12.00"), ("Cedar", "9.50"))
    )
    shop = page("Pottery", f"<ul>{cards}</ul>")
    assert ask("How much does the Alder bowl cost?", shop).answers[0].text == "$44.25"
    assert ask("What is the item number of the Alder bowl?", shop).answers == []


@pytest.mark.parametrize(
    ("name", "other", "expected"),
    [
        ("Helen Marsh", "Marsh", True),
        ("Norvik Systems", "Norvik", True),
        ("Marsh", "Helen Marsh", False),
        ("not Marsh", "Marsh", False),
        ("Marsh and Okoro", "Marsh", False),
    ],
)
def test_a_fuller_form_of_a_name(name, other, expected):
    assert is_fuller_name(name, other) == expected


def test_a_value_that_is_said_twice_is_given_once(ask):
    found = ask(
        "How long is the pause between rounds?", source("The pause between rounds is one minute (1min).")
    )
    assert found.answers[0].text in ("one minute", "one minute (1min)")


def test_the_founder_of_another_firm_on_the_page_is_not_sure(ask):
    page = source("Fabrikam makes pumps. Its rival Litware was founded by Ann Holt.", title="Fabrikam")
    assert all(each.confidence < 0.55 for each in ask("Who founded Fabrikam?", page).answers)


def test_a_figure_of_another_firm_on_the_page_is_not_sure(ask):
    page = source("Fabrikam makes pumps. Its rival Litware was founded in 1988.", title="Fabrikam")
    assert all(each.confidence < 0.55 for each in ask("When was Fabrikam founded?", page).answers)
