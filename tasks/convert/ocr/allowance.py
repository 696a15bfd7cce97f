"""How many pages of the file in hand OCR may still read. All that a message holds shares one allowance."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.util import find_spec
from math import inf

_pages_left: ContextVar[int] = ContextVar("pages_left", default=0)
_deadline: ContextVar[float] = ContextVar("deadline", default=inf)

before_page: list[Callable[[], None]] = []
"""A worker puts here what renews its limits, since a page takes as long as most whole files."""


@cache
def has_ocr() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


@contextmanager
def ocr_allowance(pages: int, deadline: float = inf) -> Iterator[None]:
    """No page is begun after `deadline`, which is on the wall clock."""
    token, deadline_token = _pages_left.set(pages), _deadline.set(deadline)
    try:
        yield
    finally:
        _pages_left.reset(token)
        _deadline.reset(deadline_token)


def is_overdue() -> bool:
    """Whether only the time keeps the next page from being read."""
    return bool(_pages_left.get()) and has_ocr() and time.time() >= _deadline.get()


def take_page() -> bool:
    """Whether one more may be read."""
    if not (_pages_left.get() and has_ocr()) or is_overdue():
        return False
    _pages_left.set(_pages_left.get() - 1)
    for renew in before_page:
        renew()
    return True
