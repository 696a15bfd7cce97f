"""Whether the run in progress is being stopped. Its tasks then end for that reason, whatever they report."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event

# An event, since each task has a copy of the context from when it began.
_stopped: ContextVar[Event | None] = ContextVar("stopped", default=None)


@contextmanager
def stoppable() -> Iterator[None]:
    """Around a run's work, and inside whatever cuts off its requests as it closes."""
    stopped = Event()
    token = _stopped.set(stopped)
    try:
        yield
    except BaseException:
        stopped.set()
        raise
    finally:
        _stopped.reset(token)


def is_in_a_run() -> bool:
    """False in a user's own flows and tasks."""
    return _stopped.get() is not None


def is_stopped() -> bool:
    stopped = _stopped.get()
    return bool(stopped and stopped.is_set())
