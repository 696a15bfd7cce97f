"""An answer is marked where it was picked, though its quote has the same words twice."""

import pytest

from citewatch.models.changes import StandingAnswer, StandingClaim
from citewatch.report.figures import Place, around_answer, marks_of, standing_marks

KETTLES = (
    "<h1>Kettles</h1><table><tr><th>Model</th><th>Boil time</th><th>Warranty</th><th>Lid</th><th>Base</th></tr>"
    "<tr><td>Aurora</td><td>4</td><td>4</td><td>steel</td><td>steel</td></tr>"
    "<tr><td>Borealis</td><td>3</td><td>2</td><td>glass</td><td>cork</td></tr></table>"
)
ROW = "Model: Aurora; Boil time: 4; Warranty: 4; Lid: steel"
WARRANTY = ROW.rindex("4")


@pytest.mark.parametrize(
    ("question", "label", "short"),
    [
        ("What is the warranty of the Aurora?", "Warranty: ", "4"),
        ("What is the boil time of the Aurora?", "Boil time: ", "4"),
        ("What is the base of the Aurora?", "Base: ", "steel"),
    ],
)
def test_the_asked_cell_is_marked(answered, read, question, label, short):
    found = answered(question, read(KETTLES, "text/html"))
    [answer] = found.answers
    before, mark, _ = around_answer(found.claims[0].text, marks_of(answer, found.claims, [answer.text]))
    assert (before[-len(label) :], mark) == (label, short)


def test_without_offsets_only_what_stands_once_is_marked():
    assert around_answer(ROW, ["4"]) == (ROW, "", "")
    assert around_answer(ROW, ["steel"])[1] == "steel"


@pytest.mark.parametrize(
    ("shown", "before"),
    [
        (f"“{ROW[:-8]}…”", f"“{ROW[:WARRANTY]}"),
        (ROW.replace("; ", ";\n  "), "Model: Aurora;\n  Boil time: 4;\n  Warranty: "),
        ("Boil time: 4; Warranty: 4", "Boil time: 4; Warranty: "),
    ],
)
def test_a_place_holds_however_its_quote_is_shown(shown, before):
    assert around_answer(shown, [Place.of(ROW, WARRANTY, WARRANTY + 1)])[:2] == (before, "4")


def test_a_place_marks_nothing_in_another_quote():
    assert around_answer("45 minutes", [Place.of("4 years", 0, 1)])[1] == ""
    assert around_answer(f"{ROW[:26]}…", [Place.of(ROW, WARRANTY, WARRANTY + 1), "Warranty"])[1] == ""


def test_a_watch_marks_its_answer_until_the_words_before_it_change():
    claim = StandingClaim(url="https://a.example/", quote=ROW, start=100, link="")
    lead = claim.lead_to((100 + WARRANTY, 101 + WARRANTY))
    held = StandingAnswer(question="Warranty?", text="4", lead=lead, confidence=0.9, claim=claim)
    assert around_answer(ROW, standing_marks(held))[:2] == (ROW[:WARRANTY], "4")
    moved = held.replace(claim=claim.replace(quote="Model: Aurora; Warranty: 4; Boil time: 4"))
    assert around_answer(moved.claim.quote, standing_marks(moved))[1] == ""
