"""Keeping what is worked out from a document."""

import weakref
from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from citewatch.models.document import Document

T = TypeVar("T")


def per_document(work: Callable[[Document], T]) -> Callable[[Document], T]:
    """`work` gives the same result for as long as the document lives, which it does not prolong."""
    known: dict[int, T] = {}

    @wraps(work)
    def kept(document: Document) -> T:
        if id(document) not in known:
            known[id(document)] = work(weakref.proxy(document))
            weakref.finalize(document, known.pop, id(document), None)
        return known[id(document)]

    return kept
