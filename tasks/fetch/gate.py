"""At most `per_host` requests to a host at once."""

import threading
from collections import defaultdict
from contextlib import AbstractContextManager
from typing import Protocol


class HostGate(Protocol):
    def slot(self, host: str) -> AbstractContextManager[object]:
        """Entering waits for one of the host's slots; leaving frees it."""


class ThreadGate:
    """The gate for the threads of one process."""

    def __init__(self, per_host: int) -> None:
        self._slots: dict[str, threading.Semaphore] = defaultdict(lambda: threading.Semaphore(per_host))
        self._lock = threading.Lock()

    def slot(self, host: str) -> AbstractContextManager[object]:
        with self._lock:
            return self._slots[host]
