"""The deployments that the settings call for, and bringing a server into line with them."""

import hashlib
import socket
from collections.abc import Collection
from contextlib import suppress
from typing import Any
from uuid import UUID

from prefect import Flow
from prefect.client.orchestration import PrefectClient
from prefect.client.schemas import filters
from prefect.client.schemas.actions import GlobalConcurrencyLimitUpdate
from prefect.client.schemas.objects import (
    ConcurrencyLimitConfig,
    ConcurrencyLimitStrategy,
    FlowRun,
    StateType,
)
from prefect.client.schemas.responses import DeploymentResponse
from prefect.client.schemas.sorting import FlowRunSort
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import ObjectNotFound
from prefect.schedules import Cron, Interval, Schedule
from prefect.states import Cancelled
from prefect.types.entrypoint import EntrypointType

from citewatch.errors import InputError
from citewatch.flows.brief import brief
from citewatch.flows.research import research
from citewatch.flows.table import table
from citewatch.flows.watch import watch
from citewatch.models.base import now
from citewatch.models.runs import EXPIRING_TAG
from citewatch.orchestration.internals.runner import SHUTTING_DOWN
from citewatch.report.escape import markdown_text
from citewatch.server.abandoned import IN_PROGRESS, crash
from citewatch.server.schedule import ANCHOR
from citewatch.settings import Settings
from citewatch.settings.watch import WatchSettings

_PAGE = 200


def research_deployment() -> RunnerDeployment:
    return _default(research, "Research a question, and answer only with what exact quotes support.")


def table_deployment() -> RunnerDeployment:
    return _default(table, "Ask the same questions of many rows, with an exact quote for each cell.")


def brief_deployment() -> RunnerDeployment:
    return _default(brief, "Write a brief in sections, with an exact quote for each sentence.")


def _default(flow: Flow[..., Any], description: str) -> RunnerDeployment:
    return RunnerDeployment.from_flow(
        flow,
        "default",
        description=description,
        tags=[EXPIRING_TAG],
        entrypoint_type=EntrypointType.MODULE_PATH,
    )


def watch_deployment(standing: WatchSettings, settings: Settings) -> RunnerDeployment:
    """It holds only the watch's name. Each run reads the rest from the settings, where the secrets stay."""
    return RunnerDeployment.from_flow(
        watch,
        standing.name,
        description=markdown_text(standing.question),
        parameters={"name": standing.name},
        schedules=_schedules(standing),
        concurrency_limit=ConcurrencyLimitConfig(
            limit=1, collision_strategy=ConcurrencyLimitStrategy.CANCEL_NEW
        ),
        tags=[_owner_tag(settings), EXPIRING_TAG],
        entrypoint_type=EntrypointType.MODULE_PATH,
    )


async def remove_other_watches(client: PrefectClient, settings: Settings, wanted: Collection[str]) -> None:
    """Only this store's own: a team's server may hold the watches of others."""
    ours = filters.DeploymentFilter(tags=filters.DeploymentFilterTags(all_=[_owner_tag(settings)]))
    found: list[DeploymentResponse] = []
    while page := await client.read_deployments(deployment_filter=ours, limit=_PAGE, offset=len(found)):
        found += page
    for deployment in found:
        if deployment.name not in wanted:
            await client.delete_deployment(deployment.id)


async def drop_missed_runs(client: PrefectClient, deployment_id: UUID) -> None:
    """All but the latest, which catches up for them. One that began and waits to go on was not missed."""
    unstarted = filters.FlowRunFilterStartTime(is_null_=True)
    missed = filters.FlowRunFilterExpectedStartTime(before_=now())
    while runs := await _runs(
        client,
        deployment_id,
        [StateType.SCHEDULED],
        offset=1,
        expected_start_time=missed,
        start_time=unstarted,
    ):
        for run in runs:
            await client.delete_flow_run(run.id)


async def clear_dead_runs(client: PrefectClient, deployment_id: UUID) -> None:
    """A run that was killed still holds its watch's one slot. Call this only if none can be alive."""
    for run in await _runs(client, deployment_id, IN_PROGRESS):
        await crash(client, run.id)
    limit = (await client.read_deployment(deployment_id)).global_concurrency_limit
    if limit and limit.active_slots:
        await client.update_global_concurrency_limit(limit.name, GlobalConcurrencyLimitUpdate(active_slots=0))


async def cancel_killed_runs(client: PrefectClient, flow_run_ids: Collection[UUID]) -> None:
    """Else each stays Running, and a watch's keeps its next runs from starting on another `serve`."""
    for flow_run_id in flow_run_ids:
        with suppress(ObjectNotFound):
            if (await client.read_flow_run(flow_run_id)).state_type in IN_PROGRESS:
                await client.set_flow_run_state(flow_run_id, Cancelled(message=SHUTTING_DOWN), force=True)


async def _runs(
    client: PrefectClient, deployment_id: UUID, states: list[StateType], offset: int = 0, **criteria: Any
) -> list[FlowRun]:
    """Latest first."""
    return await client.read_flow_runs(
        deployment_filter=filters.DeploymentFilter(id=filters.DeploymentFilterId(any_=[deployment_id])),
        flow_run_filter=filters.FlowRunFilter(
            state=filters.FlowRunFilterState(type=filters.FlowRunFilterStateType(any_=states)), **criteria
        ),
        sort=FlowRunSort.EXPECTED_START_TIME_DESC,
        offset=offset,
    )


def _schedules(standing: WatchSettings) -> list[Schedule]:
    if interval := standing.interval:
        return [Interval(interval, anchor_date=ANCHOR, timezone="UTC")]
    try:
        return [Cron(standing.schedule, timezone=standing.timezone)] if standing.schedule else []
    except ValueError:
        raise InputError(
            f"Prefect cannot keep the schedule {standing.schedule!r} of the watch {standing.name}. "
            'Write plain cron, as in "0 8 * * MON".'
        ) from None


def _owner_tag(settings: Settings) -> str:
    return f"store-{hashlib.sha256(f'{socket.gethostname()} {settings.home}'.encode()).hexdigest()[:8]}"
