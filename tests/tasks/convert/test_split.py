import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from citewatch.models.parts import Block
from citewatch.settings.convert import ConvertSettings
from citewatch.tasks.convert.clean import clean
from citewatch.tasks.split import join, split
from tests.tasks.convert.reading import PROSE


def passages(blocks, size):
    return [join(blocks)[span.start : span.end] for span in split(blocks, size)]


def test_whole_lines_are_packed_together():
    assert passages([Block(each) for each in PROSE[:4]], 220) == ["\n".join(PROSE[:2]), "\n".join(PROSE[2:4])]


def test_a_long_line_is_cut_between_sentences():
    assert passages([Block(" ".join(PROSE))], 120) == PROSE


def test_chinese_is_cut_at_its_full_stops_into_half_the_size():
    text = "".join(f"第{number}号水闸在春天开放了。" for number in range(400))
    found = passages([Block(text)], 600)
    assert "".join(found) == text
    assert all(len(each) <= 300 and each.endswith("。") for each in found)


def test_a_passage_never_crosses_a_heading_or_a_page():
    blocks = [
        Block("A", 1, 1),
        Block("one", 0, 1),
        Block("two", 0, 2),
        Block("B", 2, 2),
        Block("three", 0, 2),
    ]
    assert passages(blocks, 600) == ["one", "two", "three"]
    assert [(span.page, span.heading) for span in split(blocks, 600)] == [(1, "A"), (2, "A"), (2, "A › B")]


def test_a_heading_over_nothing_is_a_passage():
    assert passages([Block("Sold out", 2), Block("Rope", 2), Block("In stock.")], 600) == [
        "Sold out",
        "In stock.",
    ]


def test_a_bad_size_is_refused_before_any_work():
    with pytest.raises(ValidationError, match="passage_size"):
        ConvertSettings(passage_size=5)


PIECES = st.sampled_from(
    [*PROSE, "東京。", "、", "; ", ", ", " ", "x" * 150, "水" * 70, "😀", "Dr. ", "ภาษาไทย "]
)
TEXTS = st.lists(PIECES | st.text(max_size=9), max_size=12).map("".join).map(clean).filter(bool)
BLOCKS = st.builds(Block, TEXTS, st.sampled_from([0, 0, 0, 1, 2]), st.sampled_from([None, 1, 2]))


@given(st.lists(BLOCKS, max_size=8), st.integers(100, 700))
def test_passages_are_ordered_bounded_and_miss_nothing_but_labels(blocks, size):
    text = join(blocks)
    covered = set()
    end = 0
    for span in split(blocks, size):
        assert end <= span.start < span.end <= min(len(text), span.start + size)
        assert text[span.start : span.end] == text[span.start : span.end].strip()
        covered.update(range(span.start, span.end))
        end = span.end
    offset = 0
    for block in blocks:
        letters = {offset + index for index, each in enumerate(block.text) if each != " "}
        assert block.level or block.is_label or letters <= covered
        offset += len(block.text) + 1
