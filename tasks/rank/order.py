"""Which passages the model reads, and which the ranking lists."""

from collections import Counter
from collections.abc import Sequence

from citewatch.models.document import Source
from citewatch.tasks.rank.bm25 import Hit

LISTED = 30
LISTED_PER_SOURCE = 10
# Each source's best passage is read by the model too, for this many of the best sources.
SOURCES_READ = 20
TOPS_READ = 2
TOP_PASSAGES = 3


def with_unmatched(hits: list[Hit], sources: Sequence[Source], wanted: int) -> list[Hit]:
    """`hits`, then passages without any term of the question, from the top of each page.

    Every source gets a passage, and a question in another language than the pages still has some to rank.
    """
    matched_sources = {hit.source for hit in hits}
    hits = hits + [
        Hit(number, 0, 0.0)
        for number, source in enumerate(sources)
        if number not in matched_sources and source.document.spans
    ]
    if len(hits) >= wanted:
        return hits
    taken = {hit[:2] for hit in hits}
    rest = [
        Hit(number, index, 0.0)
        for index in range(wanted)
        for number, source in enumerate(sources)
        if index < len(source.document.spans) and (number, index) not in taken
    ]
    return hits + rest[: wanted - len(hits)]


def shortlist(hits: list[Hit], size: int) -> list[Hit]:
    """The best passage of each leading source and the top of the very best, then the best of the rest."""
    leaders = best_of_each(hits)[:SOURCES_READ]
    tops = {(hit.source, index) for hit in leaders[:TOPS_READ] for index in range(TOP_PASSAGES)}
    chosen = dict.fromkeys([*leaders, *(hit for hit in hits if hit[:2] in tops)])
    for hit in hits:
        if len(chosen) >= size:
            break
        chosen[hit] = None
    return list(chosen)


def listing(hits: list[Hit]) -> list[Hit]:
    """The best of `hits`, which come best first, with a limit for each source; and every source's best."""
    listed: set[Hit] = set()
    shown: Counter[int] = Counter()
    for hit in hits:
        if not shown[hit.source] or (len(listed) < LISTED and shown[hit.source] < LISTED_PER_SOURCE):
            listed.add(hit)
            shown[hit.source] += 1
    return [hit for hit in hits if hit in listed]


def best_of_each(hits: list[Hit]) -> list[Hit]:
    best: dict[int, Hit] = {}
    for hit in hits:
        best.setdefault(hit.source, hit)
    return list(best.values())
