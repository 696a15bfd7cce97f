"""The manual's examples work, and its reference matches the code."""

import re
import shlex
import sys
import tomllib
from pathlib import Path

import docx
import pytest
from pydantic import BaseModel

from citewatch.cli.app import app
from citewatch.settings import Settings
from tests.project import commands_page
from tests.support.chat import ChatServer
from tests.support.engines import FakeEngine, Hit
from tests.support.project import COMMAND, ROOT
from tests.support.web import article

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
FACT = "The Seikan Tunnel is 53.85 km long."


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def command_lines(page):
    lines = [line for block in blocks(page, "sh") for line in block.replace("\\\n", "").splitlines()]
    return [
        line
        for line in lines
        if line.startswith(("citewatch ", "./run ")) and not line.startswith("./run test")
    ]


def anchors(page):
    headings = re.findall("^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_commands_parse_settings_load_and_links_lead_somewhere(page):
    for line in command_lines(page):
        app.parse_args(shlex.split(re.split(" [<>|] ", line)[0], comments=True)[1:], exit_on_error=False)
    for block in blocks(page, "toml"):
        if "[project" not in block:
            Settings.model_validate(tomllib.loads(block))
    prose = re.sub("(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_commands_page_is_current():
    assert commands_page.PAGE.read_text(encoding="utf-8") == commands_page.page(), commands_page.__doc__


def test_every_setting_is_listed_with_its_default():
    listed = dict(
        re.findall(r"^\| `([\w.]+)` \|(.*?)\|", (ROOT / "docs/settings.md").read_text(), re.MULTILINE)
    )
    settings, defaults = Settings(), {}
    for name, value in settings.model_dump(mode="json").items():
        is_table = isinstance(getattr(settings, name), BaseModel)
        defaults |= {f"{name}.{key}": each for key, each in value.items()} if is_table else {name: value}
    assert set(listed) == set(defaults)
    for name, shown in listed.items():
        if "`" in shown:
            assert shown.strip(" `") == str(defaults[name]).lower(), name


@pytest.fixture
def world(project, site):
    """A loopback web in which the examples come true. Returns an example as it reads there."""
    site["/seikan"] = article("Seikan Tunnel", f"{FACT} It joins the islands of Honshu and Hokkaido by rail.")
    site["/told"] = "ok"
    project.use(FakeEngine(site, "tavily", [Hit(site.url("/seikan"))]))
    project.env["PATH"] = f"{Path(COMMAND).parent}:/usr/bin:/bin"
    (project.folder / "notes.md").write_text("Trains take 25 minutes to pass through the Seikan Tunnel.")
    (project.folder / "report.md").write_text(f"{FACT} ([source]({site.url('/seikan')}))")
    site["/report"] = f'<html><p>{FACT} (<a href="/seikan">source</a>)</p></html>'
    draft = docx.Document()
    draft.add_paragraph(f"{FACT} ({site.url('/seikan')})")
    draft.save(project.folder / "draft.docx")
    (project.folder / "tunnels.csv").write_text("tunnel\nSeikan Tunnel\n")
    told = site.url("/told").replace("http", "json")

    def on_loopback(text):
        text = text.replace("https://example.org", site.origin).replace("ntfy://my-topic", told)
        assert set(re.findall(r"\w://([\w.-]+)", text)) <= {"127.0.0.1"}, "The example would leave loopback."
        return text

    return on_loopback


@pytest.mark.parametrize(
    "pages",
    [("ask.md", "store.md"), ("review.md",), ("watch.md",), ("check.md",), ("table.md",)],
    ids="+".join,
)
def test_a_guide_can_be_followed(project, site, world, pages):
    project.configure(**tomllib.loads(world("\n".join(blocks(pages[0], "toml")))))
    lines = [line for page in pages for line in command_lines(page) if " serve" not in line]
    assert lines
    for line in lines:
        if "--llm" in line:
            project.configure(llm={"model": "scripted", "base_url": ChatServer(site).base_url})
        project.run("-c", world(line), command="sh", code=4 if "--review manual" in line else 0)
    for query in blocks(pages[-1], "sql"):
        assert project.sql(query), query


def test_no_figure_is_left_to_fill_in():
    assert [each.name for each in PAGES if re.search(r"\bTODO\b", each.read_text(encoding="utf-8"))] == []


def test_every_table_is_described(offline_project):
    ours = "SELECT table_name FROM information_schema.tables WHERE table_catalog = 'store'"
    described = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/store.md").read_text(), re.MULTILINE)
    assert sorted(described) == sorted(name for (name,) in offline_project.sql(ours))


def test_the_python_examples_run(project, world, serve):
    served = serve()
    # What `citewatch ui` prints. The example's own flow needs it.
    project.env |= {"PREFECT_API_URL": served.api.url, "PREFECT_API_AUTH_STRING": served.api.password}
    examples = world("\n".join(blocks("python.md", "python")))
    printed = project.run("-c", examples, command=sys.executable).stdout
    assert (FACT in printed, "['supported']" in printed, printed.count("answered")) == (True, True, 3)
    served.stop()
