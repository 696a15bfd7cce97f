"""One clock for a whole fetch, through which every wait goes."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, ExitStack, contextmanager
from datetime import timedelta
from typing import TypeVar

from citewatch.models.units import format_duration
from citewatch.tasks.fetch.failure import FetchError

T = TypeVar("T")

_TICK = 0.2
"""The longest that a wait goes without looking whether the fetch was stopped."""


class Deadline:
    def __init__(self, allowance: timedelta, stopped: threading.Event) -> None:
        self.allowance = allowance
        self._stopped = stopped
        self._end = time.monotonic() + allowance.total_seconds()

    @property
    def stopped(self) -> bool:
        return self._stopped.is_set()

    def remaining(self) -> float:
        """Seconds left. Raises if there are none, or if the fetch was stopped."""
        if self.stopped:
            raise FetchError("transport_error", "Stopped before the fetch finished")
        seconds = self._end - time.monotonic()
        if seconds <= 0:
            limit = format_duration(self.allowance)
            raise FetchError("timeout", f"Not finished within {limit}. To wait longer, raise fetch.timeout")
        return seconds

    def tick(self) -> float:
        """How long the next wait may be."""
        return min(self.remaining(), _TICK)

    def sleep(self, seconds: float) -> None:
        self._stopped.wait(min(seconds, self.remaining()))
        self.remaining()

    def pause(self, seconds: float) -> None:
        """Sleep with the clock stopped."""
        self._end += seconds
        self.sleep(seconds)

    @contextmanager
    def queue_for(self, turn: AbstractContextManager[object]) -> Iterator[None]:
        """Hold `turn`. The wait for it is our own doing, so the clock stops meanwhile."""
        self.remaining()
        with ExitStack() as held:
            start = time.monotonic()
            held.enter_context(turn)
            self._end += time.monotonic() - start
            self.remaining()
            yield

    @contextmanager
    def at_most(self, seconds: float) -> Iterator[None]:
        """Bring the end forward for a step that is not worth a longer wait."""
        end, self._end = self._end, min(self._end, time.monotonic() + seconds)
        try:
            yield
        finally:
            self._end = end

    def call(self, blocking: Callable[[], T]) -> T:
        """Run what cannot be interrupted, such as a DNS look-up, in a thread that can be left behind."""
        future: Future[T] = Future()

        def run() -> None:
            try:
                future.set_result(blocking())
            except Exception as error:
                future.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        while not future.done():
            wait([future], self.tick())
        return future.result()
