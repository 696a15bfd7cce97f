"""Waiting for a search's turn at an engine, within its deadline."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from citewatch.causes import Cause
from citewatch.http.deadline import Deadline
from citewatch.http.errors import TimedOutError


class Pacer:
    """Spaces all the requests to one engine, and more widely once it has throttled any."""

    def __init__(self, interval: float, at_once: int) -> None:
        self._interval = interval
        self._slots = threading.Semaphore(at_once)
        self._lock = threading.Lock()
        self._next = 0.0
        self.slowed_by: Cause | None = None

    @contextmanager
    def turn(self, deadline: Deadline) -> Iterator[None]:
        """Raises if the turn would come after the deadline."""
        while not self._slots.acquire(timeout=deadline.tick()):
            pass
        try:
            while pause := self._claim():
                if not deadline.sleep(pause):
                    raise TimedOutError(deadline.allowance)
            deadline.check()
            yield
        finally:
            self._slots.release()

    def slow_down(self, pause: float, interval: float, cause: Cause | None) -> None:
        with self._lock:
            self.slowed_by = cause
            self._next = max(self._next, time.monotonic() + pause)
            self._interval = max(self._interval, interval)

    def _claim(self) -> float:
        """Take the turn and return 0, or return the time until the next one."""
        with self._lock:
            now = time.monotonic()
            if now < self._next:
                return self._next - now
            self._next = now + self._interval
            return 0.0
