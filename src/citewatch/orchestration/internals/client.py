"""Prefect's internals in the processes that run flows."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import Any, TypeVar

from prefect import Flow
from prefect.context import FlowRunContext
from prefect.events.worker import EventsWorker

F = TypeVar("F", bound=Flow[..., Any])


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
