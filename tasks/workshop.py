"""The fetcher and the converters that a run's tasks share, in this process or on a Dask worker."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING

from citewatch.models.retrieval import RobotsFile
from citewatch.settings import Settings
from citewatch.tasks.convert.pool import ConverterPool

if TYPE_CHECKING:
    from citewatch.tasks.fetch.fetcher import Fetcher
    from citewatch.tasks.fetch.gate import HostGate

FETCHES_AT_ONCE = 80
CONVERSIONS_AT_ONCE = 6

_open: dict[str, "Tools"] = {}
_lock = threading.Lock()


class Workshop:
    """All that a worker needs to set up a run's tools. It travels with each task, and holds no key."""

    def __init__(self, run_id: str, settings: Settings, deadline: float) -> None:
        self.run_id = run_id
        self.settings = Settings(contact=settings.contact, fetch=settings.fetch, convert=settings.convert)
        self.deadline = deadline
        """On the wall clock, which other machines share."""
        self.robots: Sequence[RobotsFile] = ()
        self.new_gate: Callable[[], HostGate] | None = None
        self.converters: int | None = None
        self._is_closed = False

    @property
    def is_overdue(self) -> bool:
        return time.time() >= self.deadline

    def tools(self) -> "Tools":
        with _lock:
            if self._is_closed:
                raise RuntimeError("The run has ended.")
            if self.run_id not in _open:
                _open[self.run_id] = Tools(self)
            return _open[self.run_id]

    def close(self) -> None:
        """Also stops the work in flight."""
        with _lock:
            self._is_closed = True
            tools = _open.pop(self.run_id, None)
        if tools:
            tools.close()


class Tools:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop
        self._closing = ExitStack()
        self._gate = workshop.new_gate() if workshop.new_gate else None
        self.fetching = ThreadPoolExecutor(FETCHES_AT_ONCE, "fetch")
        self.converting = ThreadPoolExecutor(CONVERSIONS_AT_ONCE, "convert")
        self.pool = ConverterPool(workshop.converters)
        self._closing.callback(self.pool.close)
        for threads in (self.fetching, self.converting):
            self._closing.callback(threads.shutdown, wait=False, cancel_futures=True)

    def fetcher(self) -> "Fetcher":
        with _lock:
            return self._fetcher

    def close(self) -> None:
        self._closing.close()

    @cached_property
    def _fetcher(self) -> "Fetcher":
        from citewatch.tasks.fetch.fetcher import Fetcher  # A run served from the cache never loads it.

        shop = self._workshop
        fetcher = Fetcher(shop.settings, robots=shop.robots, gate=self._gate)
        alarm = threading.Timer(shop.deadline - time.time(), fetcher.close)
        alarm.daemon = True
        alarm.start()
        self._closing.callback(alarm.cancel)
        return self._closing.enter_context(fetcher)
