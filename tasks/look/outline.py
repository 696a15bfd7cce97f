"""A document's sections and tables, with the pages that they are on."""

from collections.abc import Sequence
from typing import NamedTuple

from citewatch.models.document import Document
from citewatch.text.terms import content_terms
from citewatch.values.scale import scale_note

_LONGEST_TITLE = 90
_DEEPEST = 6


class Section(NamedTuple):
    title: str
    depth: int
    """From 0."""
    page: int | None
    start: int
    end: int
    is_table: bool
    """Most of it is one."""

    @property
    def line(self) -> str:
        page = f" (page {self.page})" if self.page else ""
        return f"{self.title[:_LONGEST_TITLE]}{page}"


def sections_of(document: Document) -> list[Section]:
    """In order. Each label makes one, which runs for as long as passages stand under it."""
    found: list[Section] = []
    opened: list[int] = []
    for span in document.spans:
        labels = span.labels[:_DEEPEST]
        kept = 0
        while kept < min(len(opened), len(labels)) and found[opened[kept]].title == labels[kept]:
            kept += 1
        del opened[kept:]
        for depth in range(kept, len(labels)):
            opened.append(len(found))
            found.append(Section(labels[depth], depth, span.page, span.start, span.end, False))
        for index in opened:
            found[index] = found[index]._replace(end=span.end)
    return [
        section._replace(is_table=_is_table(document, section))
        for section in found
        if not ((note := scale_note(section.title)) and not note.rest)
    ]


def outline(document: Document, most: int, about: str = "") -> list[Section]:
    """At most so many, in order: those with the words of `about`, and then the largest."""
    wanted = set(content_terms(about))
    distinct: dict[tuple[str, int | None], Section] = {}
    for section in sections_of(document):
        if not _is_inside_a_table(document, section):
            distinct.setdefault((section.title, section.page), section)

    def claim(section: Section) -> tuple[int, int]:
        return len(wanted.intersection(content_terms(section.title))), section.end - section.start

    return sorted(sorted(distinct.values(), key=claim, reverse=True)[:most], key=lambda each: each.start)


def section_named(name: str, sections: Sequence[Section]) -> Section | None:
    """The one whose title is most like `name`. Of equals, a table goes before prose, and the longer first."""
    wanted = set(content_terms(name))

    def likeness(section: Section) -> float:
        own = set(content_terms(section.title))
        return len(own & wanted) / max(1, len(wanted)) - 0.02 * min(10, len(own - wanted))

    best = max(
        sections, key=lambda each: (likeness(each), each.is_table, each.end - each.start), default=None
    )
    return best if best and likeness(best) > 0.5 else None


def _is_table(document: Document, section: Section) -> bool:
    tables = (group for group in document.groups if group.kind == "table")
    shared = (min(group.end, section.end) - max(group.start, section.start) for group in tables)
    return any(2 * length > section.end - section.start for length in shared)


def _is_inside_a_table(document: Document, section: Section) -> bool:
    group = document.group_at(section.start)
    return bool(group and group.kind == "table" and group.start < section.start and section.end <= group.end)
