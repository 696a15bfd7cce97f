"""A converter process: jobs come pickled on stdin, and their replies go out on stdout."""

import gc
import os
import pickle
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from threading import Thread
from typing import IO

from citewatch.models.parts import Body
from citewatch.tasks.convert.limits import (
    MOST_SLOWDOWN,
    OCR_PAGE_TIME,
    OCR_WORKER_MEMORY,
    WORKER_KEPT_MEMORY,
    WORKER_MEMORY,
)
from citewatch.tasks.convert.ocr.allowance import before_page
from citewatch.tasks.convert.reading import attempt, read
from citewatch.tasks.convert.route import HTML

if sys.platform != "win32":
    import resource

Job = tuple[Callable[[], object], float]
"""What to call, and the seconds of processor time allowed."""

_GRACE_SECONDS = 2
# A page makes thousands of objects and hardly a cycle, so the usual 700 has the collector run in vain.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must not get among the replies.
    jobs: SimpleQueue[Job] = SimpleQueue()
    Thread(target=_receive, args=(jobs,), daemon=True).start()
    if "--one-job" not in sys.argv:
        read(Body(data=b"<p>An article loads what most jobs need.</p>" * 20, url=""), HTML, 600)
    gc.freeze()
    reply: object = "ready"
    while True:
        _send(reply, replies)
        job, seconds = jobs.get()
        before_page[:] = [partial(_renew, seconds * OCR_PAGE_TIME, replies)]
        _limit_memory(WORKER_MEMORY)
        _stop_after(seconds + _GRACE_SECONDS)
        reply = (attempt(job), _has_grown())
        _stop_after(0)


def _send(reply: object, replies: IO[bytes]) -> None:
    pickle.dump(reply, replies)
    replies.flush()


def _renew(seconds: float, replies: IO[bytes]) -> None:
    """Gives a page that OCR reads time of its own, here and in the parent, and room for the models."""
    _limit_memory(OCR_WORKER_MEMORY)
    _stop_after(seconds + _GRACE_SECONDS)
    _send("renewed", replies)


def _receive(jobs: SimpleQueue[Job]) -> None:
    """The pipe closes however the parent dies. This thread sees that even in the middle of a job."""
    try:
        while True:
            jobs.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _stop_after(seconds: float) -> None:
    """The kernel ends an orphan that is stuck in C code, where no other thread can run."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, min(seconds, 10**8))
        signal.alarm(min(round(MOST_SLOWDOWN * seconds), 10**8))


def _limit_memory(most: int) -> None:
    if sys.platform != "win32":
        with suppress(ValueError):  # A lower limit is already in force.
            resource.setrlimit(resource.RLIMIT_DATA, (most, resource.getrlimit(resource.RLIMIT_DATA)[1]))


def _has_grown() -> bool:
    import psutil

    return bool(psutil.Process().memory_info().rss > WORKER_KEPT_MEMORY)


if __name__ == "__main__":
    main()
