"""Declaring a Prefect flow, and what Prefect may store of its parameters."""

import inspect
import json
import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date, timedelta
from functools import wraps
from pathlib import PurePath
from typing import Any, ParamSpec, TypeVar, cast
from uuid import UUID

import httpx
from prefect import Flow, get_run_logger
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import ArtifactFilter, ArtifactFilterFlowRunId
from prefect.context import FlowRunContext
from prefect.exceptions import ObjectNotFound
from prefect.utilities.annotations import opaque
from pydantic_core import to_jsonable_python

from citewatch.errors import CitewatchError
from citewatch.models.runs import EXPIRING_TAG
from citewatch.orchestration.internals.cancelling import PromptTaskRunner, repeat_lost_signals
from citewatch.orchestration.internals.logs import shorten_failure_logs
from citewatch.orchestration.withholding import WITHHELD, is_withheld, withholding_scope

P = ParamSpec("P")
R = TypeVar("R")

_OPTION_TYPES = str | int | float | date | timedelta | PurePath | None
# Prefect refuses a flow run whose parameters pass 512 KB.
_LARGEST_PARAMETERS = 510_000


def storable_parameters(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Plain options as they are, and all else by its type's name, so that no page text or key reaches Prefect."""
    stored = {name: _storable(value) for name, value in parameters.items()}
    # The shell can turn a glob into more paths than fit. The run's own record has them all.
    lists = [name for name, value in stored.items() if isinstance(value, list)]
    for name in sorted(lists, key=lambda name: -len(stored[name])):
        if not fits_prefect(stored):
            stored[name] = f"<{len(stored[name])} values>"
    return stored


def fits_prefect(parameters: Mapping[str, Any]) -> bool:
    return len(json.dumps(parameters)) <= _LARGEST_PARAMETERS


def _storable(value: object) -> Any:
    if isinstance(value, opaque):
        return f"<{type(value.unwrap()).__name__}>"
    if type(value) in (list, tuple):
        return [_storable(each) for each in value]  # type: ignore[attr-defined]
    return to_jsonable_python(value) if isinstance(value, _OPTION_TYPES) else f"<{type(value).__name__}>"


class PlainFlow(Flow[P, R]):
    def serialize_parameters(self, parameters: dict[str, Any]) -> dict[str, Any]:
        return storable_parameters(parameters)


def flow(run_name: str) -> Callable[[Callable[P, R]], Flow[P, R]]:
    """We check the parameters ourselves, for clearer messages, and the result is in our store."""
    shorten_failure_logs()
    repeat_lost_signals()
    return lambda function: PlainFlow(
        _withholding(_starting(function)),
        flow_run_name=run_name,
        task_runner=PromptTaskRunner(),
        validate_parameters=False,
        persist_result=False,
    )


def subflow(run_name: str) -> Callable[[Callable[P, R]], Flow[P, R]]:
    """A flow that takes records, and so is never deployed."""
    return lambda function: flow(run_name)(_untyped(function))


def _untyped(function: Callable[P, R]) -> Callable[P, R]:
    """For a deployment's form, Prefect makes a JSON schema of each parameter's type, which is slow for a record."""
    parameters = inspect.signature(function).parameters.values()
    untyped = [parameter.replace(annotation=Any) for parameter in parameters]
    function.__signature__ = inspect.Signature(untyped)  # type: ignore[attr-defined]
    return function


def remove_artifacts(client: SyncPrefectClient, flow_run_id: UUID) -> None:
    own = ArtifactFilter(flow_run_id=ArtifactFilterFlowRunId(any_=[flow_run_id]))
    for artifact in client.read_artifacts(artifact_filter=own):
        with suppress(ObjectNotFound):
            client.delete_artifact(artifact.id)


def _starting(function: Callable[P, R]) -> Callable[P, R]:
    """Before anything can fail, its flow run is tagged, and loses what an earlier attempt showed."""

    @wraps(function)
    def run(*args: P.args, **kwargs: P.kwargs) -> R:
        context = FlowRunContext.get()
        if context and (flow_run := context.flow_run):
            client = cast(SyncPrefectClient, context.client)
            # Prefect's `tags` would mark every task as well.
            if not flow_run.parent_task_run_id and EXPIRING_TAG not in flow_run.tags:
                client.update_flow_run(flow_run.id, tags=[*flow_run.tags, EXPIRING_TAG])
            if flow_run.run_count > 1:
                remove_artifacts(client, flow_run.id)
                get_run_logger().info("This is a new attempt. Its result replaces any above.")
        return function(*args, **kwargs)

    return run


def _withholding(function: Callable[P, R]) -> Callable[P, R]:
    """Prefect records what a flow raises, and an error that is not ours may quote the text that it met."""

    @wraps(function)
    def run(*args: P.args, **kwargs: P.kwargs) -> R:
        with withholding_scope():
            try:
                return function(*args, **kwargs)
            except Exception as error:
                # An HTTP error that comes this far is from Prefect's own client.
                if not is_withheld() or isinstance(error, CitewatchError | httpx.HTTPError):
                    raise
                logging.getLogger(__name__).exception("The run was stopped by this error:")
                raise CitewatchError(
                    f"An unexpected {type(error).__name__} stopped the run. {WITHHELD} --verbose prints them."
                ) from None

    return run
