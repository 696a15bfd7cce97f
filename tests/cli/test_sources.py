from pathlib import Path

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


@pytest.mark.parametrize(
    ("line", "rest", "files"),
    [
        ("ask Why? --file a.md b.md c.md --limit 3", "ask Why? --limit 3", "a.md b.md c.md"),
        ("ask --file a.md b.md c.md Why?", "ask Why?", "a.md b.md c.md"),
        ("ask --file a.md b.md -v Why?", "ask -v Why?", "a.md b.md"),
        ("ask --limit 3 --file a.md b.md", "ask b.md --limit 3", "a.md"),
        ("ask Why? --file a.md missing b.md", "ask Why? missing b.md", "a.md"),
        ("ask Why? --file a.md --limit 3 b.md", "ask Why? --limit 3 b.md", "a.md"),
    ],
)
def test_the_paths_that_the_shell_made_of_a_glob_are_all_files(tmp_path, monkeypatch, line, rest, files):
    monkeypatch.chdir(tmp_path)
    for name in "abc":
        Path(f"{name}.md").touch()
    left, sources = take_sources(line.split())
    assert (left, [Path(each).name for each in sources["file"]]) == (rest.split(), files.split())


def test_they_are_skipped_as_those_of_a_quoted_glob_are(tmp_path, monkeypatch, capsys):
    (tmp_path / "docs/sub").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    for name in ("secret.md", "docs/a.md", "docs/logo.gif", "docs/~$a.docx"):
        Path(name).touch()
    Path("docs/leak.md").symlink_to("../secret.md")
    _, sources = take_sources(["ask", "Why?", "--file", *sorted(map(str, Path().glob("docs/*")))])
    assert sources == {"file": [str(tmp_path / "docs/a.md"), str(tmp_path / "docs/sub")]}
    said = " ".join(capsys.readouterr().err.split())
    assert "1 of another type (.gif), 1 hidden, 1 linked from outside the folder" in said
