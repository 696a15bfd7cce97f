"""Each test fails if Prefect changes something that `citewatch.orchestration.internals` relies on."""

import asyncio
import signal
import sqlite3
import sys
import threading
from uuid import uuid4

import httpx
import prefect
import psutil
import pytest
from prefect import Flow
from prefect.events.worker import EventsWorker
from prefect.settings import PREFECT_API_URL, Settings, temporary_settings
from sqlalchemy.exc import OperationalError

import citewatch
from citewatch.orchestration.flow import flow
from citewatch.orchestration.internals.client import (
    copy_flow_as,
    reset_events_worker,
    without_flow_parameters,
)
from citewatch.orchestration.internals.runner import flow_run_processes
from citewatch.orchestration.internals.server import default_settings
from citewatch.orchestration.task import opaque
from tests.support.bridge import QUESTION, bridge_page
from tests.support.project import eventually, is_alive


def test_a_copied_flow_runs_as_itself_with_the_options_of_the_original(prefect_api):
    from prefect.context import FlowRunContext

    class Subclass(Flow):
        pass

    def running_flow():
        return FlowRunContext.get().flow

    original = Flow(running_flow, flow_run_name="a copied flow")
    copy = copy_flow_as(Subclass, original)
    assert not any(vars(each).get("__slots__") for each in Flow.__mro__)
    assert not any(getattr(value, "__self__", value) is original for value in vars(copy).values())
    with prefect_api.named():
        reset_events_worker()
        assert type(copy()) is Subclass
    assert prefect_api.latest_run("a copied flow")["state_type"] == "COMPLETED"


def test_what_goes_to_a_remote_worker_can_be_kept_free_of_the_flows_parameters(prefect_api):
    from prefect.context import FlowRunContext, serialize_context

    @flow("with a private parameter")
    def sent(text):
        with without_flow_parameters(FlowRunContext.get()):
            ours = repr(serialize_context())
        return text in repr(serialize_context()), text in ours

    with prefect_api.named():
        assert sent(opaque("the text of a page")) == (True, False)
    assert prefect_api.latest_run("with a private parameter")["parameters"] == {"text": "<str>"}


def test_the_events_worker_ignores_a_change_of_server_until_it_is_reset(prefect_api, site):
    with prefect_api.named():
        first = EventsWorker.instance()
        with temporary_settings({PREFECT_API_URL: site.url("/api")}):
            assert EventsWorker.instance() is first
        reset_events_worker()
        assert EventsWorker.instance() is not first


@pytest.mark.parametrize("is_temporary", [True, False])
def test_each_default_of_the_server_is_a_setting_that_prefect_reads(monkeypatch, is_temporary):
    for name, value in default_settings(is_temporary=is_temporary).items():
        monkeypatch.setenv(name, value)
        before = Settings().model_dump()
        monkeypatch.setenv(name, "true" if value == "false" else f"{value}0")
        assert Settings().model_dump() != before, name


def test_the_temporary_app_has_the_api_and_no_ui(prefect_api):
    assert prefect_api.get("/health") is True
    assert httpx.get(prefect_api.url.removesuffix("api")).status_code == 404


def test_a_busy_database_is_answered_with_503():
    from prefect.server.api.server import custom_internal_exception_handler

    busy = OperationalError("COMMIT", None, sqlite3.OperationalError("database is locked"))
    assert asyncio.run(custom_internal_exception_handler(None, busy)).status_code == 503


def test_a_served_run_is_known_by_its_process_and_ends_with_serve(project, site, serve):
    released = threading.Event()
    site["/slow"] = lambda _: released.wait() and bridge_page()
    project.configure(fetch={"timeout": "10m"})
    served = serve()
    try:
        run_id = citewatch.trigger(QUESTION, urls=[site.url("/slow")], wait=False).flow_run_id
        steps = {"parent_flow_run_id": {"any_": [str(run_id)]}, "state": {"type": {"any_": ["RUNNING"]}}}
        eventually(lambda: site.hits("/slow") and served.api.flow_runs(**steps), seconds=180)
        runs = flow_run_processes(psutil.Process(served.process.pid))
        assert list(runs) == [run_id]
        served.stop()
        assert not is_alive(runs[run_id])
    finally:
        released.set()


def test_cancelling_a_flows_tasks_does_not_wait_for_them_but_its_end_does(prefect_api):
    from prefect.context import FlowRunContext

    started, released, ended = threading.Event(), threading.Event(), []

    @prefect.task
    def slow():
        started.set()
        ended.append(released.wait(30))

    @flow("cancelling its tasks")
    def cancelling():
        slow.submit()
        started.wait(30)
        FlowRunContext.get().task_runner.cancel_all()
        released.set()

    with prefect_api.named():
        cancelling()
    assert ended == [True]


SIGNAL_IN_A_FINALIZER = """
import signal, time, weakref
import citewatch.flows.research
from prefect.utilities.engine import capture_sigterm

with capture_sigterm():
    weakref.finalize(set(), signal.raise_signal, signal.SIGTERM)
    time.sleep(30)
"""


def test_a_sigterm_that_meets_a_finalizer_still_stops_the_run(offline_project):
    offline_project.run("-c", SIGNAL_IN_A_FINALIZER, command=sys.executable, code=-signal.SIGTERM)


def test_a_runners_polls_mark_its_deployment_ready_at_once_and_then_seldom(prefect_api):
    flow_id = prefect_api.post("/flows/", name="polled")["id"]
    deployment = prefect_api.post("/deployments/", name=uuid4().hex, flow_id=flow_id)["id"]

    def polled_at():
        prefect_api.post("/deployments/get_scheduled_flow_runs", deployment_ids=[deployment])
        return prefect_api.get(f"/deployments/{deployment}")["last_polled"]

    eventually(polled_at)
    marks = {polled_at() for _ in range(20)}
    assert prefect_api.get(f"/deployments/{deployment}")["status"] == "READY"
    assert len(marks) <= 3
