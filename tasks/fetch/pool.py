"""The threads and the one fetcher that a run's fetch tasks share."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import TYPE_CHECKING

from citewatch.models.retrieval import RobotsFile
from citewatch.settings import Settings

if TYPE_CHECKING:
    from citewatch.tasks.fetch.gate import HostGate

FETCHES_AT_ONCE = 80
_LEFT_TO_ANSWER = 0.2


def last_turn(deadline: float) -> float:
    """When a Crawl-delay or OCR must give way, so that the run has time to answer from the pages that came."""
    return deadline - _LEFT_TO_ANSWER * (deadline - time.time())


class FetchPool:
    def __init__(
        self,
        settings: Settings,
        deadline: float,
        robots: Sequence[RobotsFile],
        new_gate: "Callable[[], HostGate] | None",
    ) -> None:
        """`deadline` is on the wall clock, which other machines share."""
        from citewatch.tasks.fetch.fetcher import Fetcher  # A run served from the cache never loads it.

        self._deadline = deadline
        self._closing = ExitStack()
        self.threads = ThreadPoolExecutor(FETCHES_AT_ONCE, "fetch")
        self._closing.callback(self.threads.shutdown, wait=False)
        self.fetcher = self._closing.enter_context(
            Fetcher(
                settings, robots=robots, gate=new_gate() if new_gate else None, last_turn=last_turn(deadline)
            )
        )
        alarm = threading.Timer(deadline - time.time(), self.fetcher.close)
        alarm.daemon = True
        alarm.start()
        self._closing.callback(alarm.cancel)

    @property
    def is_overdue(self) -> bool:
        return time.time() >= self._deadline

    def close(self) -> None:
        self._closing.close()
