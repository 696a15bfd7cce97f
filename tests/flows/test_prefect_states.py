"""What Prefect shows of a run is what happened in it."""

import json
import threading

import pytest

import citewatch
from citewatch.api import run_for_report
from citewatch.flows.resume import resume_table
from citewatch.settings.load import current_settings
from tests.support.bridge import QUESTION, bridge_page, length, other_page
from tests.support.engines import FakeEngine, Hit
from tests.support.project import eventually
from tests.support.web import Reply, article


def endings(api, flow_run, count):
    """By task name, once so many have ended."""

    def ended():
        tasks = api.post("/task_runs/filter", flow_runs={"id": {"any_": [flow_run["id"]]}})
        states = [(each["name"], each["state"]) for each in tasks if each["state"]]
        found = sorted(
            (name, state["type"], state["message"] or "")
            for name, state in states
            if state["type"] not in ("PENDING", "RUNNING")
        )
        return len(found) >= count and found

    return eventually(ended)


def failures(api, flow_run, count):
    return [(name, cause) for name, state, cause in endings(api, flow_run, count) if state != "COMPLETED"]


def log_of(api, flow_run, containing):
    def logged():
        lines = api.post(
            "/logs/filter", sort="TIMESTAMP_ASC", logs={"flow_run_id": {"any_": [flow_run["id"]]}}
        )
        text = "\n".join(each["message"] for each in lines)
        return containing in text and text

    return eventually(logged)


def test_failed_work_is_a_failed_task_with_its_cause_and_the_run_goes_on(project, site, prefect_api):
    site["/page"] = bridge_page()
    site["/wall"] = article("Just a moment...", "Checking your browser. Enable JavaScript and cookies.")
    refused = FakeEngine(site, "brave")
    refused.always = refused.quota_spent()
    project.use(
        FakeEngine(site, "serper", [Hit(site.url(path)) for path in ("/page", "/gone", "/wall")]), refused
    )

    report = citewatch.research(QUESTION)

    parent, subflow = prefect_api.latest_run(QUESTION), prefect_api.latest_run(f"evidence: {QUESTION}")
    assert (report.status, parent["state_type"], subflow["state_type"]) == (
        "answered",
        "COMPLETED",
        "COMPLETED",
    )
    assert failures(prefect_api, parent, 8) == [
        (f"brave: {QUESTION}", report.searches[1].detail),
        ("fetch 127.0.0.1", f"HTTP 404 Not Found ({site.url('/gone')})"),
    ]
    assert failures(prefect_api, subflow, 6) == [
        ("convert 127.0.0.1", f"the page is a bot check ({site.url('/wall')})")
    ]


def test_a_table_that_a_quota_stops_is_failed_until_resume_fills_it(project, site, prefect_api):
    site["/page"] = bridge_page()
    engine = FakeEngine(site, "serper", [Hit(site.url("/page"))])
    engine.always = lambda request: (
        engine.results(engine.found) if "long" in request.json["q"] else engine.quota_spent()
    )
    project.use(engine)
    columns = {"Length": "How long is the {subject}?", "Lanes": "How many lanes does the {subject} carry?"}

    table = citewatch.table(["Varde Bridge"], columns, name="half")

    flow_run = prefect_api.latest_run("table half")
    assert (flow_run["name"], flow_run["state_name"]) == (
        "table half — Unfinished: 1 of 2 cells answered",
        "Failed",
    )
    log = log_of(prefect_api, flow_run, "Finished in state Failed('Unfinished")
    for told in (flow_run["state"]["message"], log):
        assert ("no searches left" in told, f"citewatch resume {table.run_id}" in told) == (True, True)
    assert log.count("Details: serper says that its quota is spent") == 1
    assert [(run["status"], run["unfinished"]) for run in project.json("runs")] == [("answered", True)]
    assert " unfinished " in project.run("runs").stdout
    assert "Completed()" not in log
    shown = prefect_api.artifacts(flow_run)
    assert shown["progress"] == 50
    assert [
        words for words in (length(), "quota is spent", table.run_id) if words not in shown["table"]
    ] == []

    engine.always = None
    run_for_report(current_settings(), lambda: resume_table(table.run_id))

    flow_run = prefect_api.latest_run("table half")
    assert (flow_run["name"], flow_run["state_name"]) == ("table half — 2 of 2 cells answered", "Completed")
    assert "quota" not in prefect_api.artifacts(flow_run)["table"]
    assert not project.json("runs")[0]["unfinished"]


@pytest.mark.heavy
def test_no_flow_run_keeps_an_answer_that_a_decision_has_changed(project, site, prefect_api):
    site["/page"] = bridge_page()
    run_id = citewatch.research(QUESTION, urls=[site.url("/page")]).run_id
    project.run("resume", run_id)
    first, second = prefect_api.latest_run(QUESTION), prefect_api.latest_run(f"resume {run_id}")
    assert first["name"] == f"{QUESTION} — 1,210 metres · sure · 1 source"

    project.run("review", run_id, "source-0", "irrelevant")
    project.run("resume", run_id, code=1)

    for flow_run in (prefect_api.get(f"/flow_runs/{each['id']}") for each in (first, second)):
        assert flow_run["name"].endswith(" — No evidence")
        assert flow_run["state"]["message"].startswith("No evidence.")
        assert "1,210" not in prefect_api.artifacts(flow_run)["answer"]
        log_of(prefect_api, flow_run, "this is its result now.\nNo evidence")


def test_a_subflow_takes_pages_and_prefect_stores_none_of_them(project, site, prefect_api):
    site["/page"] = bridge_page()
    for _ in range(2):  # The second run finds the page, and hands its text to the subflow.
        citewatch.research(QUESTION, urls=[site.url("/page")])
    assert prefect_api.latest_run(f"evidence: {QUESTION}")["parameters"] == {
        "name": QUESTION,
        "states": "<list>",
        "cache": "<CacheCheck>",
        "fetches": "<list>",
        "shared": "<Shared>",
    }


def test_the_cache_artifact_says_what_the_report_says(project, site, prefect_api):
    site["/same"] = lambda request: (
        Reply(status=304)
        if request.headers["If-None-Match"]
        else Reply(bridge_page(), headers={"ETag": '"a"'})
    )
    site["/other"], site["/new"] = other_page(1), other_page(2)
    urls = [site.url(path) for path in ("/same", "/other", "/new")]
    citewatch.research(QUESTION, urls=urls[:2])

    report = citewatch.research(QUESTION, urls=urls, max_age=0)

    flow_run = prefect_api.latest_run(QUESTION)
    rows = json.loads(prefect_api.artifacts(flow_run)["cache"])
    assert [row["cache"] for row in rows] == ["revalidated", "refreshed", "miss"]
    assert [each.cache for each in report.retrievals] == ["revalidated", "refreshed", "miss"]
    assert (
        prefect_api.get("/artifacts/cache/latest")["description"]
        == "Cache: 1 miss, 1 revalidated, 1 refreshed"
    )


def test_a_refused_notification_is_a_failed_task_and_in_the_log(project, site, prefect_api):
    site["/page"], site["/hook"] = bridge_page(), Reply("Broken", 500)
    target = site.url("/hook").replace("http", "json")
    project.configure(
        watch=[{"name": "told", "question": QUESTION, "urls": [site.url("/page")], "notify": [target]}]
    )
    project.run("watch", "run", "told")
    site["/page"] = bridge_page("1,280")

    note = "A notification to JSON failed: HTTP 500."
    assert note in project.run("watch", "run", "told").stderr

    flow_run = prefect_api.latest_run("watch told: changed: 1,210 metres → 1,280 metres")
    assert failures(prefect_api, flow_run, 6) == [("notify JSON", "HTTP 500")]
    assert "Traceback" not in log_of(prefect_api, flow_run, note)


@pytest.mark.heavy
def test_a_served_run_that_could_not_look_or_was_cancelled_says_so_in_a_line(project, site, serve):
    asked, released = threading.Event(), threading.Event()

    def slow(request):
        asked.set()
        released.wait(120)
        return bridge_page()

    site["/slow"] = slow
    project.configure(fetch={"timeout": "10m"})
    served = serve()
    api = served.api
    deployment = api.deployments()["research/default"]["id"]

    def start(path):
        parameters = {"question": QUESTION, "urls": [site.url(path)]}
        return api.post(f"/deployments/{deployment}/create_flow_run", parameters=parameters)

    failed = start("/gone")
    eventually(lambda: api.get(f"/flow_runs/{failed['id']}")["state_type"] == "FAILED")
    log = log_of(api, failed, "Finished in state Failed('Nothing could be read.")
    assert ("Traceback" in log, "PageBatch" in log) == (False, False)

    cancelled = start("/slow")
    try:
        assert asked.wait(120)
        steps = {"parent_flow_run_id": {"any_": [cancelled["id"]]}, "state": {"type": {"any_": ["RUNNING"]}}}
        eventually(lambda: api.flow_runs(**steps))  # The subflow, not its parent, now meets the signal.
        api.post(f"/flow_runs/{cancelled['id']}/set_state", state={"type": "CANCELLING"})
        eventually(lambda: api.get(f"/flow_runs/{cancelled['id']}")["state_type"] == "CANCELLED")
        ended = {name: state for name, state, _ in endings(api, cancelled, 3)}
        assert (ended["check cache"], ended["fetch 127.0.0.1"]) == ("COMPLETED", "CANCELLED")
        assert "Traceback" not in log_of(api, cancelled, "The run was stopped.")
        assert log_of(api, failed, "Finished in state").count("prints it all") == 1
    finally:
        released.set()
