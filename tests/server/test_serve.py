import asyncio
import signal
import threading
from datetime import UTC, datetime, timedelta

import httpx
import psutil
import pytest

import citewatch
from citewatch.orchestration.internals.runner import flow_run_processes
from tests.support.bridge import QUESTION, bridge_page, length, quotes
from tests.support.project import eventually
from tests.support.web import article


def watch(name, site, **more):
    return {"name": name, "question": QUESTION, "urls": [site.url("/page")], **more}


def test_it_runs_schedules_and_triggers_and_leaves_nothing_behind(project, site, serve):
    site["/page"] = bridge_page()
    site["/rumour"] = article("Gossip", f"{length('9,000')} Or so a man at the harbour was heard to say.")
    project.configure(watch=[watch("often", site, schedule="10s")])
    citewatch.research(QUESTION, urls=[site.url("/gone")])  # This process has now known another server.
    served = serve()
    assert httpx.post(f"{served.api.url}/flow_runs/filter").status_code == 401
    assert "<title>Prefect" in httpx.get(served.origin).text
    eventually(
        lambda: served.api.flow_runs(
            name={"any_": ["watch often: baseline"]}, state={"type": {"any_": ["COMPLETED"]}}
        )
    )
    httpx.post(
        f"{served.api.url}/deployments/{served.api.deployments()['watch/often']['id']}/pause_deployment",
        auth=tuple(served.api.password.split(":")),
    ).raise_for_status()

    urls = [site.url("/page")]
    direct = citewatch.research(QUESTION, urls=urls, max_age="1h")
    assert not served.api.latest_run(QUESTION)["deployment_id"]
    eventually(lambda: "pick sentences" in served.api.task_names(served.api.latest_run(QUESTION)))
    triggered = citewatch.trigger(QUESTION, urls=urls, max_age="1h")
    assert (type(triggered), quotes(triggered)) == (citewatch.Report, quotes(direct))
    assert served.api.latest_run(QUESTION)["deployment_id"]

    asked = {
        "rows": [{"name": "Varde Bridge"}],
        "columns": {"Length": "How long is the {name}?"},
        "urls": urls,
    }
    deployment = served.api.deployments()["table/default"]
    assert "as_of" in deployment["parameter_openapi_schema"]["properties"]
    filling = served.api.post(f"/deployments/{deployment['id']}/create_flow_run", parameters=asked)
    eventually(lambda: served.api.get(f"/flow_runs/{filling['id']}")["state_type"] == "COMPLETED")
    assert "1,210" in served.api.artifacts(filling)["table"]

    async def from_async_code():
        return await citewatch.trigger(QUESTION, urls=[site.url("/gone")], wait=False)

    assert asyncio.run(from_async_code()).status == "failed"

    paused = citewatch.trigger(QUESTION, urls=[*urls, site.url("/rumour")], review="manual", wait=False)
    assert paused.result().status == "awaiting_review"
    form = {"reviewer": "desk", "source_0": "relevant", "source_1": "irrelevant", "reason": "hearsay"}
    eventually(lambda: served.api.post(f"/flow_runs/{paused.flow_run_id}/input/filter", prefix="paused"))
    served.api.post(f"/flow_runs/{paused.flow_run_id}/resume", run_input=form)
    reviewed = paused.result()
    assert (quotes(reviewed), reviewed.candidates[1].reviewed_by, paused.done()) == ([length()], "desk", True)

    assert served.stop(signal.SIGINT) == []
    assert "often" in served.said.splitlines()[-1]
    with pytest.raises(citewatch.ServerError, match="citewatch serve"):
        citewatch.trigger(QUESTION)
    with pytest.raises(citewatch.InputError, match="serper"):
        citewatch.trigger(QUESTION, engines=["serpr"])


@pytest.mark.heavy
def test_a_restart_matches_the_settings_and_catches_up_once(project, site, serve):
    site["/page"] = bridge_page()
    project.configure(watch=[watch("kept", site, schedule="0 8 1 1 *"), watch("dropped", site)])
    first, second = serve(), serve()
    first.stop()
    before = second.api.deployments()
    assert set(before) == {
        "research/default",
        "table/default",
        "brief/default",
        "watch/kept",
        "watch/dropped",
    }
    assert [each["active"] for each in before["watch/kept"]["schedules"]] == [True]

    # An outage, as the server sees it: runs fall due while no one takes them.
    second.process.send_signal(signal.SIGSTOP)
    for hours in range(1, 6):
        due = {"scheduled_time": (datetime.now(UTC) - timedelta(hours=hours)).isoformat()}
        second.api.post(
            f"/deployments/{before['watch/kept']['id']}/create_flow_run",
            state={"type": "SCHEDULED", "state_details": due},
        )
    second.process.kill()

    project.configure(watch=[watch("kept", site, schedule="30 1 2 1 *", timezone="Asia/Tokyo")])
    third = serve()
    after = third.api.deployments()
    assert {name: each["id"] for name, each in after.items()} == {
        name: before[name]["id"]
        for name in ("research/default", "table/default", "brief/default", "watch/kept")
    }
    (schedule,) = after["watch/kept"]["schedules"]
    assert (schedule["schedule"]["cron"], schedule["schedule"]["timezone"]) == ("30 1 2 1 *", "Asia/Tokyo")
    past = {
        "expected_start_time": {"before_": datetime.now(UTC).isoformat()},
        "deployment_id": {"any_": [after["watch/kept"]["id"]]},
    }
    eventually(lambda: [each["state_type"] for each in third.api.flow_runs(**past)] == ["COMPLETED"])
    assert (third.stop(), site.hits("/page")) == ([], 1)


@pytest.mark.heavy
@pytest.mark.parametrize("is_stuck", [False, True])
def test_a_run_that_one_serve_stops_does_not_hold_up_the_next_on_another(project, site, serve, is_stuck):
    released = threading.Event()
    site["/page"] = lambda _: released.wait() and bridge_page()
    project.configure(watch=[watch("slow", site)], fetch={"timeout": "10m"})
    first = serve()
    api = first.api
    start = f"/deployments/{api.deployments()['watch/slow']['id']}/create_flow_run"
    try:
        stopped = api.post(start)
        eventually(lambda: site.hits("/page"), 180)
        second = serve()
        if is_stuck:
            (run,) = flow_run_processes(psutil.Process(first.process.pid)).values()
            run.suspend()
        first.stop()
    finally:
        released.set()
    assert api.get(f"/flow_runs/{stopped['id']}")["state_type"] == "CANCELLED"
    following = f"/flow_runs/{api.post(start)['id']}"
    eventually(lambda: api.get(following)["state_type"] in ("COMPLETED", "CANCELLED"), 180)
    assert (api.get(following)["state_type"], second.stop()) == ("COMPLETED", [])


def test_a_busy_port_and_a_bad_schedule_are_named(offline_project, site):
    port = site.origin.rpartition(":")[2]
    assert "--port" in offline_project.run("serve", "--port", port, code=2).stderr
    offline_project.configure(watch=[watch("odd", site, schedule="0 25 * * *")])
    assert "is not a schedule" in offline_project.run("serve", "--port", port, code=2).stderr
