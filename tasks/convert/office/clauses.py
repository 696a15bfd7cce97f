"""A contract's clauses are saved as one long list, but each is a paragraph of its own."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from citewatch import lang
from citewatch.models.parts import Block

_DOTTED = re.compile(r"(\d+(?:\.\d+)+)\.?\s+(\S)")
_NAMED = lang.pattern("<papers.clause>", re.IGNORECASE)
_TOP = re.compile(r"\d+\.?\s")
_LONGEST_TITLE = 80


def with_clauses(blocks: Iterable[Block]) -> Iterator[Block]:
    """Yields the blocks with each clause under its title. Only a clause's own items stay a list."""
    for key, run in groupby(blocks, lambda block: block.part_of):
        if key and key.kind == "list":
            items = list(run)
            yield from _clauses(items) if _has_clauses(items) else items
        else:
            yield from run


def _has_clauses(items: list[Block]) -> bool:
    """Amounts such as `2.5 kg` open items too, but do not count up from a first."""
    dotted = (_DOTTED.match(item.text) for item in items)
    numbers = [list(map(int, found[1].split("."))) for found in dotted if found and not found[2].islower()]
    counts_up = len(numbers) > 1 and numbers == sorted(numbers) and numbers[0][-1] == 1
    return counts_up or sum(bool(_NAMED.match(item.text)) for item in items) > 1


def _clauses(items: list[Block]) -> Iterator[Block]:
    title: tuple[str, ...] = ()
    top = _NAMED if any(_NAMED.match(item.text) for item in items) else _TOP
    for item, following in zip(items, [*items[1:], None], strict=True):
        is_top = bool(top.match(item.text))
        is_title = False
        if is_top:
            is_name = len(item.text) <= _LONGEST_TITLE and item.text.rstrip()[-1].isalpha()
            is_title = is_name and following is not None and bool(_DOTTED.match(following.text))
            title = (item.text,) if is_title else ()
        yield item._replace(
            labels=(*item.labels, *title),
            is_label=is_title,
            part_of=None if is_top or _DOTTED.match(item.text) else item.part_of,
        )
