import asyncio
import json
import os
import threading
from contextlib import asynccontextmanager

import pytest
from mcp import Client, StdioServerParameters

import citewatch
from citewatch.errors import InputError
from citewatch.mcp.folders import Folders
from citewatch.mcp.stored import served_report, served_source
from tests.support.bridge import QUESTION, bridge_page, length
from tests.support.engines import FakeEngine, Hit
from tests.support.pdfs import pdf
from tests.support.project import COMMAND
from tests.support.web import article, redirect

TOOLS = {
    "research",
    "brief",
    "table",
    "get_report",
    "read_source",
    "check",
    "search",
    "open",
    "find",
    "submit",
}
SALES = ["Acme's sales were $6,140 million in 2023.", "Acme's sales were $5,600 million in 2022."]
GROWTH = "By how much did Acme's sales grow in 2023?"


@asynccontextmanager
async def served(*arguments):
    """A client of the real server, and a function that gives a tool's result or the words of its error."""
    command = StdioServerParameters(command=COMMAND, args=["mcp", *arguments], env=dict(os.environ))
    async with Client(command) as client:

        async def call(name, **given):
            result = await client.call_tool(name, given)
            return result.content[0].text if result.is_error else result.structured_content

        yield client, call


def stated(text, retrieval_id, quote=None):
    return {"text": text, "citations": [{"retrieval_id": retrieval_id, "quote": quote or text}]}


def growth(percent):
    inputs = [
        {"name": "now", "figure": "$6,140 million", "claim": 0},
        {"name": "before", "figure": "$5,600 million", "claim": 1},
    ]
    calculation = {"formula": "(now - before) / before * 100", "inputs": inputs}
    return {"text": f"Acme's sales grew {percent} in 2023.", "calculation": calculation}


def test_an_agent_researches_pages_through_and_checks_and_gets_no_further(project, site, new_site):
    notes = [
        f"Span {number} of the long Varde Bridge was inspected. " + "Its steel is sound. " * 25
        for number in range(40)
    ]
    site["/page"] = bridge_page("1,210", *notes)
    (project.folder / "private.txt").write_text(length("777"))
    private = citewatch.research(QUESTION, files=["private.txt"])
    project.configure(fetch={"allow_networks": ["127.0.0.1"]})
    forbidden, progress = new_site("127.0.0.2"), []

    async def note(done, total, message):
        progress.append(done)

    async def session():
        async with served("--wait", "600") as (client, call):
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            assert set(tools) == TOOLS
            assert all(tool.output_schema for tool in tools.values())

            asked = {"rows": ["Varde Bridge"], "columns": {"Length": "How long is the {subject}?"}}
            asked["urls"] = [site.url("/page")]
            assert (await call("table", **asked, dry_run=True))["summary"].startswith("1 cell to fill")
            filled = await call("table", **asked)
            assert filled["cells"][0]["quote"] == length()
            assert (await call("get_report", run_id=filled["run_id"]))["items"] == filled["cells"]
            assert "valid list" in await call("table", **asked | {"rows": "private.txt"})
            path = project.folder / "private.txt"
            own_file = [{"subject": "Varde Bridge", "url": path.as_uri(), "file": str(path)}]
            assert length("777") not in json.dumps(
                await call("table", **asked | {"rows": own_file}), ensure_ascii=False
            )

            written = await call("brief", topic="The Varde Bridge", outline=[QUESTION], urls=asked["urls"])
            assert f"## {QUESTION}\n{length()} [0]" in written["text"]
            assert written["claims"][written["sections"][0]["claims"][0]]["citations"][0]["quote"] == length()
            assert "valid list" in await call("brief", topic="The Varde Bridge", outline="private.txt")

            result = await client.call_tool(
                "research",
                {"question": QUESTION, "urls": [site.url("/page")], "as_of": "2031-05-04"},
                progress_callback=note,
            )
            found = result.structured_content
            citation = found["claims"][0]["citations"][0]
            assert (found["status"], citation["quote"], citation["url"]) == (
                "answered",
                length(),
                site.url("/page"),
            )
            assert (found["as_of"], found["answers"][0]["text"] in length()) == ("2031-05-04", True)
            assert "untrusted" in found["notice"]

            part = await call(
                "read_source",
                retrieval_id=citation["retrieval_id"],
                offset=citation["start"],
                length=len(length()),
            )
            assert (part["untrusted_text"], part["next_offset"]) == (length(), citation["end"])

            passages, offset, pages = [], 0, 0
            while offset is not None:
                page = await call("get_report", run_id=found["run_id"], section="passages", offset=offset)
                assert len(json.dumps(page)) < 14_000
                passages, offset, pages = passages + page["items"], page["next_offset"], pages + 1
            assert len({each["passage_id"] for each in passages}) == found["totals"]["passages"]

            audit = await call("check", text=f"{length()} ({site.url('/page')})")
            assert audit["verdicts"] == {"supported": 1}

            assert "it is empty" in await call("research", question=" ")
            assert "not a web address" in await call(
                "research", question=QUESTION, urls=[(project.folder / "private.txt").as_uri()]
            )
            loosened = await call(
                "research",
                question=QUESTION,
                urls=[forbidden.url("/")],
                files=["private.txt"],
                allow_networks=["0.0.0.0/0"],
            )
            assert (loosened["status"], forbidden.requests) == ("failed", [])
            assert "local file" in await call("read_source", retrieval_id=private.retrievals[0].retrieval_id)
            assert "local file" in await call("get_report", run_id=private.run_id)
            assert "--folder" in await call("open", files=[str(project.folder / "private.txt")])

            # An agent's answer on the pages of another run leaves that run as it is.
            claims = [stated(length(), citation["retrieval_id"])]
            own = await call("submit", run_id=found["run_id"], question=QUESTION, claims=claims)
            assert (own["status"], own["run_id"] != found["run_id"]) == ("answered", True)
            project.run("review", own["run_id"], "source-0", "irrelevant", "--reason", "out of date")
            turned_down = await call("submit", run_id=own["run_id"], question=QUESTION, claims=claims)
            assert (turned_down["claims"], len(turned_down["rejected"])) == ([], 1)
            for guess in ("last", audit["run_id"][:4]):
                assert "whole run_id" in await call("get_report", run_id=guess)
                assert "whole run_id" in await call("research", question="And its width?", after=guess)

    asyncio.run(session())
    assert len(progress) >= 2
    assert progress == sorted(set(progress))


@pytest.mark.heavy
def test_a_call_that_is_not_done_in_time_is_collected_by_its_id(project, site):
    released = threading.Event()
    site["/page"] = lambda request: released.wait() and bridge_page()
    project.configure(fetch={"timeout": "5m"})
    urls = [site.url("/page")]
    calls = {
        "research": {"question": QUESTION, "urls": urls},
        "table": {"rows": [QUESTION], "columns": {"Answer": "{subject}"}, "urls": urls},
        "check": {"text": f"{length()} ({urls[0]})"},
        "open": {"urls": urls},
    }

    async def session():
        async with served("--wait", "0") as (_, call):

            async def collect(first):
                while True:
                    page = await call("get_report", run_id=first["run_id"])
                    if isinstance(page, str) or page["status"] != "running":
                        return page
                    await asyncio.sleep(0.2)

            firsts = [await call(name, **arguments) for name, arguments in calls.items()]
            waiting = await call("get_report", run_id=firsts[0]["run_id"])
            for each in [*firsts, waiting]:
                assert (each["status"], "get_report" in each["progress"]) == ("running", True)
            released.set()
            found, filled, audit, opened = results = [(await collect(first))["result"] for first in firsts]
            assert [each["run_id"] for each in results] == [each["run_id"] for each in firsts]
            assert found["claims"][0]["citations"][0]["quote"] == filled["cells"][0]["quote"] == length()
            assert audit["verdicts"] == {"supported": 1}
            failing = await call("research", question=" ")
            assert "it is empty" in (failing if isinstance(failing, str) else await collect(failing))

            claims = [stated(length(), opened["sources"][0]["retrieval_id"])]
            submitted = await call("submit", run_id=opened["run_id"], question=QUESTION, claims=claims)
            assert (submitted["run_id"], submitted["status"]) == (opened["run_id"], "running")
            assert (await collect(submitted))["result"]["claims"][0]["text"] == length()

    try:
        asyncio.run(session())
    finally:
        released.set()


def test_an_agent_looks_and_submits_and_its_answer_is_stored_like_any_other(project, site):
    folder = project.folder / "filings"
    folder.mkdir()
    (folder / "acme.pdf").write_bytes(pdf("Acme makes anvils for the desert trade.", "\n".join(SALES)))
    (folder / os.fsdecode(b"caf\xe9.md")).write_text(
        "# Notes\n\n## Staff\n\nAcme employs 412 people.\n\n## Sites\n\nIt has two."
    )
    (folder / "own.txt").write_text(length("777"))
    private = citewatch.research(QUESTION, files=[folder / "own.txt"])
    site["/page"], site["/other"] = bridge_page(), article("Anvils", "An anvil is a block of steel. " * 9)
    site["/moved"] = redirect((folder / "own.txt").as_uri())
    project.use(FakeEngine(site, "tavily", [Hit(site.url("/page"))]))
    project.configure(llm={"model": "unasked", "base_url": site.url("/llm")})

    async def session():
        async with served("--wait", "600", "--folder", str(folder)) as (_, call):
            [lead] = (await call("search", query=QUESTION))["leads"]
            assert (lead["url"], site.hits("/page")) == (site.url("/page"), 0)
            assert (await call("search", query=QUESTION, engines=["library"]))["leads"] == []

            urls = [lead["url"], site.url("/gone"), site.url("/moved"), (folder / "own.txt").as_uri()]
            opened = await call("open", urls=urls, files=["acme.pdf", "../citewatch.toml"])
            run_id, filing = opened["run_id"], opened["sources"][3]["retrieval_id"]
            outcomes = [source["outcome"] for source in opened["sources"]]
            assert outcomes == ["ok", "http_error", "blocked", "ok", "blocked", "blocked"]
            assert "submitted no answer" in project.run("show", run_id, code=None).stdout

            more, _ = await asyncio.gather(
                call("open", files=["*.md"], run_id=run_id), call("open", urls=[lead["url"]], run_id=run_id)
            )
            notes = more["sources"][-1]
            assert (more["run_id"], len(more["sources"])) == (run_id, 5)
            assert {"title": "Staff", "page": None} in notes["outline"]

            found = await call("find", run_id=run_id, text="sales in 2023")
            best = found["passages"][0]
            assert (best["retrieval_id"], best["page"], "untrusted" in found["notice"]) == (filing, 2, True)
            assert (await call("find", run_id=run_id, text="sales of zeppelins"))["absent"] == ["zeppelins"]
            page = await call("read_source", retrieval_id=filing, page=2)
            assert (page["untrusted_text"].split(), page["next_offset"]) == (" ".join(SALES).split(), None)
            staff = (await call("read_source", retrieval_id=notes["retrieval_id"], section="Staff"))[
                "untrusted_text"
            ]
            assert ("412 people" in staff, "two" in staff) == (True, False)
            assert "The last that has is 2" in await call("read_source", retrieval_id=filing, page=9)

            # The user's own run is private, although its file is in the folder.
            own = private.retrievals[0].retrieval_id
            assert "local file" in await call("read_source", retrieval_id=own)
            assert "local file" in await call("find", run_id=private.run_id, text="bridge")
            assert "local file" in await call("open", run_id=private.run_id)
            assert "no text of" in await call("find", run_id=run_id, text="bridge", retrieval_id=own)

            inputs = [stated(text, filing) for text in SALES]
            verdict = {"text": "Yes, Acme's sales grew.", "premises": [2]}
            wrong = [*inputs, growth("12.6%"), verdict, stated(length("777"), own)]
            first = await call("submit", run_id=run_id, question=GROWTH, claims=wrong)
            assert (first["status"], len(first["rejected"])) == ("no_evidence", 3)
            assert ("9.64" in first["rejected"][0]["reason"], "again" in first["advice"]) == (True, True)

            bare = await call("submit", run_id=run_id, question=GROWTH, claims=[*inputs, growth("9.64%")])
            assert bare["answers"][0]["text"] == "9.64%"

            claims, answers = [*inputs, growth("9.6%"), verdict], [{"text": "9.6%", "claims": [2]}]
            mended = await call("submit", run_id=run_id, question=GROWTH, claims=claims, answers=answers)
            [answer], result = mended["answers"], mended["claims"][0]
            assert (mended["run_id"], mended["status"], mended["rejected"]) == (run_id, "answered", [])
            assert (answer["text"], answer["value"]["number"], answer["confidence"]) == ("9.6%", 9.6, None)
            assert [each["kind"] for each in mended["claims"]] == [
                "calculated",
                "stated",
                "stated",
                "concluded",
            ]
            assert (result["premises"], round(result["calculation"]["result"], 2)) == ([1, 2], 9.64)
            assert [each["quote"] for each in result["citations"]] == SALES
            assert [step["text"] for step in mended["steps"]] == [
                "sales in 2023",
                "sales of zeppelins",
                "page 2",
                "Staff",
            ]

            await call("open", urls=[site.url("/other")], run_id=run_id)
            claims = [stated("Acme employs 412 people.", notes["retrieval_id"])]
            second = await call(
                "submit", run_id=run_id, question="How many people does Acme employ?", claims=claims
            )
            assert (second["answers"][0]["value"]["number"], second["run_id"] != run_id) == (412, True)
        return run_id, filing

    run_id, filing = asyncio.run(session())
    # A server that is started without the folder no longer serves its files.
    for serve, name in ((served_report, run_id), (served_source, filing)):
        with pytest.raises(InputError, match="local file"):
            serve(name, Folders())
    report = project.json("show", run_id)
    assert (report["answers"][0]["text"], len(report["retrievals"])) == ("9.6%", 6)
    assert [(run["question"], run["status"]) for run in project.json("runs")[:2]] == [
        ("How many people does Acme employ?", "answered"),
        (GROWTH, "answered"),
    ]
    project.run("verify", run_id)
    project.run("export", run_id, "out")
    assert "9.6%" in (project.folder / "out" / "report.html").read_text(encoding="utf-8")
    assert [request.path for request in site.requests if "llm" in request.path] == []


@pytest.fixture
def folders(tmp_path):
    for name in ("in/a.txt", "in/sub/b.txt", "in/.git/c.txt", "in/store/d.txt", "in/keys.toml", "in2/e.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("Some words.")
    (tmp_path / "in/link.txt").symlink_to(tmp_path / "in2/e.txt")
    (tmp_path / "in/door").symlink_to(tmp_path / "in2")
    (tmp_path / "in/alias.txt").symlink_to(tmp_path / "in/a.txt")
    os.mkfifo(tmp_path / "in/pipe.txt")
    return Folders([tmp_path / "in"], store=tmp_path / "in/store")


def test_a_folder_gives_its_own_documents(folders, tmp_path):
    first, second = (tmp_path / "in/a.txt").resolve(), (tmp_path / "in/sub/b.txt").resolve()
    for name in ("a.txt", "sub/../a.txt", "alias.txt", str(first), first.as_uri()):
        assert folders.files(name) == ([first], "")
    for name in (".", "**/*.txt"):
        paths, left_out = folders.files(name)
        assert (set(paths), "linked from outside" in left_out) == ({first, second}, True)
    for name in ("keys.toml", "pipe.txt", "*/e.txt", "{..,x}/in2/e.txt", "missing.txt", "a" * 5000):
        with pytest.raises(InputError):
            folders.files(name)
    with pytest.raises(InputError, match="not a folder"):
        Folders([first])


def test_a_refusal_tells_nothing_of_what_is_outside(folders, tmp_path):
    outside = tmp_path / "in2/e.txt"
    names = [
        str(outside),
        outside.as_uri(),
        "../in2/e.txt",
        "../in2/missing.txt",
        "../*/*.txt",
        "*/../../in2/*",
    ]
    for name in [*names, "..", "link.txt", "door/e.txt", "door/*", ".git/c.txt", "store/d.txt", "a\0.txt"]:
        with pytest.raises(InputError) as refusal:
            folders.files(name)
        assert str(refusal.value) == folders.rule
