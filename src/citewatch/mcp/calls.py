"""A tool's work, on a thread. A run may outlast the call that started it, since clients give up after a minute."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from typing import Any, Generic, TypeVar

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

from citewatch.errors import CitewatchError
from citewatch.flows.runtime.progress import listening
from citewatch.flows.runtime.run_id import reserving_run_id
from citewatch.models.progress import Progress
from citewatch.settings.load import load_settings, using
from citewatch.settings.search import LibrarySettings

T = TypeVar("T")
_MOST_AT_ONCE = 8
_MOST_KEPT = 100


class Run(Generic[T]):
    def __init__(self, work: Callable[[], T], threads: ThreadPoolExecutor) -> None:
        self.progress = Progress()
        self._callers: list[Callable[[Progress], None]] = []
        with reserving_run_id() as self.run_id, listening(self._listen), _as_a_tool():
            self.future = asyncio.wrap_future(threads.submit(copy_context().run, work))

    async def result(self, context: Context[None, Any], seconds: float) -> T | None:
        """None if it is not done in time. Meanwhile the caller is told its progress."""
        loop, told = asyncio.get_running_loop(), [-1.0]

        def tell(progress: Progress) -> None:
            # The protocol wants each value above the last.
            if progress.percent >= told[0] + 1:
                told[0] = progress.percent
                asyncio.run_coroutine_threadsafe(
                    context.report_progress(progress.percent, 100, progress.line), loop
                )

        self._callers.append(tell)
        try:
            await asyncio.wait([self.future], timeout=seconds)
        finally:
            self._callers.remove(tell)
        with _tool_errors():
            return self.future.result() if self.future.done() else None

    def _listen(self, progress: Progress) -> None:
        self.progress = progress
        for tell in list(self._callers):
            tell(progress)


class Runs:
    def __init__(self) -> None:
        self.wait_seconds = 0.0
        self.late: dict[str, Run[Any]] = {}
        """Those that outlasted their call, by id."""
        # Their own threads, so that long runs never keep `get_report` waiting for one.
        self._threads = ThreadPoolExecutor(_MOST_AT_ONCE)

    async def start(
        self,
        context: Context[None, Any],
        work: Callable[[], T],
        unfinished: Callable[[str, Progress], T],
        on_run: str | None = None,
    ) -> T:
        """`on_run` is the stored run that the work goes on with. If late, it is collected by that id."""
        run = Run(work, self._threads)
        collected_as = on_run or run.run_id
        self.late.pop(collected_as, None)
        if (result := await run.result(context, self.wait_seconds)) is not None:
            return result
        for run_id in [run_id for run_id, each in self.late.items() if each.future.done()][:-_MOST_KEPT]:
            del self.late[run_id]
        self.late[collected_as] = run
        return unfinished(collected_as, run.progress)

    async def collect(self, context: Context[None, Any], run_id: str) -> Any:
        """The result of a late run, or None if it is still not done."""
        run = self.late[run_id]
        try:
            return await run.result(context, self.wait_seconds)
        finally:
            # The id is that of a stored run, which one failed call must not hide.
            if run.run_id != run_id and run.future.done() and self.late.get(run_id) is run:
                del self.late[run_id]


async def look_up(work: Callable[[], T]) -> T:
    with _as_a_tool():
        return await asyncio.to_thread(work)


@contextmanager
def _as_a_tool() -> Iterator[None]:
    # The library also holds the local files that the user has asked about.
    with _tool_errors(), using(load_settings().model_copy(update={"library": LibrarySettings(files=False)})):
        yield


@contextmanager
def _tool_errors() -> Iterator[None]:
    try:
        yield
    except CitewatchError as error:
        raise ToolError(str(error)) from None
