"""A whole page, section or table."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from citewatch.models.document import Source
from citewatch.models.evidence import Passage
from citewatch.tasks.look.find import find
from citewatch.tasks.look.outline import section_named, sections_of

MOST_CHARACTERS = 10_000
_PAGES = re.compile(r"(?:pages?|pp?\.?)? ?(\d{1,5})(?: ?(?:[-–,]|to|and) ?(\d{1,5}))?", re.IGNORECASE)
_NEIGHBOURS = 2


class Stretch(NamedTuple):
    source: Source
    start: int
    end: int


class Reading(NamedTuple):
    passages: list[Passage]
    is_cut: bool


def stretch_named(name: str, sources: Sequence[Source]) -> Stretch | None:
    """`page 60`, `60-61`, a section's or table's title, or else what stands round the best match of the words."""
    if pages := _PAGES.fullmatch(name.strip()):
        wanted = range(int(pages[1]), int(pages[2] or pages[1]) + 1)
        for source in sources:
            if spans := [span for span in source.document.spans if span.page and span.page in wanted]:
                return Stretch(source, spans[0].start, spans[-1].end)
        return None
    owners = {section: source for source in reversed(sources) for section in sections_of(source.document)}
    if section := section_named(name, list(reversed(owners))):
        return Stretch(owners[section], section.start, section.end)
    by_id = {source.retrieval.retrieval_id: source for source in sources}
    best = next(iter(find(name, sources)), None)
    return stretch_around(by_id[best.retrieval_id], best.start, best.end) if best else None


def stretch_around(source: Source, start: int, end: int) -> Stretch:
    """All of the table that these offsets touch, or else the passages before and after them too."""
    document = source.document
    for group in document.groups:
        if group.kind == "table" and group.start < end and start < group.end:
            is_whole = group.end - group.start <= MOST_CHARACTERS
            return Stretch(source, min(start, group.start) if is_whole else start, max(end, group.end))
    index = document.span_index(start)
    spans = document.spans[max(0, index - 1) : index + _NEIGHBOURS + 2]
    return Stretch(source, spans[0].start, spans[-1].end)


def read(stretch: Stretch, most: int = MOST_CHARACTERS) -> Reading:
    """Its passages in order, up to `most` characters."""
    source, start, end = stretch
    spans = [span for span in source.document.spans if span.start < end and start < span.end]
    kept = spans[:1] + [span for span in spans[1:] if span.end - spans[0].start <= most]
    return Reading([Passage.of(source, span, 0.0) for span in kept], len(kept) < len(spans))
