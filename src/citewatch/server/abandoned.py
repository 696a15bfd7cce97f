"""Runs that ended with no process left to say so: killed along with `serve`, or cancelled as they waited."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from uuid import UUID

import httpx
from prefect.client.orchestration import PrefectClient, get_client
from prefect.client.schemas import filters
from prefect.client.schemas.objects import FlowRun, StateType
from prefect.exceptions import ObjectNotFound
from prefect.states import Crashed

from citewatch.errors import StoreError
from citewatch.flows.runtime.review_pause import AWAITING_REVIEW, is_waiting
from citewatch.models.runs import EXPIRING_TAG
from citewatch.orchestration.internals.runner import SHUTTING_DOWN
from citewatch.storage.database import Store
from citewatch.storage.runs import mark_cancelled, reviews_in_prefect, run_leases, run_of_flow_run

IN_PROGRESS = [StateType.PENDING, StateType.RUNNING, StateType.CANCELLING]
_STOPPED = "Its process was stopped."
_PAGE = 200


async def left_in_progress(client: PrefectClient, store: Store, *, is_own_server: bool) -> dict[UUID, str]:
    """Each flow run's id, to its run's if it has one yet. Call it when no `serve` of this store is running."""
    found = await _flow_runs(
        client,
        state=filters.FlowRunFilterState(type=filters.FlowRunFilterStateType(any_=IN_PROGRESS)),
        tags=filters.FlowRunFilterTags(all_=[EXPIRING_TAG]),
    )
    with store.reading() as db:
        run_ids = {each.id: run_of_flow_run(db, str(each.id)) for each in found}
    # A team's server also has the runs of other stores.
    return {
        each.id: run_ids[each.id] or ""
        for each in found
        if run_ids[each.id] or (is_own_server and each.deployment_id)
    }


async def follow(store: Store, left: Mapping[UUID, str], seconds: float) -> None:
    """Keeps the server and the store in line until it is cancelled. `left` is what was in progress at the start."""
    left, leases, seen = dict(left), run_leases(store), None
    ended = {key for key, run_id in left.items() if not (run_id and leases.is_held(run_id))}
    async with get_client() as client:
        while True:
            with suppress(httpx.HTTPError, StoreError):  # The next round tries again.
                for flow_run_id in ended & left.keys():
                    await crash(client, flow_run_id, left[flow_run_id])
                    del left[flow_run_id]
                # The store is opened only after a change, since that holds up every run.
                if (
                    counts := [await _count(client, name) for name in (AWAITING_REVIEW, "Cancelled")]
                ) != seen:
                    await _note_cancelled_reviews(client, store)
                    seen = counts
            # One that outlived its `serve` has a round in which to report its own end.
            ended = {key for key, run_id in left.items() if not (run_id and leases.is_held(run_id))}
            await asyncio.sleep(seconds)


async def crash(client: PrefectClient, flow_run_id: UUID, run_id: str = "") -> None:
    """With its subflows and tasks, unless it has ended or paused meanwhile."""
    with suppress(ObjectNotFound):
        if (await client.read_flow_run(flow_run_id)).state_type not in IN_PROGRESS:
            return
        rest = f" `citewatch runs` lists it as {run_id}. What it had read is kept." if run_id else ""
        await client.set_flow_run_state(flow_run_id, Crashed(message=_STOPPED + rest), force=True)
        parent = filters.FlowRunFilterParentFlowRunId(any_=[flow_run_id])
        for subflow in await _flow_runs(client, parent_flow_run_id=parent):
            await crash(client, subflow.id)
        for task_run in await client.read_task_runs(
            flow_run_filter=filters.FlowRunFilter(id=filters.FlowRunFilterId(any_=[flow_run_id])),
            task_run_filter=filters.TaskRunFilter(
                state=filters.TaskRunFilterState(type=filters.TaskRunFilterStateType(any_=IN_PROGRESS))
            ),
        ):
            await client.set_task_run_state(task_run.id, Crashed(message=_STOPPED), force=True)


async def _note_cancelled_reviews(client: PrefectClient, store: Store) -> None:
    """Retry makes one wait again."""
    with store.reading() as db:
        was_cancelled = reviews_in_prefect(db)
    changed = {}
    ids = list(map(UUID, was_cancelled))
    for flow_run in await _flow_runs(client, id=filters.FlowRunFilterId(any_=ids)) if ids else ():
        state = flow_run.state
        is_cancelled = bool(state and state.is_cancelled() and SHUTTING_DOWN not in (state.message or ""))
        if (is_cancelled or is_waiting(flow_run)) and is_cancelled != was_cancelled[str(flow_run.id)]:
            changed[str(flow_run.id)] = is_cancelled
    if changed:
        with store.writing() as db:
            for flow_run_id, is_cancelled in changed.items():
                mark_cancelled(db, flow_run_id, is_cancelled=is_cancelled)


async def _count(client: PrefectClient, state_name: str) -> int:
    state = filters.FlowRunFilterState(name=filters.FlowRunFilterStateName(any_=[state_name]))
    return await client.count_flow_runs(flow_run_filter=filters.FlowRunFilter(state=state))


async def _flow_runs(client: PrefectClient, **criteria: object) -> Sequence[FlowRun]:
    wanted, found = filters.FlowRunFilter.model_validate(criteria), list[FlowRun]()
    while page := await client.read_flow_runs(flow_run_filter=wanted, limit=_PAGE, offset=len(found)):
        found += page
    return found
