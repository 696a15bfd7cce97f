import pytest

from citewatch.cli.sources import take_sources


def test_sources_keep_their_order_in_either_spelling():
    line = ["ask", "--url", "http://a/?x=1", "Why?", "--file=a=b.md", "--limit", "3", "--url=http://b/"]
    assert take_sources(line) == (
        ["ask", "Why?", "--limit", "3"],
        {"url": ["http://a/?x=1", "http://b/"], "file": ["a=b.md"]},
    )


@pytest.mark.parametrize(
    "line",
    [
        ["ask", "Why?", "--url", "http://a/", "--url"],
        ["ask", "Why?", "--url", "--verbose", "--url", "http://a/"],
        ["ask", "--", "--url", "http://a/"],
        ["search", "--url", "http://a/"],
        [],
    ],
)
def test_a_doubtful_line_is_left_whole(line):
    assert take_sources(line) == (line, {})
