"""How many pages of the file in hand OCR may still read. All that a message holds shares one allowance."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.util import find_spec

_pages_left: ContextVar[int] = ContextVar("pages_left", default=0)

before_page: list[Callable[[], None]] = []
"""A worker puts here what renews its limits, since a page takes as long as most whole files."""


@cache
def has_ocr() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


@contextmanager
def ocr_allowance(pages: int) -> Iterator[None]:
    token = _pages_left.set(pages)
    try:
        yield
    finally:
        _pages_left.reset(token)


def take_page() -> bool:
    """Whether one more may be read."""
    if not (_pages_left.get() and has_ocr()):
        return False
    _pages_left.set(_pages_left.get() - 1)
    for renew in before_page:
        renew()
    return True
