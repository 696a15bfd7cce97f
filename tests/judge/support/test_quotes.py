import pytest
from hypothesis import given
from hypothesis import strategies as st

from citewatch.judge.support.quotes import find_quote, normalized


@pytest.mark.parametrize(
    ("quote", "written"),
    [
        ("the  BRIDGE\nis long", "The bridge\u00a0is long"),
        ('it\'s "open" 9-5', "It’s “open” 9–5"),
        ("人口は12万人(推計)", "人口は１２万人（推計）"),
        ("ガイド", "ｶﾞｲﾄﾞ"),
        ("GROSSE café", "Große cafe\u0301"),
        ("東京 タワー", "東京タワー"),
    ],
)
def test_a_quote_is_found_in_the_sources_own_characters(quote, written):
    text = f"🙂 İ ß… {written} end"
    assert text[slice(*find_quote(quote, text))] == written


@pytest.mark.parametrize(
    "quote", ["", " ", "About 106 cells", "About … cells", "Abuot 10⁶", "live in the cafe"]
)
def test_nothing_else_is_forgiven(quote):
    assert find_quote(quote, "About 10⁶ cells live in the café.") is None


@given(st.text(), st.text(min_size=1), st.text())
def test_what_is_found_folds_to_what_was_asked(before, quote, after):
    text = before + quote + after
    if normalized(quote):
        assert normalized(quote) in normalized(text[slice(*find_quote(f"\u200b{quote}", text))])
