import pytest

from citewatch.tasks.answer.pick import pick_answer
from citewatch.text.questions import read_question
from citewatch.text.statements import ParsedStatement
from tests.support.sources import evidence, source

LINES = [
    "1. Payment",
    "1.1 The buyer pays within 30 days.",
    "1.2 Late sums bear interest.",
    "2.2 The seller may end it if:",
    "(a) clause 1.2 is broken; or",
    "(b) the buyer is wound up.",
    "2.20 Notices are in writing.",
    "Signed in Ghent.",
    "第３条 賃料は月額十万円とする。",
]


def answered(question, *texts):
    pages = evidence(*(source(text, number) for number, text in enumerate(texts)))
    return pick_answer(read_question(question), pages, None, None)


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("What does clause 1.2 say?", [2]),
        ("What is in section 1 of the agreement?", [0, 1, 2]),
        ("What does clause 2.2 say?", [3, 4, 5]),
        ("what does § 2.20 state", [6]),
        ("第3条には何と書かれていますか？", [8]),
    ],
)
def test_a_clause_is_looked_up_by_its_number(question, wanted):
    found = answered(question, "\n".join(LINES))
    assert [claim.text for claim in found.claims] == [LINES[at] for at in wanted]


def test_a_clause_that_two_sources_have_is_only_shown():
    found = answered("What does clause 1.2 say?", LINES[2], "1.2 Pets are welcome.")
    assert (found.claims, len(found.nearest)) == ([], 2)


def test_an_item_is_quoted_from_the_line_that_introduces_it():
    text = "2.3 The seller shall not:\n(a) lend the van;\n(b) sell the van."
    assert [claim.text for claim in answered("Quote clause 2.3(b)", text).claims] == [text]


@pytest.mark.parametrize(
    ("question", "text", "figures"),
    [
        ("What is the contract number?", "3.2 This contract is governed by Dutch law.", []),
        ("How many keys are lent?", "3.2 The seller lends 4 keys.", ["4"]),
        ("How many keys are lent?", "3.2 million keys are lent.", ["3.2 million"]),
        ("Which version fixed the leak?", "2.4.1 Fixed the leak.", ["2.4.1"]),
    ],
)
def test_a_clauses_number_is_no_figure(question, text, figures):
    assert [value.text for value in ParsedStatement(read_question(question), text).values] == figures
