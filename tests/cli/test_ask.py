import csv
import json
import os
import signal
import sys
import time

import pytest

from tests.support.bridge import QUESTION, bridge_page, length, other_page
from tests.support.engines import FakeEngine, Hit
from tests.support.project import eventually


def test_the_demo_answers_from_html_and_pdf_and_names_what_it_could_not_read(project):
    result = project.run("demo")
    assert all(
        part in result.stdout for part in ("2,340 metres", "14 June 2019", "[1]", "404", "check for robots")
    )
    assert "Sound Bridge?\n2,340 metres · " in result.stdout
    assert "\nWhen did " in result.stdout
    assert "9 km" not in result.stdout
    assert "pages 8/8" in result.stderr
    assert "Flow run" not in result.stderr
    report = project.json("show", "last")
    assert {"text/html", "application/pdf", "application/json"} <= {
        each["media_type"] for each in report["retrievals"]
    }
    assert "duplicate_exact_url" in [each["exclusion_reason"] for each in report["candidates"]]
    assert any(each["redirects"] for each in report["retrievals"])


def test_a_stored_run_is_listed_shown_verified_and_exported(project, site):
    site["/page"] = bridge_page()
    project.use(FakeEngine(site, "serper", [Hit(site.url("/page"))]))
    asked = project.run("ask", QUESTION, "--format", "json", "--verbose")
    assert "Flow run" in asked.stderr
    report = json.loads(asked.stdout)
    run_id, retrieval = report["run_id"], report["retrievals"][0]
    assert project.json("show", run_id[:6]) == report
    assert [run_id, "answered"] == project.run("runs").stdout.splitlines()[1].split()[0:4:3]
    assert (
        "The Varde Bridge is **1,210 metres** long."
        in project.run("show", run_id, "--format", "markdown").stdout
    )
    assert "matches the store" in project.run("verify", run_id).stdout

    project.run("export", run_id, "out")
    out = project.folder / "out"
    assert (out / "sources" / f"{retrieval['retrieval_id']}.html").read_text() == bridge_page()
    assert length() in list(csv.reader((out / "claims.csv").read_text().splitlines()))[1]
    assert (
        json.loads(project.run("candidates", out / "captures/search-0-1.json").stdout)["state"] == "observed"
    )
    (out / "report.md").write_text("My own notes")
    assert "new folder" in project.run("export", run_id, "out", code=2).stderr
    assert (out / "report.md").read_text() == "My own notes"

    for command in (["runs"], ["show", run_id], ["text", retrieval["retrieval_id"]], ["--help"]):
        imports = project.run("-X", "importtime", "-m", "citewatch", *command, command=sys.executable).stderr
        assert " cyclopts" in imports
        assert " prefect" not in imports

    project.sql("UPDATE documents SET text = replace(text, '1,210', '1,211')")
    next(project.home.glob("bodies/*/*")).write_bytes(b"spoilt")
    faults = project.run("verify", run_id, code=1).stdout
    assert all(part in faults for part in ("its body", "its text", "the quote", retrieval["retrieval_id"]))


def test_a_proxy_for_the_web_is_not_asked_for_our_own_servers(project, site):
    project.env = {"HTTP_PROXY": site.origin, "HTTPS_PROXY": site.origin}
    assert "2,340 metres" in project.run("demo").stdout
    assert site.requests == []


def test_no_evidence_and_failure_have_their_exit_codes(project, site):
    site["/bread"] = other_page()
    project.run("ask", QUESTION, "--url", site.url("/bread"), code=1)
    assert "404" in project.run("ask", QUESTION, "--url", site.url("/gone"), code=3).stdout


@pytest.mark.heavy
def test_a_pending_search_is_collected_by_resume_without_paying_again(project, site):
    site["/page"] = bridge_page()
    engine = FakeEngine(site, "scrapeless", [Hit(site.url("/page"))])
    engine.defer("task-7")
    project.use(engine)
    project.configure(search={"timeout": "2s"})
    waiting = project.json("ask", QUESTION, "--limit", "1", code=3)
    assert [(each["state"], each["task_id"]) for each in waiting["searches"]] == [("pending", "task-7")]
    assert "search_pending" in [gap["reason"] for gap in waiting["gaps"]]
    engine.finish("task-7")
    project.configure(search={"timeout": "60s"})
    report = project.json("resume", waiting["run_id"])
    assert (report["run_id"], report["claims"][0]["text"]) == (waiting["run_id"], length())
    assert (len(engine.requests), report["usage"]["searches"]) == (1, 1)


@pytest.mark.heavy
def test_a_paid_search_is_kept_while_a_slower_one_is_still_out(project, site):
    site["/page"] = bridge_page()
    quick, slow = FakeEngine(site, "tavily", [Hit(site.url("/page"))]), FakeEngine(site, "scrapeless")
    slow.defer("task-7")
    project.use(quick, slow)
    process = project.start("ask", QUESTION)
    eventually(lambda: project.sql("SELECT 1 FROM searches"))
    process.kill()
    assert project.sql("SELECT discovery->'search'->>'engine' FROM searches") == [("tavily",)]
    assert project.json("ask", QUESTION, "--engine", "tavily")["usage"]["searches"] == 0


def test_ctrl_c_stops_a_run_and_leaves_it_listed_as_interrupted(project, site):
    site["/slow"] = lambda request: time.sleep(600)
    project.configure(fetch={"timeout": "10m"})
    process = project.start("ask", QUESTION, "--url", site.url("/slow"), start_new_session=True)
    eventually(lambda: site.hits("/slow"))
    assert project.json("runs")[0]["status"] == "running"
    os.killpg(process.pid, signal.SIGINT)
    _, stderr = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in stderr) == (130, False)
    assert project.json("runs")[0]["status"] == "interrupted"
    assert "interrupted" in project.run("show", "last", code=2).stderr


@pytest.mark.parametrize(
    ("arguments", "env", "cause"),
    [
        (["  "], {}, "it is empty"),
        (["How", "long?"], {}, "in quotes"),
        ([QUESTION, "--engine", "serpr"], {}, "serper"),
        ([QUESTION, "--engine", "brave"], {}, "BRAVE"),
        ([QUESTION, "--max-age", "soon"], {}, "not a duration"),
        ([QUESTION, "--format", "pdf"], {}, "markdown"),
        ([QUESTION, "--limt", "3"], {}, "--limit"),
        ([QUESTION, "--engine", "serper", "--file", "absent.pdf"], {}, "absent.pdf"),
        ([QUESTION, "--file", "~$report.docx"], {}, "~$report.docx"),
        ([QUESTION, "--file", "caf\udce9.txt"], {}, "Rename the file"),
        ([QUESTION], {"CITEWATCH_FETCH__TIMEOT": "3s"}, "Did you mean `timeout`"),
        ([QUESTION], {"CITEWATCH_HOME": "citewatch.toml/home"}, "CITEWATCH_HOME"),
        ([QUESTION], {"PREFECT_API_URL": "closed"}, "No Prefect server answers"),
    ],
)
def test_bad_input_gets_one_line_and_pays_for_no_search(
    offline_project, site, new_site, arguments, env, cause
):
    engine = FakeEngine(site, "serper")
    offline_project.use(engine)
    # A server that is no Prefect stands for one that is not there.
    offline_project.env = {
        name: new_site().url("/api") if value == "closed" else value for name, value in env.items()
    }
    result = offline_project.run("ask", *arguments, code=2)
    assert (result.stdout, len(result.stderr.splitlines()), engine.requests) == ("", 1, [])
    assert cause in result.stderr
