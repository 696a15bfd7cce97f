"""Fetching and converting on Dask. The flow's own process stays the store's one writer."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from threading import Lock
from typing import Any

from distributed import Semaphore, get_client, get_worker
from prefect.task_runners import TaskRunner
from prefect_dask.task_runners import DaskTaskRunner

from citewatch.errors import ServerError
from citewatch.tasks.fetch.gate import Pace, ThreadGate

CONNECT_SECONDS = 10
_LOCAL = {
    "threads_per_worker": 4,
    "dashboard_address": None,
    "host": "127.0.0.1",
    "silence_logs": logging.CRITICAL,
}


class ClusterGate:
    """`per_host` and each site's pace, across all workers. A dead worker's slots come free when their leases lapse."""

    def __init__(self, run_id: str, per_host: int) -> None:
        self._run_id, self._per_host = run_id, per_host
        self._worker = get_worker()  # Known only on a task's own thread, which is where a gate is made.
        self._client = get_client()
        # Threads queue here first, so that only those with a chance wait on the scheduler.
        self._local = ThreadGate(per_host)
        self._hosts: dict[str, AbstractContextManager[object]] = {}
        self._lock = Lock()

    @contextmanager
    def slot(self, host: str) -> Iterator[None]:
        with self._local.slot(host), self._semaphore(host, self._per_host):
            yield

    def take_turn(self, pace: Pace) -> float:
        key = ["citewatch", self._run_id, pace.site]
        with self._semaphore(f"pace of {pace.site}", 1):
            starts, now = self._client.get_metadata(key, []), time.time()
            seconds = pace.wait(starts, now)
            if not seconds:
                self._client.set_metadata(key, pace.with_start(starts, now))
            return seconds

    def _semaphore(self, name: str, leases: int) -> AbstractContextManager[object]:
        with self._lock:
            if name not in self._hosts:
                self._hosts[name] = Semaphore(
                    max_leases=leases,
                    name=f"citewatch-{self._run_id}-{name}",
                    scheduler_rpc=self._worker.scheduler,
                    loop=self._worker.loop,
                )
            return self._hosts[name]


@contextmanager
def dask_workers(address: str, on_exit: Callable[[], None]) -> Iterator[TaskRunner[Any]]:
    """Each worker calls `on_exit` when the run ends."""
    if address == "local":
        runner = DaskTaskRunner(cluster_kwargs=_LOCAL)
    else:
        runner = DaskTaskRunner(address=address, client_kwargs={"timeout": CONNECT_SECONDS})
    with runner:
        try:
            client = runner.client
            client.wait_for_workers(1, timeout=6 * CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            raise ServerError(
                f"No Dask worker answers at {address} ({error}). "
                "Start the scheduler and a worker, or unset prefect.dask."
            ) from None
        try:
            yield runner
        finally:
            with suppress(OSError):
                client.run(on_exit, on_error="ignore")
