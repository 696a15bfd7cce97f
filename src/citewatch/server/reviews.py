"""Keeping the reviews that wait on a Prefect server in line with the store."""

from collections.abc import Iterator
from datetime import timedelta
from uuid import UUID

from prefect.client.orchestration import SyncPrefectClient, get_client
from prefect.client.schemas import filters
from prefect.client.schemas.objects import FlowRun

from citewatch.flows.runtime.review_pause import AWAITING_REVIEW, ReviewPause, is_waiting
from citewatch.flows.steps.review_queue import ReviewQueue
from citewatch.orchestration.internals.runner import SHUTTING_DOWN
from citewatch.server.connect import at_api, existing_api
from citewatch.server.serving import served_apis
from citewatch.settings import Settings
from citewatch.storage.database import Store
from citewatch.storage.runs import flow_run_of, flow_runs_awaiting_review, run_leases, run_of_flow_run

_PAGE = 200


def show_decisions(settings: Settings, queue: ReviewQueue) -> None:
    """In the run's form, if a server is at hand. Else `serve` does so when it starts."""
    with Store(settings.home).reading() as db:
        flow_run_id = flow_run_of(db, queue.run_id)
    if flow_run_id and (api_url := existing_api(settings)):
        with at_api(api_url, settings.home), get_client(sync_client=True) as client:
            ReviewPause(client, UUID(flow_run_id), settings).update(queue.report)


def restore_reviews(settings: Settings) -> None:
    """Brings each waiting form up to date, and takes up the reviews that a stop cut off."""
    store = Store(settings.home)
    with store.reading() as db:
        waiting = flow_runs_awaiting_review(db)
    is_alone, ids = not served_apis(store.home), list(map(UUID, waiting))
    with get_client(sync_client=True) as client:
        paused = filters.FlowRunFilterState(name=filters.FlowRunFilterStateName(any_=[AWAITING_REVIEW]))
        for flow_run in list(_flow_runs(client, filters.FlowRunFilter(state=paused))):
            with store.reading() as db:
                run_id = run_of_flow_run(db, str(flow_run.id))
            if run_id:
                ReviewPause(client, flow_run.id, settings).update(ReviewQueue(store, run_id).report)
        stored = filters.FlowRunFilter(id=filters.FlowRunFilterId(any_=ids))
        for flow_run in list(_flow_runs(client, stored)) if ids else ():
            is_unattended = is_alone and not run_leases(store).is_held(waiting[str(flow_run.id)])
            if flow_run.deployment_id and _was_cut_off(flow_run, is_unattended=is_unattended):
                ReviewPause(client, flow_run.id, settings).resume_in(timedelta(0))


def _was_cut_off(flow_run: FlowRun, *, is_unattended: bool) -> bool:
    """Its process was stopped just before the wait, or after it. What a person cancelled stays so."""
    state = flow_run.state
    if state is None or state.is_scheduled() or is_waiting(flow_run):
        return False
    if state.is_cancelled() or state.is_cancelling():
        return SHUTTING_DOWN in (state.message or "")
    return state.is_crashed() or (is_unattended and not state.is_final())


def _flow_runs(client: SyncPrefectClient, wanted: filters.FlowRunFilter) -> Iterator[FlowRun]:
    offset = 0
    while page := client.read_flow_runs(flow_run_filter=wanted, limit=_PAGE, offset=offset):
        yield from page
        offset += len(page)
