"""Declaring a Prefect task, and taking its result whether it completed or failed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from textwrap import shorten
from typing import Any, ParamSpec, TypeVar, cast

from prefect import State, Task
from prefect.cache_policies import NO_CACHE
from prefect.futures import PrefectFuture
from prefect.states import Cancelled, Failed
from prefect.utilities import annotations

from citewatch.orchestration.internals.logs import shorten_failure_logs
from citewatch.orchestration.stopping import is_stopped
from citewatch.orchestration.withholding import WITHHELD, is_withheld

P = ParamSpec("P")
R = TypeVar("R")

_LONGEST_CAUSE = 400
_is_inline = ContextVar("is_inline", default=False)


class _Task(Task[P, R]):
    plain: Callable[..., R]
    discreet: Task[P, R]
    """The same work, with none of its text in its run's name or state. A second task, so that it holds on Dask."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if _is_inline.get():
            return self.plain(
                *(each.unwrap() if isinstance(each, annotations.opaque) else each for each in args), **kwargs
            )
        call: Any = Task.__call__
        return result_of(call(as_allowed(self), *args, return_state=True, **kwargs))

    def submit(self, *args: Any, **kwargs: Any) -> Any:
        return Task.submit(as_allowed(self), *args, **kwargs)

    def map(self, *args: Any, **kwargs: Any) -> Any:
        return Task.map(as_allowed(self), *args, **kwargs)


def as_allowed(task: Task[P, R]) -> Task[P, R]:
    """The form of `task` that this run may show to its Prefect server."""
    return task.discreet if isinstance(task, _Task) and is_withheld() else task


def task(
    name: str, run_name: str | None = None, *, failure: Callable[[Any], str | None] | None = None
) -> Callable[[Callable[P, R]], Task[P, R]]:
    """Prefect neither caches nor keeps the result: only our own expiry decides, and only our store holds.

    Failed work is a record too, so that the run goes on. `failure` reads the cause from that record, and the
    task run is then Failed in Prefect.
    """
    shorten_failure_logs()

    def declare(function: Callable[P, R]) -> Task[P, R]:
        @wraps(function)
        def run(*args: P.args, **kwargs: P.kwargs) -> R:
            result = function(*args, **kwargs)
            cause = failure and failure(result)
            return cast(R, _failed(shorten(cause, _LONGEST_CAUSE), result)) if cause else result

        @wraps(function)
        def run_discreetly(*args: P.args, **kwargs: P.kwargs) -> R:
            try:
                result = function(*args, **kwargs)
            except Exception as error:
                return cast(R, Failed(message=WITHHELD, data=error))
            return cast(R, _failed(WITHHELD, result)) if failure and failure(result) else result

        options: dict[str, Any] = {"name": name, "cache_policy": NO_CACHE, "persist_result": False}
        declared = _Task(run, task_run_name=run_name or name, **options)
        declared.plain = function
        declared.discreet = Task(run_discreetly, task_run_name=name, **options)
        return declared

    return declare


def _failed(cause: str, record: object) -> State:
    """Work that a stop cut off did not fail, whatever its record says."""
    if is_stopped():
        return Cancelled(message="The run was stopped.", data=record)
    return Failed(message=cause, data=record)


@contextmanager
def inline_tasks() -> Iterator[None]:
    """A task that is called inside it is a plain function, of which Prefect sees nothing."""
    token = _is_inline.set(True)
    try:
        yield
    finally:
        _is_inline.reset(token)


def result_of(task_run: PrefectFuture[R] | State[R]) -> R:
    """The record that a task returned, even if it is one of failed work. What a task raised is raised."""
    result = task_run.result(raise_on_failure=False)
    if isinstance(result, BaseException):
        raise result
    return result


def opaque(argument: R) -> R:
    """An argument that Prefect neither searches for futures, which is slow, nor stores with a flow run."""
    return cast(R, annotations.opaque(argument))
