"""At most `per_host` requests to a host at once, and so many in a stretch of time."""

import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

_MOST_SITES = 10_000


class Pace(NamedTuple):
    """At most `requests` go to `site` in any stretch of `seconds`."""

    site: str
    requests: int
    seconds: float

    def wait(self, starts: Sequence[float], now: float) -> float:
        """Seconds until another may follow those that went at `starts`."""
        if len(starts) < self.requests:
            return 0.0
        return max(0.0, starts[-self.requests] + self.seconds - now)

    def with_start(self, starts: Sequence[float], now: float) -> list[float]:
        return [*starts, now][-self.requests :]


class HostGate(Protocol):
    def slot(self, host: str) -> AbstractContextManager[object]:
        """Entering waits for one of the host's slots; leaving frees it."""

    def take_turn(self, pace: Pace) -> float:
        """0 if a request may go now, which is then counted. Else the seconds after which to ask again."""


# A site sees one visitor, however many runs a server has going.
_starts: dict[str, list[float]] = {}
_counting = threading.Lock()


class ThreadGate:
    """The gate for the threads of one process."""

    def __init__(self, per_host: int) -> None:
        self._slots: dict[str, threading.Semaphore] = defaultdict(lambda: threading.Semaphore(per_host))
        self._lock = threading.Lock()

    def slot(self, host: str) -> AbstractContextManager[object]:
        with self._lock:
            return self._slots[host]

    def take_turn(self, pace: Pace) -> float:
        with _counting:
            now = time.monotonic()
            if seconds := pace.wait(_starts.get(pace.site, []), now):
                return seconds
            _starts[pace.site] = pace.with_start(_starts.pop(pace.site, []), now)
            if len(_starts) > _MOST_SITES:
                del _starts[next(iter(_starts))]
            return 0.0
