"""Find the rows that each section of a table covers. A section is a row with a name and no figures.

One with no total and no indentation runs on to the next.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from citewatch import lang
from citewatch.tasks.convert.grid.tiers import is_time
from citewatch.values.periods import without_period

_TOTAL = lang.pattern("<tables.total>", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d]+")
_BRACKETED = re.compile(r"\([^()]*\)")
_DEEPEST = 2
_LEAST_INDENT = 2


class Entry(NamedTuple):
    name: str
    indent: float = 0
    is_section: bool = False
    is_set_off: bool = False
    """It is bold, or stands across the table."""


def without_empty_records(entries: Sequence[Entry], names_records: bool) -> list[Entry]:
    """A country with no figures heads no others. `names_records` says that a header stands over the names."""
    names = [entry.name for entry in entries if not entry.is_section]
    totals = sum(not name or _TOTAL.search(name) is not None for name in names)
    is_statement = totals > names_records or (not names_records and len(set(names)) < len(names))
    has_sections = is_statement or any(entry.is_section for entry in entries[:1])

    def heads(entry: Entry, following: Entry) -> bool:
        is_marked = entry.is_set_off or entry.name.endswith((":", "：")) or _is_deeper(following, entry)
        return entry.is_section and (has_sections or is_marked)

    judged = [entry._replace(is_section=heads(entry, following)) for entry, following in pairwise(entries)]
    return [*judged, *(entry._replace(is_section=False) for entry in entries[-1:])]


def is_first_section(corner: str, entries: Sequence[Entry]) -> bool:
    """`Assets` above the names heads only some of them, if a new section follows `Total assets`."""
    return bool(_words(corner)) and any(
        _is_total_of(entry, Entry(corner)) and following.is_section for entry, following in pairwise(entries)
    )


def sections_of(entries: Sequence[Entry]) -> list[tuple[str, ...]]:
    """For each row, the sections that it stands under, outermost first. A section's own row is under it."""
    found: list[tuple[str, ...]] = [()] * len(entries)
    path: list[int] = []
    ends: dict[int, int] = {}
    for index, entry in enumerate(entries):
        path = [start for start in path if index < ends[start]]
        if entry.is_section:
            path = [*(start for start in path if _holds(entries, start, index)), index][-2 * _DEEPEST :]
            ends[index] = _end(entries, index)
        elif _TOTAL.search(entry.name):
            # An outer section's total is under none of the inner ones, and ends them all.
            named = [at for at, start in enumerate(path) if _is_total_of(entry, entries[start])]
            if named and _words(entry.name):
                ends |= dict.fromkeys(path[named[-1] :], index + 1)
                path = path[: named[-1] + 1]
        found[index] = tuple(entries[start].name.rstrip(":： ") for start in path[-_DEEPEST:])
    for index in reversed(range(len(entries) - 1)):
        if entries[index].is_section and entries[index + 1].is_section:
            found[index] = found[index + 1]
    return found


def _holds(entries: Sequence[Entry], outer: int, inner: int) -> bool:
    """Whether one section goes on through the start of another."""
    if inner == outer + 1 or _is_deeper(entries[inner], entries[outer]):
        return True
    if _is_a_period(entries[outer].name):
        return not _is_a_period(entries[inner].name)
    # `Assets` straight above `Current assets` also holds `Other assets`, but not the next such pair.
    opens_a_pair = inner + 1 < len(entries) and entries[inner + 1].is_section
    return entries[outer + 1].is_section and not opens_a_pair


def _end(entries: Sequence[Entry], start: int) -> int:
    """The first row after the section, as far as its own rows tell. A later section may end it sooner."""
    section = entries[start]
    if _is_a_period(section.name) or start + 1 == len(entries):
        return len(entries)
    first = entries[start + 1]
    is_indented = _is_deeper(first, section)
    closing = None
    for index in range(start + 1, len(entries)):
        entry = entries[index]
        if entry.is_section and not (is_indented and _is_deeper(entry, section)):
            return closing or (len(entries) if first.is_section else index)
        if entry.is_section:
            closing = None
        elif _is_total_of(entry, section) and _words(entry.name):
            return index + 1
        elif not entry.name or _TOTAL.search(entry.name):
            has_returned = is_indented and not _is_deeper(entry, section)
            if has_returned and entry.name:
                return closing or index + (not _words(entry.name))
            goes_on = is_indented and index + 1 < len(entries) and entries[index + 1].indent == first.indent
            closing = closing or (None if goes_on else index + 1)
        elif not _is_deeper(entry, section) if is_indented else _is_deeper(first, entry):
            return closing or index
    return closing or len(entries)


def _is_deeper(entry: Entry, other: Entry) -> bool:
    return entry.indent >= other.indent + _LEAST_INDENT


def _is_a_period(name: str) -> bool:
    return is_time(name) and not _WORD.search(without_period(name))


def _is_total_of(entry: Entry, section: Entry) -> bool:
    return _TOTAL.search(entry.name) is not None and _words(entry.name) == _words(section.name)


def _words(name: str) -> list[str]:
    return [word.rstrip("s") for word in _WORD.findall(_BRACKETED.sub("", _TOTAL.sub("", name)).lower())]
