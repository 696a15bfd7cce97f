"""Runs that are retried, cancelled or killed under `serve`."""

import re
import threading

import psutil
import pytest

from tests.support.bridge import QUESTION, bridge_page
from tests.support.browser import chromium
from tests.support.engines import FakeEngine
from tests.support.project import eventually

pytestmark = pytest.mark.heavy


def start(api, **parameters):
    deployment = api.deployments()["research/default"]["id"]
    started = api.post(
        f"/deployments/{deployment}/create_flow_run", parameters={"question": QUESTION, **parameters}
    )
    return f"/flow_runs/{started['id']}"


def once(api, path, state_name):
    return eventually(lambda: (flow_run := api.get(path))["state_name"] == state_name and flow_run, 180)


def retry(api, path):
    api.post(f"{path}/set_state", state={"type": "SCHEDULED", "name": "AwaitingRetry"}, force=True)


def task_states(api, flow_run):
    tasks = api.post("/task_runs/filter", flow_runs={"id": {"any_": [flow_run["id"]]}})
    return {(each["state_type"], each["state"]["message"]) for each in tasks if each["state"]}


def test_retry_and_cancel_leave_nothing_untrue(project, site, serve):
    site["/page"], released = bridge_page(), threading.Event()
    engine = FakeEngine(site, "serper", lambda _: released.wait(300) and [])
    project.use(engine)
    project.configure(search={"timeout": "10m"}, limits={"time": "10m"})
    served = serve()
    api, urls = served.api, [site.url("/page")]

    answered = start(api, urls=urls)
    assert "1,210" in once(api, answered, "Completed")["name"]
    site["/page"] = bridge_page("1,280")
    retry(api, answered)
    flow_run = once(api, answered, "Completed")
    artifacts = api.post("/artifacts/filter", artifacts={"flow_run_id": {"any_": [flow_run["id"]]}})
    assert ("1,280" in str(artifacts), "1,210" in str([artifacts, flow_run])) == (True, False)

    waiting = start(api, urls=urls, review="manual")
    once(api, waiting, "AwaitingReview")
    api.post(f"{waiting}/set_state", state={"type": "CANCELLING"})
    eventually(lambda: project.json("runs")[0]["status"] == "cancelled")
    retry(api, waiting)
    eventually(lambda: project.json("runs")[0]["status"] == "awaiting_review")

    searching = start(api)
    try:
        eventually(lambda: engine.requests, 180)
        api.post(f"{searching}/set_state", state={"type": "CANCELLING"})
        flow_run = once(api, searching, "Cancelled")
        eventually(lambda: task_states(api, flow_run) == {("CANCELLED", "The run was stopped.")})
    finally:
        released.set()
    assert served.stop() == []


def test_a_run_that_was_killed_with_serve_is_crashed_at_the_next_start(project, site, serve):
    released = threading.Event()
    site["/page"] = lambda _: released.wait(300) and bridge_page()
    project.configure(fetch={"timeout": "10m"}, limits={"time": "10m"})
    first = serve()
    killed = start(first.api, urls=[site.url("/page")])
    steps = {"parent_flow_run_id": {"any_": [first.api.get(killed)["id"]]}}
    try:
        eventually(lambda: first.api.flow_runs(**steps, state={"type": {"any_": ["RUNNING"]}}), 180)
        process = psutil.Process(first.process.pid)
        family = [process, *process.children(recursive=True)]
        for each in family:
            each.kill()
        psutil.wait_procs(family, 5)
    finally:
        released.set()

    second = serve()

    flow_run = once(second.api, killed, "Crashed")
    (run,) = project.json("runs")
    assert (run["status"], run["run_id"] in flow_run["state"]["message"]) == ("interrupted", True)
    eventually(lambda: [each["state_type"] for each in second.api.flow_runs(**steps)] == ["CRASHED"])
    assert second.stop() == []


def test_the_tables_form_takes_a_named_row_and_the_runs_page_has_the_tally(project, site, serve):
    site["/page"] = bridge_page()
    served = serve()
    deployment = served.api.deployments()["table/default"]["id"]
    form = served.api.get(f"/deployments/{deployment}")["parameter_openapi_schema"]
    assert "review" not in form["properties"]
    with chromium() as browser:
        page = browser.new_page()
        page.set_default_timeout(120_000)
        page.goto(served.link)
        page.get_by_role("link", name="Deployments").first.wait_for()
        page.goto(f"{served.origin}/v2/deployments/deployment/{deployment}/run")
        example = page.get_by_text("A name and a question for each").inner_text().partition("such as ")[2]
        page.get_by_role("button", name="Add item").first.click()
        page.get_by_role("tab", name="named values").click()
        editors = page.locator(".cm-content")
        editors.nth(1).fill(example)
        editors.nth(0).fill(f'{{"subject": "Varde Bridge", "url": "{site.url("/page")}"}}')
        page.get_by_role("button", name=re.compile("^(Submit|Run|Create)")).last.click()
        (flow_run,) = eventually(lambda: served.api.flow_runs(deployment_id={"any_": [deployment]}))
        page.goto(f"{served.origin}/v2/runs/flow-run/{flow_run['id']}")
        page.get_by_text("table a table — 1 of 2 cells answered").wait_for()
        page.reload()  # A page that never saw the run Running does not ask for its log again.
        page.get_by_text("1 sure, 1 not found").first.wait_for()
    assert served.stop() == []
