"""A sentence is judged part by part, and against the row and the figure that it is about."""

import pytest

from citewatch.judge.support.premise import Judgement
from citewatch.tasks.verify.audit import audit
from citewatch.text.clauses import parts_of
from tests.support.sources import source
from tests.tasks.convert.reading import document


@pytest.mark.parametrize(
    ("sentence", "parts"),
    [
        ("A module for parsing and writing TOML", ["A module for parsing TOML", "A module for writing TOML"]),
        ("The bridge opened in 1998 and is red.", ["The bridge opened in 1998", "The bridge is red"]),
        ("The bridge, which opened in 1998, is red.", ["The bridge opened in 1998", "The bridge is red"]),
        ("It carries cars, bikes and cows.", ["It carries cars", "It carries bikes", "It carries cows"]),
        ("The bus costs $5 and the tram costs $7.", ["The bus costs $5", "the tram costs $7"]),
        ("橋は1998年に開通し、赤く塗られている。", ["橋は1998年に開通し", "橋は赤く塗られている"]),
        ("Roe and Lee met on May 3, 1998 in Bergen, Norway.", []),
        ('It sang "Salt and Pepper" between noon and night.', []),
        ("Roe, Lee and Kim left the band.", []),
        ("It closed because of the storm.", []),
        ("They married in 2012 and their son, Bo, was born in Oslo.", []),
        ("", []),
    ],
)
def test_each_part_can_stand_alone(sentence, parts):
    assert [each.text for each in parts_of(sentence)] == parts


@pytest.mark.parametrize(
    ("claim", "text", "unsupported"),
    [
        (
            "tomllib is a module for parsing and writing TOML.",
            "tomllib is a module that provides an interface for parsing TOML.",
            "writing",
        ),
        (
            "The ferry carries cars, bicycles and livestock.",
            "The ferry carries cars and bicycles.",
            "livestock",
        ),
        ("The pier opened in 1998 and is very popular.", "The pier opened in 1998.", "is very popular"),
        ("桟橋は1998年に開通し、赤く塗られている。", "桟橋は1998年に開通した。", "赤く塗られている"),
        ("The pier is 90 m long.", "The pier is 80 m long.", "90 m"),
    ],
)
def test_the_words_that_lack_support_are_named(verifier, claim, text, unsupported):
    checked = audit(claim, source(text), verifier).citation
    assert (checked.verdict != "supported", checked.unsupported) == (True, [unsupported])


TABLE = document(
    "Plan,Price,Seats,Support\nBasic,$5,3,email\nPro,$12,10,phone\nPro Max,$30,10,phone\n", "text/csv"
)
PLANS = source(TABLE.text).replace(document=TABLE)


@pytest.mark.parametrize(
    ("claim", "row", "is_true"),
    [
        ("The Pro plan has a price of $5 with 3 seats.", "Pro;", False),
        ("The Basic plan has a price of $30.", "Basic;", False),
        ("The Pro Max plan has a price of $12.", "Pro Max;", False),
        ("The Pro Max plan has 10 seats.", "Pro Max;", True),
        ("The Pro plan has 10 seats.", "Pro;", True),
    ],
)
def test_the_row_that_the_sentence_names_is_the_one_shown(verifier, claim, row, is_true):
    checked = audit(claim, PLANS, verifier).citation
    assert (checked.verdict == "supported") == is_true
    assert (checked.quote or checked.nearest.text).startswith(f"Plan: {row}")


def test_a_figure_for_something_else_is_not_offered_as_the_right_one(verifier):
    page = source("The Aster Bridge has two towers and wide lanes.")
    checked = audit("The Aster Bridge has six lanes.", page, verifier).citation
    assert (checked.verdict, "two" in checked.reason) == ("not_found", False)
    assert "gives two" in audit("The Aster Bridge has six towers.", page, verifier).citation.reason


@pytest.mark.heavy
@pytest.mark.parametrize("verifier", ["auto"], indirect=True)
@pytest.mark.parametrize(("title", "verdict"), [(None, "supported"), ("Jane Roe", "not_found")])
def test_an_unnamed_she_is_the_claims_subject_only_if_the_page_names_no_other(verifier, title, verdict):
    page = source("She won the rowing cup in 1998.", title=title)
    assert audit("Ilse Varga won the rowing cup in 1998.", page, verifier).citation.verdict == verdict


def test_a_part_that_the_page_denies_overrules_a_pass_of_the_whole(rules, monkeypatch):
    claim = "Quill is a module for parsing and writing logs."
    page = source("Quill is a module for parsing logs.\nQuill is not a module for writing logs.")
    judge = rules.judge
    monkeypatch.setattr(
        rules,
        "judge",
        lambda text, index: Judgement("supported", "") if text == claim else judge(text, index),
    )
    checked = audit(claim, page, rules).citation
    assert (checked.verdict, checked.unsupported) == ("contradicted", ["writing"])
    assert checked.quote == "Quill is not a module for writing logs."
