"""A text cites only the local files that the user names."""

import pytest

from citewatch.flows.steps.check import read_text
from citewatch.flows.steps.preflight import read_statements
from citewatch.settings import Settings
from citewatch.tasks.check.local_files import Manuscript

SETTINGS = Settings(verify={"model": "none"})


@pytest.fixture
def folder(offline_project):
    folder = offline_project.folder
    for name in (
        "docs/a b.md",
        "docs/2023/report.md",
        "docs/2024/report.md",
        "docs/.env.md",
        "secret/keys.md",
    ):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("The tower is tall.")
    (folder / "docs/out.md").symlink_to(folder / "secret/keys.md")
    return folder


def cited(folder, text, files=("docs",)):
    (folder / "draft.md").write_text(text)
    manuscript, _ = read_text(folder / "draft.md", [folder / name for name in files])
    [sentence] = read_statements(manuscript, SETTINGS)
    return sentence.urls, sentence.local_links


@pytest.mark.parametrize(
    "link",
    [
        "[x](docs/a%20b.md)",
        "[x](<./docs/a b.md#top>)",
        "[x](secret/../docs/a%20b.md)",
        "[x](a%20b.md)",
        "[x]({uri}/docs/a%20b.md#page=2)",
        "{uri}/docs/a%20b.md",
        r"[x](<C:\Users\kim\docs\a b.md>)",
        "[x](file:///home/kim/docs/a%20b.md)",
        "[1]\n\n[1]: docs/a%20b.md",
        '<a href="docs/a%20b.md">x</a>',
    ],
)
def test_a_named_file_is_cited_however_the_link_spells_it(folder, link):
    text = f"The tower is tall. {link.format(uri=folder.as_uri())}"
    assert cited(folder, text) == ([(folder / "docs/a b.md").as_uri()], [])
    urls, refused = cited(folder, text, files=())
    assert (urls, len(refused)) == ([], 1)


@pytest.mark.parametrize(
    "link",
    [
        "secret/keys.md",
        "docs/../secret/keys.md",
        "docs/%2e%2e/secret/keys.md",
        "{uri}/secret/keys.md",
        "docs/out.md",
        "docs/.env.md",
        "docs/2022/report.md",
        "report.md",
        "docs/*.md",
        "docs",
        "docs/%00",
        "/",
    ],
)
def test_any_other_local_link_is_kept_apart_and_told(folder, link):
    link = link.format(uri=folder.as_uri())
    assert cited(folder, f"The tower is tall. [x]({link})") == ([], [link])


def test_a_saved_page_cites_a_local_file_by_its_link(folder):
    (folder / "draft.html").write_text('<p>The tower is <a href="docs/a%20b.md">very tall</a> indeed.</p>')
    [sentence] = read_statements(read_text(folder / "draft.html", [folder / "docs"])[0], SETTINGS)
    assert sentence.urls == [(folder / "docs/a b.md").as_uri()]


def test_a_relative_link_in_a_text_from_the_web_leads_to_the_web():
    text = "It is tall ([x](../a.md)). It is old ([x](file:///a.md)). Write [to us](mailto:a@b.example)."
    sentences = read_statements(Manuscript(text, "https://a.example/b/c.md"), SETTINGS)
    assert [(each.urls, each.local_links) for each in sentences] == [
        (["https://a.example/a.md"], []),
        ([], ["file:///a.md"]),
        ([], []),
    ]
