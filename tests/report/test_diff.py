import pytest
from hypothesis import given
from hypothesis import strategies as st

from citewatch.report.diff import word_diff
from citewatch.report.escape import plain


@pytest.mark.parametrize(
    ("before", "after", "removed", "added"),
    [
        ("It is 1,200 m.", "It is 1,300 m.", ["1,200"], ["1,300"]),
        ("It is safe.", "It is unsafe.", ["safe"], ["unsafe"]),
        ("It will soon open.", "It has already shut.", ["will soon open"], ["has already shut"]),
        ("運転を予定している。", "運転を開始している。", ["予定"], ["開始"]),
        ("", "New.", [], ["New."]),
    ],
)
def test_only_what_differs_is_marked(before, after, removed, added):
    assert [[text for text, changed in side if changed] for side in word_diff(before, after)] == [
        removed,
        added,
    ]


@given(st.text("ab 1.東京"), st.text("ab 1.東京"))
def test_the_pieces_spell_each_wording(before, after):
    assert ["".join(text for text, _ in side) for side in word_diff(before, after)] == [
        plain(before),
        plain(after),
    ]
