"""What every flow needs while it runs: its id, settings, store, workers and deadline."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime, timedelta
from functools import cached_property
from threading import TIMEOUT_MAX
from typing import TYPE_CHECKING

from prefect import get_run_logger

from citewatch.flows.runtime.dashboard import Dashboard, is_retried
from citewatch.flows.runtime.kept import KeptReplies
from citewatch.flows.runtime.progress import Tracker
from citewatch.flows.runtime.run_id import next_run_id
from citewatch.flows.runtime.workers import Workers
from citewatch.models.base import now
from citewatch.models.search import Discovery
from citewatch.orchestration.stopping import stoppable
from citewatch.report.escape import plain
from citewatch.settings import Settings
from citewatch.storage.database import Store
from citewatch.storage.runs import working_on

if TYPE_CHECKING:
    from citewatch.tasks.search.searcher import Searcher


class RunContext:
    """It holds no page and nothing of a question."""

    def __init__(
        self,
        run_id: str,
        started_at: datetime,
        settings: Settings,
        dashboard: Dashboard,
        closing: ExitStack,
        questions: int = 1,
        watch: str | None = None,
    ) -> None:
        """`limits.time` is for each of its `questions`."""
        self.run_id = run_id
        self.started_at = started_at
        self.settings = settings
        self.store = Store(settings.home)
        self.dashboard = dashboard
        self.watch = watch
        self.held_searches: dict[str, Discovery] | None = {} if watch else None
        """A watch's searches are stored with its report, and more tightly if nothing changed."""
        self.closing = closing
        """What is entered here is closed when the run ends, however it ends."""
        closing.enter_context(working_on(self.store, run_id))
        self.progress = logged_progress()
        self.progress.listeners.append(dashboard.show_progress)
        self.restart_clock()
        allowed = min(questions * settings.limits.time.total_seconds(), TIMEOUT_MAX)
        self.workers = Workers(run_id, settings, time.time() + allowed, closing)

    def restart_clock(self) -> None:
        self._deadline = time.time() + self.settings.limits.time.total_seconds()

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.time()

    @property
    def seconds_spent(self) -> float:
        return self.settings.limits.time.total_seconds() - self.seconds_left

    @cached_property
    def kept(self) -> KeptReplies | None:
        """Only a watch with a language model has any."""
        return KeptReplies(self.store, self.watch) if self.watch and self.settings.llm.model else None

    @cached_property
    def searcher(self) -> "Searcher":
        from citewatch.flows.steps.library import LibrarySearch
        from citewatch.tasks.search.searcher import Searcher

        settings = self.settings
        search = settings.search.model_copy(
            update={"timeout": min(settings.search.timeout, settings.limits.time)}
        )
        library = LibrarySearch(self.store, settings, self.progress.note)
        return self.closing.enter_context(
            Searcher(settings.model_copy(update={"search": search}), self.run_id, library)
        )


def logged_progress() -> Tracker:
    """Its notes go to the flow run's log as well as to the terminal."""
    log = get_run_logger()
    return Tracker(lambda level, note: log.log(level, plain(note)))


@contextmanager
def open_run(
    settings: Settings,
    *,
    run_id: str | None = None,
    started_at: datetime | None = None,
    watch: str | None = None,
    questions: int = 1,
) -> Iterator[RunContext]:
    """With no `run_id`, it is a new run."""
    if run_id is None and is_retried():
        # Whoever retries wants a fresh look. Searches cost money, so their cache holds.
        cache = settings.cache.model_copy(update={"max_age": timedelta(0)})
        settings = settings.model_copy(update={"cache": cache})
        get_run_logger().info("Its pages are checked again, however lately they were stored.")
    with ExitStack() as closing:
        dashboard = closing.enter_context(Dashboard(watch))
        run = RunContext(
            run_id or next_run_id(), started_at or now(), settings, dashboard, closing, questions, watch
        )
        with stoppable():
            yield run
        run.progress.set(step="done")
