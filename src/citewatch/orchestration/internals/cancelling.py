"""Stopping a cancelled run at once. Else Prefect kills it, but only after 30 seconds."""

import os
import sys
from functools import cache
from threading import Timer
from typing import Any

from prefect.exceptions import TerminationSignal
from prefect.task_runners import ThreadPoolTaskRunner

_REPEAT_SECONDS = 0.1


class PromptTaskRunner(ThreadPoolTaskRunner[Any]):
    """A cancelled subflow calls `cancel_all` on its parent's runner, before the parent can end its fetches."""

    def cancel_all(self) -> None:
        """It does not wait for the tasks that have started. Leaving the runner's context still does."""
        for event in self._cancel_events.values():
            event.set()
        if self._executor:
            self._executor.shutdown(wait=False, cancel_futures=True)


@cache
def repeat_lost_signals() -> None:
    """Prefect turns SIGTERM into an exception, which Python drops if a finalizer is running just then."""
    report = sys.unraisablehook

    def repeat(dropped: "sys.UnraisableHookArgs") -> None:
        if isinstance(dropped.exc_value, TerminationSignal):
            Timer(_REPEAT_SECONDS, os.kill, (os.getpid(), dropped.exc_value.signal)).start()
        else:
            report(dropped)

    sys.unraisablehook = repeat
