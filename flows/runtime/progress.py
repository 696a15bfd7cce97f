"""How far a run has come, for whoever is watching: a terminal, an MCP client, the Prefect UI."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from citewatch.models.progress import Progress

Listener = Callable[[Progress], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
_STALLED_SECONDS = 10


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """The listener may be called on any thread."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


class Tracker:
    def __init__(self, log: Callable[[int, str], None] | None = None) -> None:
        """`log` gets each note too, after its level."""
        self._log = log
        outer = _listener.get()
        self.listeners = [outer] if outer else []
        self._progress = Progress()
        self._lock = threading.RLock()
        self._download_moved_at = 0.0

    def set(self, **values: Any) -> None:
        with self._lock:
            self._progress = self._progress.replace(**values)
            for listener in self.listeners:
                listener(self._progress)

    def add(self, step: str | None = None, /, **counts: int) -> None:
        with self._lock:
            sums = {name: getattr(self._progress, name) + count for name, count in counts.items()}
            self.set(step=step or self._progress.step, **sums)

    def note(self, note: str | None, level: int = logging.WARNING) -> None:
        with self._lock:
            if note and note not in self._progress.notes:
                self.set(notes=[*self._progress.notes, note])
                if self._log:
                    self._log(level, note)

    def downloading(self, name: str, done: int, total: int) -> None:
        """Of two at once, one is shown until it ends or stalls, so that the figure does not jump between them."""
        with self._lock:
            shown, now = self._progress.download, time.monotonic()
            if shown and shown[0] != name and now - self._download_moved_at < _STALLED_SECONDS:
                return
            if self._log and done < total and not shown:
                self._log(logging.INFO, f"Fetching the model {name}, once.")
            self._download_moved_at = now
            self.set(download=(name, done, total) if done < total else None)
