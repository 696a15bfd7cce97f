import pytest

from citewatch.text.follow_up import read_after

BRIDGE = "How long is the Alder Bridge?"


@pytest.mark.parametrize(
    ("earlier", "question", "read"),
    [
        (BRIDGE, "When did it open?", "When did Alder Bridge open?"),
        (BRIDGE, "Who was the architect?", "Who was the architect (Alder Bridge)?"),
        (BRIDGE, "What about the Birch Bridge?", "How long is the Birch Bridge?"),
        (BRIDGE, "And who paid for it?", "And who paid for Alder Bridge?"),
        (BRIDGE, "How tall is the Birch Tower?", "How tall is the Birch Tower?"),
        (BRIDGE, "Is the Alder Bridge older than its towers?", "Is the Alder Bridge older than its towers?"),
        ("What was Aster's revenue in 2022?", "And in 2023?", "What was Aster's revenue in 2023?"),
        ("PostgreSQL 15 upgrade", "Does that affect Windows?", "Does that affect Windows (PostgreSQL 15)?"),
        ("青函トンネルの長さは？", "それはいつ開通した？", "青函トンネルはいつ開通した？"),
        ("青函トンネルの長さは？", "その建設費は？", "青函トンネルの建設費は？"),
        ("青函トンネルの長さは？", "建設費はいくら？", "青函トンネルの建設費はいくら？"),
        ("青函トンネルの長さは？", "氷を温めるとどうなる？", "氷を温めるとどうなる？"),
        ("青函トンネルの長さは？", "いつ開通した？", "青函トンネルはいつ開通した？"),
        ("青函トンネルの長さは？", "では、関門トンネルは？", "関門トンネルの長さは？"),
    ],
)
def test_a_follow_up_takes_what_it_points_back_at(earlier, question, read):
    assert read_after(question, earlier) == read


def test_a_person_is_the_earlier_answer_and_a_figure_is_not():
    earlier = "Who designed the Alder Bridge?"
    assert read_after("When was she born?", earlier, "Jane Roe") == "When was Jane Roe born?"
    assert read_after("When did it open?", earlier, "Jane Roe") == "When did Alder Bridge open?"
    assert "1,210" not in read_after("When was he born?", BRIDGE, "1,210 metres")
