"""The parts of a page that are about a subject: its entry or row, its own page, or the sentences that name it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple
from urllib.parse import unquote
from weakref import WeakValueDictionary

from citewatch.judge.owner import is_report_of, with_a_say
from citewatch.models.document import Document, Source
from citewatch.models.parts import Span
from citewatch.text.facts import read_names
from citewatch.text.identifiers import identifiers
from citewatch.text.sentences import sentence_spans
from citewatch.text.statements import cells_in
from citewatch.text.subject import Subject
from citewatch.text.subject_names import SubjectName, matchable

_NUMBERING = re.compile(r"^(?:\d+\.)+\d*\s+")
# An entry's term is followed by its type, arguments or default, which may name other terms.
_AFTER_THE_TERM = re.compile(r"(?<=\S)(?: ?\(.*| \[.*|\[?=.*)")
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d](?:[.-]?\w)*")
PAGE_TOP = 300
"""A page names its subject within this many characters."""


class PageIndex:
    """What is worked out once for a page, however many cells read it."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.sections: dict[tuple[object, ...], Sections | None] = {}

    @cached_property
    def words(self) -> str:
        return matchable(f"{self.document.title or ''}\n{self.document.text}")

    @cached_property
    def terms(self) -> dict[str, str]:
        """Each label of the page, and the words of it that name something."""
        labels = (label for span in self.document.spans for label in span.labels)
        return {label: _AFTER_THE_TERM.sub("", _NUMBERING.sub("", label)) for label in dict.fromkeys(labels)}

    @cached_property
    def outline(self) -> dict[tuple[str, ...], dict[str, frozenset[str]]]:
        """By the labels that they stand under, those that stand side by side, each with its naming words."""
        document, outline = self.document, dict[tuple[str, ...], dict[str, frozenset[str]]]()
        starts = [span.start for span in document.spans] + [group.start for group in document.groups]
        for labels in dict.fromkeys(tuple(document.context_at(start)) for start in starts):
            for depth, label in enumerate(labels):
                outline.setdefault(labels[:depth], {})[label] = words_of(self.terms.get(label, label))
        return outline

    @cached_property
    def _passages(self) -> list[str]:
        text = self.document.text
        return [matchable(text[span.start : span.end]) for span in self.document.spans]

    @cached_property
    def _terms(self) -> list[tuple[str, str]]:
        return [(label, matchable(term)) for label, term in self.terms.items()]

    def may_have(self, name: SubjectName) -> bool:
        """A quick test, which most pages fail."""
        return all(piece in self.words for piece in name.pieces)

    def spans_with(self, piece: str) -> list[Span]:
        return [span for span, text in zip(self.document.spans, self._passages, strict=True) if piece in text]

    def labels_with(self, piece: str) -> list[str]:
        return [label for label, term in self._terms if piece in term]


def words_of(text: str) -> frozenset[str]:
    """As they are spelt, with a figure apart from its unit."""
    return frozenset(_WORD.findall(text))


_indexes: WeakValueDictionary[int, PageIndex] = WeakValueDictionary()


def page_index(document: Document) -> PageIndex:
    """The same one for as long as anything holds on to it."""
    return _indexes.get(id(document)) or _indexes.setdefault(id(document), PageIndex(document))


class Sections(NamedTuple):
    how: Literal["entry", "page", "mention"]
    """It has a heading, term or row of its own; or the page is its own; or sentences name it."""
    spans: list[Span]
    is_exact: bool = True
    """False for an entry that spells the name with other capitals."""

    def touch(self, start: int, end: int) -> bool:
        return any(span.start < end and start < span.end for span in self.spans)


def sections_by_page(subject: Subject, sources: Iterable[Source]) -> dict[str, Sections]:
    """By retrieval id, for the pages that have any."""
    sources = with_a_say((name.text for name in subject.names), sources)
    each_page = ((source.retrieval.retrieval_id, sections_about(subject, source)) for source in sources)
    found = {page: sections for page, sections in each_page if sections}
    if not (found and subject.names[0].is_term):
        return found
    # A term that a manual defines is mentioned all over it, mostly in saying something of other terms.
    standing = {page: (sections.how != "mention", sections.is_exact) for page, sections in found.items()}
    return {page: sections for page, sections in found.items() if standing[page] == max(standing.values())}


def sections_about(subject: Subject, source: Source) -> Sections | None:
    """None if nothing is about it."""
    page, retrieval = page_index(source.document), source.retrieval
    key = subject.names, retrieval.url, retrieval.requested_url in subject.own_urls
    if key not in page.sections:
        page.sections[key] = _sections_of_all(page, subject.names, source, is_own=key[-1])
    return page.sections[key]


def _sections_of_all(
    page: PageIndex, names: Sequence[SubjectName], source: Source, *, is_own: bool
) -> Sections | None:
    """The most telling name has its sections, which the others narrow."""
    found = {name: _sections_of(name, page, source, is_own=is_own) for name in names}
    entries = [name for name, sections in found.items() if sections and sections.how == "entry"]
    leader = next((name for name in entries if name.is_code), names[0] if names else None)
    lead = found.pop(leader) if leader else None
    if not (leader and lead):
        return None
    spans = lead.spans
    for name, other in found.items():
        within = [span for span in spans if other and other.how != "mention" and other.touch(*span[:2])]
        if within or (other and other.how == "entry" and leader not in entries):
            spans = within
        elif other or (entries and (is_own or page.may_have(name))):
            # Beside an entry for `work_mem`, it is enough that the page has `PostgreSQL`, and no rival is nearer.
            spans = [span for span in spans if not _stands_under_a_rival(name, page, span)]
        else:
            return None
    return lead._replace(how="entry" if entries else lead.how, spans=spans) if spans else None


def _stands_under_a_rival(name: SubjectName, page: PageIndex, span: Span) -> bool:
    """The nearest text that names either decides."""
    document = page.document
    row = document.text[span.start : span.end] if row_key(document, span) else ""
    for text in (row, *reversed(span.labels), document.title or ""):
        if name.is_in(text) or name.has_another_row_in(text):
            return not name.is_in(text)
    return False


def _sections_of(name: SubjectName, page: PageIndex, source: Source, *, is_own: bool) -> Sections | None:
    if is_report_of(name.text, source):
        return Sections("page", page.document.spans)
    url = source.retrieval.url
    is_addressed = (is_own and _is_in_address(name, url)) or _names_the_file(name, url)
    if not (is_addressed or page.may_have(name)):
        return None
    document, piece = page.document, max(name.pieces[-2:], key=len)
    title = document.title or ""
    labels = _own_labels(name, page, piece)
    lines = [line for span in page.spans_with(piece) for line in _lines(document, span)]
    rows = [line for line in lines if _is_its_row(name, document, line)]
    is_titled = name.is_in(title) and not name.has_rival_in(title)
    # A page's own top heading stands over all of it, and is no entry.
    is_top = all(
        each.labels and each.labels[0] in labels for each in document.spans[:: len(document.spans) // 3 + 1]
    )
    if is_titled and (is_top or not name.is_code or not labels):
        return Sections("page", list(_without_rivals(name, page, document.spans)))
    if labels or rows:
        spans = sorted({*_under(name, page, labels), *rows}, key=lambda span: span.start)
        keys = [*labels, *(row_key(document, row) for row in rows)]
        return Sections("entry", spans, any(map(name.is_spelt_in, keys))) if spans else None
    is_introduced = is_own and not name.is_code and name.is_in(document.text[:PAGE_TOP])
    if (is_addressed or is_introduced) and not name.has_rival_in(title):
        return Sections("page", list(_without_rivals(name, page, document.spans)))
    spans = [each for line in lines for each in _mentions(name, page, line)]
    return Sections("mention", spans) if spans else None


def _is_in_address(name: SubjectName, url: str) -> bool:
    words = re.sub(r"[/.?=&]+", " ", unquote(url))
    return name.is_in(words) or name.is_in(words.replace("-", " "))


def _names_the_file(name: SubjectName, url: str) -> bool:
    """In a folder that all rows share, `globex.md` is about Globex."""
    words = re.sub(r"[._-]+", " ", unquote(url).rpartition("/")[2].rpartition(".")[0])
    return url.startswith("file:") and not name.is_term and name.is_in(words) and not name.has_rival_in(words)


def _own_labels(name: SubjectName, page: PageIndex, piece: str) -> set[str]:
    """Those that name it most exactly: `ssl (boolean)` goes before `SSL`, and that before `Using SSL`."""
    fits = {
        label: (name.opens(term) and name.is_spelt_in(term), name.is_all_of(term))
        for label in page.labels_with(piece)
        if name.is_in(term := page.terms[label]) and not _is_sentence(term) and _is_alone_in(name, term)
    }
    best = max(fits.values(), default=None)
    return {label for label, fit in fits.items() if fit == best or not name.is_term}


def _is_sentence(term: str) -> bool:
    """A list's opening line is a label too."""
    return len(term.split()) > 8 and "," not in term


def _is_alone_in(name: SubjectName, term: str) -> bool:
    """One entry may define several terms. A section on two products is about neither alone."""
    return name.is_code or not name.has_rival_in(term)


def _under(name: SubjectName, page: PageIndex, labels: set[str]) -> Iterator[Span]:
    document, seen = page.document, set()
    for index, span in enumerate(document.spans if labels else ()):
        own = span.labels
        if labels.isdisjoint(own):
            continue
        depth = max(at for at, label in enumerate(own) if label in labels)
        label, term = own[depth], page.terms[own[depth]]
        if any(opens_another_entry(name, page.terms[each]) for each in own[depth + 1 :]):
            continue
        # A label may hold the fact itself, as `size_limit (default: 50000)` does.
        start = document.text.rfind(label, document.spans[index - 1].end if index else 0, span.start)
        if label not in seen and start >= 0 and label.partition(term)[2]:
            yield Span(start, start + len(label), span.page, (*own[:depth], term))
        seen.add(label)
        yield from [span] if name.is_term else _without_rivals(name, page, [span], depth + 1)


def opens_another_entry(name: SubjectName, term: str) -> bool:
    """Whether a label opens the entry of something else."""
    if name.is_in(term):
        return False
    first = term.partition(" ")[0].strip("<>,")
    is_term = first in identifiers(first) and (name.is_code or "_" in first or first.startswith("--"))
    return is_term or (not _is_sentence(term) and name.has_rival_in(term))


def _without_rivals(
    name: SubjectName, page: PageIndex, spans: Sequence[Span], depth: int = 0
) -> Iterator[Span]:
    """Without the sections and sentences that are about something else of its kind."""
    text = page.document.text
    for span in spans:
        if any(opens_another_entry(name, page.terms[label]) for label in span.labels[depth:]):
            continue
        if not name.has_rival_in(text[span.start : span.end]):
            yield span
            continue
        for line in _lines(page.document, span):
            is_its_own = True
            for start, end in _statements(page.document, line):
                # What follows a sentence about a rival goes on about that rival.
                is_its_own = name.is_in(text[start:end]) or (
                    is_its_own and not name.has_rival_in(text[start:end])
                )
                if is_its_own:
                    yield line._replace(start=start, end=end)


def _is_its_row(name: SubjectName, document: Document, line: Span) -> bool:
    key = row_key(document, line)
    return bool(key) and any(name.is_all_of(each) for each in _AFTER_THE_TERM.sub("", key).split(", "))


def row_key(document: Document, line: Span) -> str:
    """The first cell of a table's row that is no mere number. Empty for any other line."""
    cells = cells_in(document, line.start, line.end)
    values = (cell.value for cell in cells if len(cells) > 1)
    return next((value for value in values if any(map(str.isalpha, value))), "")


def _mentions(name: SubjectName, page: PageIndex, line: Span) -> Iterator[Span]:
    """Each sentence that names it, with those after it that name nothing else."""
    document = page.document
    if not name.is_in(document.text[line.start : line.end]):
        return
    key = row_key(document, line)
    if key and not name.is_in(key):
        # Another's row may mention it. Only a column that it heads is about it.
        if any(name.is_in(cell.label) for cell in cells_in(document, line.start, line.end)):
            yield line
        return
    is_under_another = any(opens_another_entry(name, page.terms[label]) for label in line.labels)
    if is_under_another and name.is_term:
        return
    title = document.title or ""
    is_about_it, is_anothers_page = False, name.has_rival_in(title) and not name.is_in(title)
    for start, end in _statements(document, line):
        sentence = document.text[start:end]
        goes_on = is_about_it and not name.is_code and not _names_something(name, sentence)
        # `Unlike Hooli, Initech charges…`, on Initech's page.
        is_a_contrast = is_anothers_page and name.has_rival_in(sentence)
        if is_about_it := (name.is_in(sentence) or goes_on) and not is_a_contrast:
            yield line._replace(start=start, end=end)


def _names_something(name: SubjectName, sentence: str) -> bool:
    return name.has_rival_in(sentence) or any(each.sure and each.start < 12 for each in read_names(sentence))


def _statements(document: Document, line: Span) -> list[tuple[int, int]]:
    """A row is one, and other lines have their sentences."""
    if row_key(document, line):
        return [(line.start, line.end)]
    return sentence_spans(document.text, line.start, line.end)


def _lines(document: Document, span: Span) -> Iterator[Span]:
    return (span._replace(start=start, end=end) for start, end in document.lines(span.start, span.end))
