"""Whether the run in progress keeps its text from the Prefect server. `flows/runtime/privacy.py` decides."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event

WITHHELD = "This run read the user's own files or text, so its details stay on the machine that ran it."

# An event, so that a subflow or a task's thread, which have copies of the context, set it for the whole run.
_withheld: ContextVar[Event | None] = ContextVar("withheld", default=None)


@contextmanager
def withholding_scope() -> Iterator[None]:
    """Around a flow. A subflow shares its parent's."""
    token = _withheld.set(_withheld.get() or Event())
    try:
        yield
    finally:
        _withheld.reset(token)


def withhold() -> None:
    """From now to the end of the run."""
    withheld = _withheld.get()
    if withheld is None:
        raise RuntimeError("This step must be called inside a flow.")
    withheld.set()


def is_withheld() -> bool:
    withheld = _withheld.get()
    return bool(withheld and withheld.is_set())
