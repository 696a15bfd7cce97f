"""Waiting within a search's deadline: for its turn at an engine, and for work that may never end."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
# How soon a waiting search notices that the run was stopped.
_GLANCE = 0.1


class Deadline:
    def __init__(self, seconds: float, stopped: threading.Event) -> None:
        self._end = time.monotonic() + seconds
        self._stopped = stopped

    @property
    def left(self) -> float:
        return 0.0 if self._stopped.is_set() else max(0.0, self._end - time.monotonic())

    def sleep(self, seconds: float) -> bool:
        """False, and at once, if no time would be left afterwards."""
        return seconds < self.left and not self._stopped.wait(seconds)

    def run(self, work: Callable[[], T]) -> T:
        """Raises TimeoutError at the deadline. A socket's timeout would miss slow DNS and drips."""
        future: Future[T] = Future()

        def settle() -> None:
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

        threading.Thread(target=settle, daemon=True).start()
        while not wait([future], min(_GLANCE, self.left)).done:
            if not self.left:
                raise TimeoutError
        return future.result()


class Pacer:
    """Spaces all the requests to one engine, and more widely once it has throttled any."""

    def __init__(self, interval: float, at_once: int) -> None:
        self._interval = interval
        self._slots = threading.Semaphore(at_once)
        self._lock = threading.Lock()
        self._next = 0.0

    @contextmanager
    def turn(self, deadline: Deadline) -> Iterator[None]:
        """Raises TimeoutError if the turn would come after the deadline."""
        while not self._slots.acquire(timeout=_GLANCE):
            if not deadline.left:
                raise TimeoutError
        try:
            while pause := self._claim():
                if not deadline.sleep(pause):
                    raise TimeoutError
            if not deadline.left:
                raise TimeoutError
            yield
        finally:
            self._slots.release()

    def slow_down(self, pause: float, interval: float) -> None:
        with self._lock:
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
