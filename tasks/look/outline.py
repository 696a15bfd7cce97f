"""A document's sections and tables, with the pages that they are on."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from citewatch import lang
from citewatch.models.document import Document
from citewatch.text.terms import content_terms, fold
from citewatch.values.periods import without_period
from citewatch.values.scale import scale_note

_LONGEST_TITLE = 90
_DEEPEST = 6
# Letters that a statement's title may have besides: `Condensed Consolidated`, `(Unaudited)`.
_BESIDE_A_STATEMENT = 24
# `Note 16. Leases`, `16. Leases`.
_NUMBERED = re.compile(r"([A-Za-z]* ?)(\d\d?)[.: ]")
_LEAST_TEXT = 20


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
        for section in _with_their_parts(found)
        if any(map(str.isalpha, section.title))
        and not ((note := scale_note(section.title)) and not note.rest)
    ]


def _with_their_parts(sections: Sequence[Section]) -> list[Section]:
    """A numbered one runs to the next number, though its subheadings be set as large as its own."""
    found, starts = [], dict[tuple[str, int], int]()
    for section in reversed(sections):
        end = section.end
        if numbered := _NUMBERED.match(section.title):
            word, number = numbered[1].lower(), int(numbered[2])
            following = starts.get((word, number + 1), end)
            # Another run of numbers may have started in between.
            if following < starts.get((word, number), following + 1):
                end = max(end, following)
            starts[word, number] = section.start
        found.append(section._replace(end=end))
    return found[::-1]


def outline(document: Document, most: int, about: str = "") -> list[Section]:
    """At most so many, in order: the main statements, the titles with the words of `about`, and the largest."""
    wanted = set(content_terms(without_period(about)))
    distinct: dict[tuple[str, int | None], Section] = {}
    for section in sections_of(document):
        if not _is_inside_a_table(document, section):
            distinct.setdefault((section.title, section.page), section)
    statements = [_statement(kind, list(distinct.values())) for kind in _STATEMENTS]

    def claim(section: Section) -> tuple[bool, bool, int, int]:
        is_a_title = len(section.title) <= _LONGEST_TITLE and not section.title.endswith(":")
        shared = len(wanted.intersection(content_terms(section.title)))
        return section in statements, is_a_title, shared, section.end - section.start

    return sorted(sorted(distinct.values(), key=claim, reverse=True)[:most], key=lambda each: each.start)


def section_named(name: str, sections: Sequence[Section]) -> Section | None:
    """The one whose title is most like `name`. Of equals: the exact title, a numbered note, a table."""
    wanted = set(content_terms(name))
    is_a_title = any(wanted <= set(content_terms(each.title)) for each in sections)
    for kind in _STATEMENTS:
        extra = _beside(kind, name)
        if extra is not None and not (extra > 0 and is_a_title) and (found := _statement(kind, sections)):
            return found

    def likeness(section: Section) -> float:
        own = set(content_terms(section.title))
        return len(own & wanted) / max(1, len(wanted)) - 0.02 * min(10, len(own - wanted))

    def is_exact(section: Section) -> bool:
        titles = (section.title, _NUMBERED.sub("", section.title, count=1))
        return fold(name).strip() in (fold(title).strip() for title in titles)

    def claim(section: Section) -> tuple[bool, bool, float, bool, bool, bool, int]:
        length, is_numbered = section.end - section.start, bool(_NUMBERED.match(section.title))
        has_all, has_text = (
            wanted <= set(content_terms(section.title)),
            length > len(section.title) + _LEAST_TEXT,
        )
        return has_all, has_text, likeness(section), is_exact(section), is_numbered, section.is_table, length

    return max((each for each in sections if likeness(each) > 0.5), key=claim, default=None)


def statements_named(text: str, document: Document) -> list[Section]:
    """The tables of the main statements that `text` mentions, by whichever of their names."""
    letters = _letters(text)
    kinds = [kind for kind, names in _STATEMENTS.items() if any(name in letters for name in names)]
    sections = sections_of(document) if kinds else []
    starts = [found.start for kind in kinds if (found := _statement(kind, sections))]
    # The last statement's title may stand over all the notes, so its table is what starts with it.
    tables = {section.start: section for section in reversed(sections) if section.is_table}
    return [tables[start] for start in starts if start in tables]


def _statement(kind: str, sections: Sequence[Section]) -> Section | None:
    """The income statement, say, by whichever of its names. A note about it has a longer title."""
    titled = [(extra, each) for each in sections if (extra := _beside(kind, each.title)) is not None]
    ranked = sorted(titled, key=lambda it: (not it[1].is_table, it[0], it[1].start - it[1].end))
    return ranked[0][1] if ranked else None


def _beside(kind: str, title: str) -> int | None:
    """How many letters `title` has besides a name of this statement and its period and scale, or None."""
    if not (name := next((each for each in _STATEMENTS[kind] if each in _letters(title)), None)):
        return None
    unscaled = note.rest if (note := scale_note(title)) else title
    extra = len(_letters(_WHOLE.sub("", without_period(unscaled)))) - len(name)
    if _WHOLE.match(title) and _ENDS_A_COMPANY.search(title):
        return min(extra, 1)  # Its owner's name may follow in the same line.
    return extra if extra <= _BESIDE_A_STATEMENT else None


def _letters(title: str) -> str:
    """Without plurals' endings, and without the spaces that a PDF may put inside a word."""
    return "".join(each for each in fold(title) if (each.isalpha() and each != "s") or each == "&")


_STATEMENTS = {kind: list(map(_letters, names)) for kind, names in lang.table("statements").items()}
_WHOLE = lang.pattern("(?i)<whole figures.whole>")
_ENDS_A_COMPANY = lang.pattern("(?i)<whole figures.legal_forms>")


def _is_table(document: Document, section: Section) -> bool:
    tables = (group for group in document.groups if group.kind == "table")
    shared = (min(group.end, section.end) - max(group.start, section.start) for group in tables)
    return any(2 * length > section.end - section.start for length in shared)


def _is_inside_a_table(document: Document, section: Section) -> bool:
    group = document.group_at(section.start)
    return bool(group and group.kind == "table" and group.start < section.start and section.end <= group.end)
