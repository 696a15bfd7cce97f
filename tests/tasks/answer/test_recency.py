from datetime import date

import pytest

from citewatch.text.questions import read_question
from citewatch.text.timing import is_from_the_future, today
from tests.support.sources import source

DAY = date(2024, 4, 17)
DRAFTS = [
    source("Ann Holt was the top pick in Monday's draft.", 0, published_at="2023-04-11"),
    source("Bo Lund was the top pick in Monday's draft.", 1, published_at="2024-04-16"),
]
RELEASES = [
    ("6.0.8", "2 March 2024"),
    ("5.9", "1 May 2023"),
    ("6.1", "9 April 2024"),
    ("6.2", "1 October 2024"),
]


@pytest.mark.parametrize(
    ("question", "window"),
    [
        ("Which airline cancelled flights this week?", 21),
        ("Who was the top pick in Monday's draft?", 21),
        ("今週の優勝者は誰ですか？", 21),
        ("Which seed was recently added?", 92),
        ("Who is the current mayor?", 366),
        ("最新のバージョンは？", 366),
        ("Is the museum open on Monday?", None),
        ("What is the maximum current of the charger?", None),
        ("What was the latest release in 2019?", None),
        ("How long is the Alder Bridge?", None),
    ],
)
def test_a_question_about_now_has_a_window(question, window):
    assert read_question(question, DAY).timing.window == window


@pytest.mark.parametrize(
    "question", ["Who was the top pick in Monday's draft?", "Who was the top pick in the draft?"]
)
def test_the_newest_of_a_recurring_event_comes_first_and_the_others_are_no_conflict(ask, question):
    found = ask(question, *DRAFTS, as_of=DAY)
    assert ([each.text for each in found.claims], found.conflicts) == ([DRAFTS[1].document.text], [])


def test_where_only_an_old_page_answers_it_is_the_nearest_text(ask):
    found = ask("Who was the top pick in Monday's draft?", DRAFTS[0], as_of=DAY)
    assert (found.claims, [each.text for each in found.nearest]) == ([], [DRAFTS[0].document.text])
    assert [(gap.reason, "2023-04-11" in gap.detail) for gap in found.gaps] == [("only_old_pages", True)]


@pytest.mark.parametrize(
    "question",
    ["How long is the Alder Bridge?", "When did the Alder Bridge open?", "Who designed the Alder Bridge?"],
)
def test_a_timeless_question_takes_no_penalty_for_an_old_page(ask, question):
    text = "The Alder Bridge is 1,280 metres long. The Alder Bridge opened in 1998. "
    text += "Maren Holt designed the Alder Bridge."
    old, undated = (ask(question, source(text, published_at=day)).answers for day in ("2001-05-01", None))
    assert old == undated != []


def test_a_page_that_is_kept_up_to_date_answers_for_now(ask, page):
    head = '<meta property="article:published_time" content="2004-01-01">'
    head += '<meta property="article:modified_time" content="2024-04-01">'
    found = ask(
        "Who is the current mayor of Wendmouth?",
        page("Wendmouth", "<p>The current mayor of Wendmouth is Ann Holt.</p>", head=head),
        as_of=DAY,
    )
    assert found.answers[0].text == "Ann Holt"


@pytest.mark.parametrize(
    ("question", "latest"),
    [("What is the latest version of Lumen?", "6.1"), ("What is the latest Lumen 6.0 release?", "6.0.8")],
)
def test_the_latest_is_the_newest_row_that_has_been_released(ask, page, question, latest):
    rows = "".join(f"<tr><td>{version}</td><td>{day}</td></tr>" for version, day in RELEASES)
    table = page("Lumen releases", f"<table><tr><th>Version</th><th>Date</th></tr>{rows}</table>")
    assert ask(question, table, as_of=DAY).answers[0].text == latest


def test_the_latest_is_the_highest_version_among_the_headings(ask, page):
    body = "".join(
        f"<h2>Version {each}</h2><p>This version of Lumen fixes a few faults.</p>"
        for each in ("3.9", "3.11", "3.10")
    )
    assert (
        "3.11" in ask("What is the latest version of Lumen?", page("Lumen changelog", body)).answers[0].text
    )


@pytest.mark.parametrize(
    ("published", "as_of", "is_left_out"),
    [
        ("2024-04-18", DAY, False),
        ("2024-04-19", DAY, True),
        (None, DAY, False),
        ("2999-01-01", today(), False),
    ],
)
def test_only_a_past_day_leaves_out_later_pages(published, as_of, is_left_out):
    assert is_from_the_future(source("Text.", published_at=published).document, as_of) is is_left_out
