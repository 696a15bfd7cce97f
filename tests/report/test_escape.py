import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from citewatch.report.escape import inert, json_text, markdown_link, markdown_text, plain
from tests.support.reports import HOSTILE

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
SYNTAX = [*"\\`*_{}[]()<>#+-=.!|~&;:$@ \n\ta1é", "&lt;", "http://", "www.", "1. ", "    "]
texts = st.lists(st.sampled_from(SYNTAX), max_size=15).map("".join)


def inline(markdown):
    return [token.children for token in MARKDOWN.parse(markdown) if token.type == "inline"]


@pytest.mark.parametrize(
    ("value", "line"),
    [
        ("a\r\n\tb\u2028c ", "a b c"),
        ("\x1b[2Ja\x07\x9b\x00", "[2Ja"),
        ("a\u202eb\u2066\U000e0041\ud83d", "ab"),
        ("東京\u3000می\u200cرود", "東京\u3000می\u200cرود"),
        (None, ""),
        ({"a": [1, "é"]}, '{"a": [1, "é"]}'),
    ],
)
def test_plain(value, line):
    assert plain(value) == line


@given(texts.filter(plain) | st.just(HOSTILE))
@pytest.mark.parametrize("place", ["{}", "# {}", "- {}", "| {} |\n|-|"])
def test_markdown_text_reads_back_as_the_same_text(place, text):
    [[token]] = inline(place.format(markdown_text(text)))
    assert (token.type, token.content) == ("text", plain(text))


def test_bare_addresses_are_broken_for_githubs_dialect():
    assert markdown_text("http://a.example www.b.example") == r"http\://a.example www\.b.example"


@given(texts.filter(plain), texts)
@pytest.mark.parametrize("place", ["{}", "| {} |\n|-|"])
def test_a_link_holds_its_text_and_nothing_escapes_it(place, text, path):
    [[opening, label, _]] = inline(place.format(markdown_link(text, f"https://a.example/?{path}")))
    assert opening.attrs["href"].startswith("https://a.example/?")
    assert label.content == plain(text)


@pytest.mark.parametrize(
    "url", ["javascript:alert(1)", "file:///etc/passwd", "https://u:p@a.example", None, 7]
)
def test_only_web_addresses_become_links(url):
    assert markdown_link("title", url) == "title"


def test_json_keeps_every_character_but_prints_no_control():
    value = ["東京\x1b\x7f\x9b\u202e\ud83d \U000e0041"]
    text = json_text(value)
    assert json.loads(text) == value
    assert "東京" in text
    assert text.replace("\n", "").isprintable()


@given(st.lists(st.sampled_from([*"`*_[]()!<>&#\\~-+ \na1.;", "![i](/x)", "<b>", "&lt;"])).map("".join))
def test_a_prefect_cell_is_only_text_to_a_markdown_reader(text):
    tokens = MarkdownIt().enable("strikethrough").parse(inert(text))
    kinds = {each.type for token in tokens for each in [token, *(token.children or [])]}
    assert kinds <= {"paragraph_open", "paragraph_close", "inline", "text", "code_inline"}


def test_a_plain_prefect_cell_is_left_as_it_is():
    assert inert("needs_review: http://a.example/b?c=1&d=2") == "needs_review: http://a.example/b?c=1&d=2"
