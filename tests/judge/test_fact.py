import pytest

from citewatch.judge.fact import relation, same_answer
from citewatch.text.questions import read_question
from citewatch.text.statements import ParsedStatement

QUESTION = read_question("How long is the Kanda Bridge?")


@pytest.mark.parametrize(
    ("other", "on_another_page", "as_an_edit"),
    [
        ("The Kanda Bridge stretches for 1.2 km.", "same", "same"),
        ("The Kanda Bridge is 1,450 m long.", "differs", "differs"),
        ("The Kanda Bridge is not 1,234 m long.", "differs", "differs"),
        ("The Kanda Bridge is about 1,200 m long.", "same", "differs"),
        ("The Sumida Bridge is 300 m long.", "unrelated", "differs"),
    ],
)
def test_two_sentences(other, on_another_page, as_an_edit):
    a, b = (ParsedStatement(QUESTION, text) for text in ("The Kanda Bridge is 1,234 m long.", other))
    assert (relation(a, b, QUESTION), relation(a, b, QUESTION, is_edit=True)) == (on_another_page, as_an_edit)


@pytest.mark.parametrize(
    ("one", "other", "exactly"),
    [
        ("1.2 km", "1,200 m", True),
        ("Messi", "Lionel Messi", True),
        ("5%", "5.2%", False),
        ("Linux", "Linux and Windows", False),
    ],
)
def test_short_answers_that_agree_need_not_be_exactly_the_same(one, other, exactly):
    assert (same_answer(one, other), same_answer(one, other, exactly=True)) == (True, exactly)
