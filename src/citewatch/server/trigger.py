"""Running a question through the served deployment."""

import asyncio
import math
import time
from collections.abc import Generator
from datetime import timedelta
from typing import Any, Literal, overload
from uuid import UUID

from prefect.client.orchestration import SyncPrefectClient, get_client
from prefect.client.schemas.objects import DeploymentStatus, FlowRun
from prefect.exceptions import ObjectNotFound
from prefect.states import Cancelled

from citewatch.errors import InputError, ServerError
from citewatch.flows.steps.preflight import read_inquiry
from citewatch.models.base import now
from citewatch.models.report import Report
from citewatch.orchestration.flow import fits_prefect
from citewatch.server.connect import at_api, existing_api
from citewatch.server.polling import may_poll_fast
from citewatch.server.serving import served_apis
from citewatch.settings import Settings
from citewatch.settings.load import current_settings
from citewatch.storage.database import Store
from citewatch.storage.runs import has_report, load_report, run_of_flow_run

DEPLOYMENT = "research/default"
_POLL_SECONDS = 0.2
_REMOTE_POLL_SECONDS = 5.0
# A worker asks for work every 10 to 20 s.
_WORKER_TIMEOUT = timedelta(seconds=30)
_NOT_SERVED = f"Nothing is serving {DEPLOYMENT}. Start `citewatch serve`, or a worker for its work pool."


class TriggeredRun:
    """A run that was handed to the server. Call `result()`, or `await` it."""

    def __init__(self, flow_run_id: UUID, api_url: str, settings: Settings) -> None:
        self.flow_run_id = flow_run_id
        self._api_url = api_url
        self._home = settings.home
        self._triggered_at = now()
        self._poll_seconds = _POLL_SECONDS if may_poll_fast(api_url) else _REMOTE_POLL_SECONDS

    def done(self) -> bool:
        """Whether `result()` would return or raise at once."""
        with at_api(self._api_url, self._home), get_client(sync_client=True) as client:
            return _has_stopped(client.read_flow_run(self.flow_run_id))

    def result(self, timeout: float | None = None) -> Report:
        """Wait for the report. After `timeout` seconds this raises `TimeoutError`, and the run goes on."""
        until = time.monotonic() + (math.inf if timeout is None else timeout)
        with at_api(self._api_url, self._home), get_client(sync_client=True) as client:
            while not _has_stopped(flow_run := client.read_flow_run(self.flow_run_id)):
                if self._is_abandoned(client, flow_run):
                    client.set_flow_run_state(flow_run.id, Cancelled(message=_NOT_SERVED))
                    raise ServerError(_NOT_SERVED)
                if (left := until - time.monotonic()) <= 0:
                    raise TimeoutError(f"The run has not finished after {timeout} s. It goes on.")
                time.sleep(min(self._poll_seconds, left))
        return self._report(flow_run)

    def __await__(self) -> Generator[Any, None, Report]:
        return self._waited().__await__()

    async def _waited(self) -> Report:
        # In slices, so that cancelling the task leaves no thread waiting.
        seconds = 2.0 if self._poll_seconds < 2.0 else 0.0
        while True:
            try:
                return await asyncio.to_thread(self.result, seconds)
            except TimeoutError:
                await asyncio.sleep(self._poll_seconds)

    def _is_abandoned(self, client: SyncPrefectClient, flow_run: FlowRun) -> bool:
        if (
            not (flow_run.state and flow_run.state.is_scheduled())
            or now() - self._triggered_at < _WORKER_TIMEOUT
        ):
            return False
        polled = client.read_deployment_by_name(DEPLOYMENT).last_polled
        return not served_apis(self._home) and (polled is None or now() - polled > _WORKER_TIMEOUT)

    def _report(self, flow_run: FlowRun) -> Report:
        with Store(self._home).reading() as db:
            run_id = run_of_flow_run(db, str(flow_run.id))
            if run_id and has_report(db, run_id):
                return load_report(db, run_id)
        state = flow_run.state
        if state and (state.is_completed() or state.is_paused()):
            raise ServerError(
                f"The report is not in {self._home}. Set CITEWATCH_HOME to the store that is served."
            )
        raise ServerError(
            f"The run ended as {flow_run.state_name}, with no report. {state and state.message}"
        )


@overload
def trigger(question: str, *, wait: Literal[True] = True, **options: Any) -> Report: ...
@overload
def trigger(question: str, *, wait: Literal[False], **options: Any) -> TriggeredRun: ...
def trigger(question: str, *, wait: bool = True, **options: Any) -> Report | TriggeredRun:
    """Run `research`, with any of its options, through the served deployment.

    In async code, write `await trigger(question, wait=False)`.
    """
    settings, inquiry = current_settings(), read_inquiry({"question": question, **options})
    if inquiry.engines:  # Their keys are the server's business.
        from citewatch.tasks.search.registry import known_engines

        known_engines(inquiry.engines)
    parameters = inquiry.model_dump(mode="json", exclude_defaults=True)
    if not fits_prefect(parameters):
        raise InputError("The paths are too many to send to the server. Give their folder, or a glob.")
    api_url = existing_api(settings)
    if api_url is None:
        raise ServerError(_NOT_SERVED)
    with at_api(api_url, settings.home), get_client(sync_client=True) as client:
        try:
            deployment = client.read_deployment_by_name(DEPLOYMENT)
        except ObjectNotFound:
            raise ServerError(_NOT_SERVED) from None
        if deployment.status != DeploymentStatus.READY and not served_apis(settings.home):
            raise ServerError(_NOT_SERVED)
        flow_run = client.create_flow_run_from_deployment(deployment.id, parameters=parameters)
    run = TriggeredRun(flow_run.id, api_url, settings)
    return run.result() if wait else run


def _has_stopped(flow_run: FlowRun) -> bool:
    """A pause counts: its report says `awaiting_review`, as a direct call's would."""
    return bool(flow_run.state and (flow_run.state.is_final() or flow_run.state.is_paused()))
