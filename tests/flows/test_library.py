import asyncio
import os

import pytest
from mcp import Client, StdioServerParameters

import citewatch
from citewatch.api import run_for_report
from citewatch.flows.watch import watch
from citewatch.settings.load import load_settings
from tests.support.bridge import QUESTION, bridge_page, length, other_page, quotes
from tests.support.project import COMMAND
from tests.support.web import redirect


@pytest.fixture
def read(project, site):
    """A run on another subject that has read the bridge's page."""
    site["/old"], site["/bread"] = redirect("/page"), other_page()
    site["/page"] = bridge_page("1,210", '<a href="/more">More on the long Varde Bridge</a>')
    report = citewatch.research("How long does rye dough rise?", urls=[site.url("/old"), site.url("/bread")])
    site.requests.clear()
    return report


def from_library(question=QUESTION, **options):
    return citewatch.research(question, engines=["library"], **options)


def test_it_cites_the_stored_version_with_its_date_and_asks_no_server(project, site, read):
    site["/page"] = bridge_page("1,450")
    report = from_library(max_age=0)
    (page,) = report.retrievals
    assert (quotes(report), page.url, page.cache) == ([length()], site.url("/page"), "hit")
    assert page.retrieved_at == read.retrievals[0].retrieved_at
    assert (report.usage.searches, report.usage.fetches) == (0, 0)
    from_library("Who designed the Varde Bridge?", depth=3)
    assert site.requests == []
    project.run("verify", report.run_id)
    assert quotes(from_library(urls=[site.url("/page")], max_age=0)) == [length("1,450")]
    assert quotes(from_library()) == [length("1,450")]


def test_it_is_no_default_and_keeps_to_the_host_lists(project, site, read):
    assert [each["default"] for each in project.json("engines") if each["name"] == "library"] == [False]
    assert project.run("search", "Varde", "--engine", "library", "--output", "links").stdout.split() == [
        site.url("/page")
    ]
    project.configure(fetch={"deny_hosts": ["127.0.0.1"]})
    report = from_library()
    assert (report.status, report.candidates) == ("no_evidence", [])
    assert "policy" in report.searches[0].detail


@pytest.mark.heavy
def test_prune_takes_pages_out_and_leaves_what_was_cited(project, site, read):
    site["/tunnel"] = other_page().replace("Rye", "Spelt").replace("rise", "zymurgy")
    citewatch.research(QUESTION, urls=[site.url("/tunnel"), site.url("/page")])
    assert from_library("What is zymurgy?", review="manual").candidates
    project.sql("UPDATE runs SET status = 'failed' WHERE status = 'awaiting_review'")
    site["/page"] = other_page(5)
    citewatch.research(QUESTION, urls=[site.url("/page")], max_age=0)
    project.run("prune")
    assert not (project.home / "library.sqlite").exists()
    assert from_library("What is zymurgy?").candidates == []
    report = from_library()
    assert quotes(report) == [length()]
    project.run("verify", report.run_id)


def test_a_watch_on_it_stays_offline_and_tells_of_what_other_runs_read(project, site, read):
    project.configure(watch=[{"name": "varde", "question": QUESTION, "engines": "library"}])

    def changes():
        return [each.after for each in run_for_report(load_settings(), lambda: watch("varde")).changes.items]

    site["/page"] = bridge_page("1,450")
    assert (changes(), changes(), site.requests) == ([], [], [])
    citewatch.research(QUESTION, urls=[site.url("/page")], max_age=0)
    assert changes() == [length("1,450")]


def test_local_files_are_in_it_but_not_over_mcp_nor_through_a_capture(project, site, read):
    private = project.folder / "private.txt"
    private.write_text(f"The codeword is heliotrope. {length('777')}")
    citewatch.research("What is the codeword?", files=[private])
    private.write_text(length("888"))
    assert length("777") in quotes(from_library())
    project.run("search", "codeword", "--engine", "library", "--save", "saved")
    assert citewatch.research(QUESTION, captures=list((project.folder / "saved").iterdir())).retrievals == []
    project.configure(fetch={"max_pages": 1})
    unread = from_library(urls=[site.url("/page")])

    async def session():
        async with Client(
            StdioServerParameters(command=COMMAND, args=["mcp"], env=dict(os.environ))
        ) as client:
            found = await client.call_tool("research", {"question": QUESTION, "engines": ["library"]})
            asked = {"run_id": found.structured_content["run_id"], "section": "candidates"}
            return (
                found,
                await client.call_tool("get_report", asked),
                await client.call_tool("get_report", asked | {"run_id": unread.run_id}),
                await client.call_tool("research", {"question": QUESTION, "crawl": [site.url("/page")]}),
            )

    found, candidates, refused, crawled = asyncio.run(session())
    assert length() in str(found) and length() in str(crawled)  # noqa: PT018
    assert site.url("/page") in str(candidates)
    assert refused.is_error
    assert not any(word in str([found, candidates, refused]) for word in ("private.txt", "777 metres"))
