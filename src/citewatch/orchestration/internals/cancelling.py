"""Letting a cancelled run stop the work of its tasks, where Prefect would first wait for it."""

from typing import Any

from prefect.task_runners import ThreadPoolTaskRunner


class PromptTaskRunner(ThreadPoolTaskRunner[Any]):
    """A cancelled subflow calls `cancel_all` on its parent's runner, before the parent can end its fetches."""

    def cancel_all(self) -> None:
        """It does not wait for the tasks that have started. Leaving the runner's context still does."""
        for event in self._cancel_events.values():
            event.set()
        if self._executor:
            self._executor.shutdown(wait=False, cancel_futures=True)
