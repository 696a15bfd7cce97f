"""Taking the results of tasks as they come, so that an interrupted run loses little."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from threading import Thread
from typing import TypeVar
from uuid import UUID

from prefect.futures import PrefectFuture

from citewatch.orchestration.task import result_of

T = TypeVar("T")

# Each write opens the store, so results that come this close together share one.
GROUP_SECONDS = 1.0


def as_they_finish(
    futures: Sequence[PrefectFuture[T]],
    then: Callable[[T, UUID | None], PrefectFuture[T]] | None = None,
    ready: Sequence[T] = (),
) -> Iterator[list[T]]:
    """With `then`, each result, and each that is `ready`, goes through that task first.

    It is submitted from here, since Prefect would not run a task whose input is a Failed one. It also gets the id
    of the task run that made the result.
    """
    finished: SimpleQueue[tuple[PrefectFuture[T], bool]] = SimpleQueue()

    def wait_for(future: PrefectFuture[T], *, is_last: bool) -> None:
        future.add_done_callback(lambda _: finished.put((future, is_last)))

    for future in futures:
        wait_for(future, is_last=then is None)
    if then:
        for result in ready:
            wait_for(then(result, None), is_last=True)
    left, until = len(futures) + len(ready), 0.0
    group: list[T] = []
    while left:
        try:
            future, is_last = finished.get(timeout=max(0.0, until - time.monotonic()) if group else None)
        except Empty:
            yield group
            group = []
            continue
        if then and not is_last:
            wait_for(then(result_of(future), future.task_run_id), is_last=True)
            continue
        until = until if group else time.monotonic() + GROUP_SECONDS
        group.append(result_of(future))
        left -= 1
    if group:
        yield group


def in_background(work: Callable[[], T]) -> Future[T]:
    """On a daemon thread, so that Ctrl-C need not wait for it."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future
