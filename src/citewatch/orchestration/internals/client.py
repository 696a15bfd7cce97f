"""Prefect's internals in the processes that run flows."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cached_property
from typing import Any, ParamSpec, TypeVar
from unittest.mock import patch

from prefect import Flow
from prefect.context import FlowRunContext
from prefect.events.worker import EventsWorker
from prefect.utilities.callables import ParameterSchema, parameter_schema

F = TypeVar("F", bound=Flow[..., Any])
P = ParamSpec("P")
R = TypeVar("R")


class LateSchemaFlow(Flow[P, R]):
    """Only a deployment needs the schema of a flow's parameters, which takes a tenth of a second to make."""

    def __init__(self, fn: Callable[P, R], **options: Any) -> None:
        with patch("prefect.flows.parameter_schema", lambda each: each is fn or parameter_schema(each)):
            super().__init__(fn, **options)
        del self.parameters

    @cached_property
    def parameters(self) -> ParameterSchema:  # type: ignore[override]
        return parameter_schema(self.fn)


def copy_flow_as(subclass: type[F], flow: Flow[..., Any]) -> F:
    """Prefect cannot build a subclass from a flow, but a flow's whole state is in its `__dict__`."""
    copy = subclass.__new__(subclass)
    vars(copy).update(vars(flow))
    return copy


def reset_events_worker() -> None:
    """Prefect's one event sender stays with the first server that it met, even after that has ended."""
    with ThreadPoolExecutor(1) as thread:  # Under an event loop, the call would have to be awaited.
        thread.submit(EventsWorker.drain_all, timeout=2, at_exit=False)


def without_flow_parameters(context: FlowRunContext) -> AbstractContextManager[FlowRunContext]:
    """Prefect sends the flow's own parameters to a remote worker with each task, and ours hold text and keys."""
    return context.model_copy(update={"parameters": {}})


def forget_task_results(context: FlowRunContext) -> None:
    """To draw its graph, Prefect holds every task's result until the flow ends, and ours hold whole pages."""
    context.run_results.clear()
