import pytest

from citewatch.models.answer import Answer, Claim, Gap
from citewatch.tasks.answer.gaps import find_gaps
from citewatch.text.questions import read_question

LENGTH = "The Kanda Bridge is 1,200 m long."
BOTH = "How long is the Kanda Bridge, and when did it open?"


def answer(*texts):
    return Answer(claims=[Claim(text=text, citations=[]) for text in texts])


@pytest.mark.parametrize(
    ("question", "claims", "part"),
    [
        (BOTH, [LENGTH], "when did Kanda Bridge open?"),
        (BOTH, [LENGTH, "The bridge is open to cyclists."], "when did Kanda Bridge open?"),
        (BOTH, [LENGTH, "Construction began in 1988."], "when did Kanda Bridge open?"),
        (BOTH, ["The Kanda Bridge opened in 1998."], "How long is the Kanda Bridge"),
        ("How long is the Kanda Bridge and who designed it?", [LENGTH], "who designed Kanda Bridge?"),
        ("How long is the bridge and how much did it cost?", [LENGTH], "how much did the bridge cost?"),
        ("How long is the bridge and what colour is it?", [LENGTH], "what colour is the bridge?"),
        ("How long is the Kanda Bridge and how long is the Sumida Bridge?", [LENGTH], "Sumida Bridge?"),
        ("When was it built and when was it renovated?", ["It was built in 1998."], "when was it renovated?"),
        ("神田橋の長さは？また、設計者は誰ですか？", ["神田橋の全長は1200mである。"], "設計者は誰ですか？"),
        ("What are the length and the cost of the Kanda Bridge?", [LENGTH], "cost of the Kanda Bridge?"),
        ("神田橋の長さと建設費は？", ["神田橋の全長は1200mである。"], "建設費は？"),
    ],
)
def test_a_part_that_no_claim_supports_is_a_gap(question, claims, part):
    [gap] = find_gaps(read_question(question), answer(*claims))
    assert gap.reason == "unanswered_part"
    assert gap.detail.endswith(part)


@pytest.mark.parametrize(
    ("question", "claims"),
    [
        (BOTH, [LENGTH, "It was inaugurated in 1998."]),
        (BOTH, [LENGTH, "The first cars crossed it in 1998."]),
        (BOTH, ["Opened in 1998, the Kanda Bridge stretches 1.2 km."]),
        (BOTH, ["神田橋の全長は1200mで、1998年に開通した。"]),
        (BOTH, []),
        ("How long is the Kanda Bridge and who designed it?", [LENGTH, "Its architect was Aiko Mori."]),
        ("How long is the Kanda Bridge and who built it?", [LENGTH, "It is the work of Mori Steel."]),
        ("How long is the Kanda Bridge and where is it?", [LENGTH, "It stands in Osaka."]),
        ("How long is the Kanda Bridge and what colour is it?", [LENGTH, "The bridge is painted red."]),
        (
            "青葉賞の副賞はいくらで、式はどこで行われますか？",
            ["副賞は50万円である。", "式は京都で行われる。"],
        ),
        (
            "Who votes on it, and how many votes are needed?",
            ["The Senate votes.", "A majority vote is needed."],
        ),
        ("Why was the Kanda Bridge built?", [LENGTH]),
    ],
)
def test_no_gap(question, claims):
    assert find_gaps(read_question(question), answer(*claims)) == []


def test_a_gap_that_the_model_named_is_not_named_again():
    named = answer(LENGTH).replace(
        gaps=[Gap.of("unanswered_by_model", part="The opening date is not given.")]
    )
    assert find_gaps(read_question(BOTH), named) == []
