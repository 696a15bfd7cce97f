"""Convert in worker processes, because only a process can be stopped in the middle of a parse."""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from math import inf
from threading import Condition, Event, Thread
from typing import IO, Self, TypeVar, cast

from citewatch.causes import Cause
from citewatch.models.document import Conversion
from citewatch.models.parts import Body
from citewatch.models.units import format_duration
from citewatch.settings.convert import ConvertSettings
from citewatch.tasks.convert.content import Refusal
from citewatch.tasks.convert.converter import convert
from citewatch.tasks.convert.limits import MOST_SLOWDOWN, OCR_PAGE_TIME
from citewatch.tasks.convert.reading import Converted, read

T = TypeVar("T")

_MOST_DEFAULT_WORKERS = 4
# A process takes as long to start as to convert twenty pages. So the others start only after this many
# bodies, or when one has waited this long for the first.
FEW_BODIES = 12
_PATIENCE_SECONDS = 1.0
_WATCH_SECONDS = 0.25
_BROKEN_PIPE = (OSError, EOFError, ValueError, pickle.UnpicklingError)


def in_worker(job: Callable[[], T], settings: ConvertSettings) -> T:
    """Returns what `job` does in a converter of its own, under the usual limits. Raises `Refusal`."""
    try:
        worker = _Worker("--one-job")
    except OSError as error:
        raise Refusal("no_converter", error=str(error)) from None
    try:
        result = worker.run(job, settings.timeout)
    finally:
        worker.kill()
        worker.release()
    if isinstance(result, Cause):
        raise Refusal(result.code, **result.args)
    return result


class ConverterPool:
    """Safe to share between threads."""

    def __init__(self, workers: int | None = None, deadline: float = inf) -> None:
        """OCR begins no page after `deadline`, which is on the wall clock."""
        self._deadline = deadline
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        self._size = workers or min(cores, _MOST_DEFAULT_WORKERS)
        self._workers: list[_Worker] = []
        self._idle: list[_Worker] = []
        self._bodies = 0
        self._closed = False
        self._changed = Condition()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self, bodies: int) -> None:
        """Have the workers for so many bodies load their libraries while the caller does something else."""
        with self._changed, suppress(OSError):  # `convert` tries again, and reports it.
            while not self._closed and len(self._workers) < (self._size if bodies > FEW_BODIES else 1):
                self._add_worker()

    def convert(self, body: Body, settings: ConvertSettings) -> Conversion:
        return convert(body, settings, partial(self._read, settings.timeout))

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for worker in self._workers:
                worker.kill()
            for worker in self._idle:
                worker.release()
            self._idle.clear()
            self._changed.notify_all()

    def _read(
        self, timeout: timedelta, body: Body, media_type: str, passage_size: int, ocr_pages: int
    ) -> Converted | Cause:
        try:
            worker = self._take()
        except OSError as error:
            return Cause.of("no_converter", error=str(error))
        try:
            return worker.run(
                partial(read, body, media_type, passage_size, ocr_pages, self._deadline), timeout
            )
        finally:
            self._give_back(worker)

    def _add_worker(self) -> None:
        self._workers.append(_Worker())
        self._idle.append(self._workers[-1])

    def _take(self) -> "_Worker":
        patient_until = time.monotonic() + _PATIENCE_SECONDS
        with self._changed:
            self._bodies += 1
            while not self._closed:
                patience = patient_until - time.monotonic()
                if self._idle:
                    worker = self._idle.pop()
                    if worker.is_alive():
                        return worker
                    self._give_back(worker)
                elif len(self._workers) == self._size:
                    self._changed.wait()
                elif self._workers and self._bodies <= FEW_BODIES and patience > 0:
                    self._changed.wait(patience)
                else:
                    self._add_worker()
        raise OSError("the run is stopping")

    def _give_back(self, worker: "_Worker") -> None:
        with self._changed:
            if worker.is_alive():
                self._idle.append(worker)
            else:
                self._workers.remove(worker)
                worker.release()
            self._changed.notify()


class _Worker:
    def __init__(self, *flags: str) -> None:
        # -P and the working directory keep the user's own files, such as a csv.py, from being imported.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "citewatch.tasks.convert.worker", *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=sys.prefix,
            start_new_session=True,
        )
        self._jobs = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        self._is_warm = False

    def run(self, job: Callable[[], T], timeout: timedelta) -> T | Cause:
        done, late = Event(), Event()
        is_spent = True
        try:
            if not self._is_warm:
                self._is_warm = pickle.load(self._replies) == "ready"
            self._start_watch(timeout, done, late)
            pickle.dump((job, timeout.total_seconds()), self._jobs)
            self._jobs.flush()
            while (reply := pickle.load(self._replies)) == "renewed":
                done.set()
                self._start_watch(timeout * OCR_PAGE_TIME, done := Event(), late)
            result, is_spent = reply
            return cast(T | Cause, result)
        except _BROKEN_PIPE:
            if late.is_set():
                return Cause.of("convert_timeout", limit=format_duration(timeout))
            return Cause.of("converter_stopped")
        finally:
            done.set()
            if is_spent or late.is_set():
                self.kill()

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def release(self) -> None:
        self._replies.close()
        with suppress(OSError):  # Part of a job may be left unsent.
            self._jobs.close()

    def _start_watch(self, timeout: timedelta, done: Event, late: Event) -> None:
        Thread(target=self._watch, args=(timeout.total_seconds(), done, late), daemon=True).start()

    def _watch(self, seconds: float, done: Event, late: Event) -> None:
        """Kills a worker that has worked for so long, or done nothing for so long. A busy machine is neither."""
        started = time.monotonic()
        if done.wait(min(seconds, _WATCH_SECONDS)):  # Most jobs are over by then, and need no psutil.
            return
        import psutil

        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(self._process.pid)
            first = used = sum(process.cpu_times()[:2])
            last_worked = time.monotonic()
            while not done.wait(_WATCH_SECONDS):
                before, used, now = used, sum(process.cpu_times()[:2]), time.monotonic()
                if used > before:
                    last_worked = now
                if max(used - first, now - last_worked, (now - started) / MOST_SLOWDOWN) >= seconds:
                    late.set()
                    self.kill()
                    return
