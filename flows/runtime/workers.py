"""Where a run's pages are fetched and converted: on threads of this process, or on Dask."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property, partial
from typing import Any, TypeVar
from uuid import UUID

from prefect import Task
from prefect.client.schemas.objects import RunInput, TaskRunResult
from prefect.futures import PrefectFuture
from prefect.task_runners import TaskRunner

from citewatch.flows.runtime.dashboard import this_flow_run
from citewatch.models.retrieval import RobotsFile
from citewatch.orchestration.internals.client import without_flow_parameters
from citewatch.orchestration.per_process import PerProcess
from citewatch.orchestration.task import as_allowed
from citewatch.settings import Settings
from citewatch.tasks.convert.task import Converters
from citewatch.tasks.fetch.pool import FetchPool, last_turn

R = TypeVar("R")


class Workers:
    def __init__(self, run_id: str, settings: Settings, deadline: float, closing: ExitStack) -> None:
        self._dask, self._closing = settings.prefect.dask, closing
        self._threads = this_flow_run().task_runner
        self._robots: list[RobotsFile] = []
        new_gate = None
        if self._dask:
            from citewatch.flows.runtime.cluster import ClusterGate

            new_gate = partial(ClusterGate, run_id, settings.fetch.per_host)
        without_keys = Settings(contact=settings.contact, fetch=settings.fetch)
        self.fetchers = PerProcess(partial(FetchPool, without_keys, deadline, self._robots, new_gate))
        self.converters = PerProcess(
            partial(Converters, settings.convert, 1 if self._dask else None, last_turn(deadline))
        )
        self._close = partial(_close_all, [self.fetchers, self.converters])
        closing.callback(self._close)

    def use_robots(self, cached: Sequence[RobotsFile]) -> None:
        """Fetchers that start from now on need not ask for these again."""
        self._robots[:] = cached

    def start_converters(self, pages: int = 1) -> None:
        """So that they load their libraries while the run waits for the network."""
        if not self._dask:
            self.converters.get().processes.start(pages)

    def submit(
        self, task: Task[..., R], made_by: Mapping[str, UUID] | None = None, **parameters: Any
    ) -> PrefectFuture[R]:
        """`made_by` has, by parameter, the task run whose result it is. That one may have failed."""
        # Not a future in `allow_failure`: Dask turns that into a plain tuple, and the task would never run.
        upstream: dict[str, set[RunInput]] = {
            name: {TaskRunResult(id=task_run_id)} for name, task_run_id in (made_by or {}).items()
        }
        with without_flow_parameters(this_flow_run()):
            future: PrefectFuture[R] = self._runner.submit(
                as_allowed(task), parameters, dependencies=upstream
            )
        return future

    @cached_property
    def _runner(self) -> TaskRunner[Any]:
        if not self._dask:
            return self._threads
        from citewatch.flows.runtime.cluster import dask_workers

        return self._closing.enter_context(dask_workers(self._dask, on_exit=self._close))


def _close_all(resources: Sequence[PerProcess[Any]]) -> None:
    for resource in resources:
        resource.close()
