"""The parts of a page that are about a row's subject. A cell is answered from these alone."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple
from urllib.parse import unquote

from citewatch.models.document import Document
from citewatch.models.parts import Span
from citewatch.tasks.answer.rows import cells_of
from citewatch.tasks.table.names import Name, matchable
from citewatch.text.facts import read_names
from citewatch.text.identifiers import identifiers
from citewatch.text.sentences import sentence_spans

_LINE = re.compile(".+")
_NUMBERING = re.compile(r"^(?:\d+\.)+\d*\s+")
# An entry's term is followed by its type, arguments or default, which may name other terms.
_AFTER_THE_TERM = re.compile(r"(?<=\S)(?: ?\(.*| \[.*|\[?=.*)")
_PAGE_TOP = 300


class PageIndex:
    """What is worked out once for a page, however many cells read it."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.words = matchable(f"{document.title or ''}\n{document.text}")

    @cached_property
    def terms(self) -> dict[str, str]:
        """Each label of the page, and the words of it that name something."""
        labels = (label for span in self.document.spans for label in _labels(span))
        return {label: _AFTER_THE_TERM.sub("", _NUMBERING.sub("", label)) for label in dict.fromkeys(labels)}

    @cached_property
    def _passages(self) -> list[str]:
        text = self.document.text
        return [matchable(text[span.start : span.end]) for span in self.document.spans]

    @cached_property
    def _terms(self) -> list[tuple[str, str]]:
        return [(label, matchable(term)) for label, term in self.terms.items()]

    def may_have(self, name: Name) -> bool:
        """A quick test, which most pages fail."""
        return all(piece in self.words for piece in name.pieces)

    def spans_with(self, piece: str) -> list[Span]:
        return [span for span, text in zip(self.document.spans, self._passages, strict=True) if piece in text]

    def labels_with(self, piece: str) -> list[str]:
        return [label for label, term in self._terms if piece in term]


class About(NamedTuple):
    how: Literal["entry", "page", "mention"]
    """It has a heading, term or row of its own; or the page is its own; or sentences name it."""
    spans: list[Span]
    is_exact: bool = True
    """False for an entry that spells the name with other capitals."""


def about(subject: Sequence[Name], page: PageIndex, url: str, *, is_own: bool) -> About | None:
    """None if nothing is. `is_own` says that the row gave this page, and no other row did."""
    first = _about(subject[0], page, url, is_own=is_own)
    if first is None or len(subject) == 1:
        return first
    found = [first, *(_about(name, page, url, is_own=is_own) for name in subject[1:])]
    entries = [each.spans for each in found if each and each.how == "entry"]
    # Beside an entry for `work_mem`, it is enough that the page has `PostgreSQL` anywhere.
    missing = [name for name, each in zip(subject, found, strict=True) if not each]
    if not all(entries and (is_own or page.may_have(name)) for name in missing):
        return None
    mentions = [each.spans for each in found if each and each.how == "mention"]
    pages = [each.spans for each in found if each and each.how == "page"]
    spans, *others = [*(entries or mentions[:1]), *pages]
    if entries and first.how == "mention":
        spans, others = first.spans, [spans, *others]
    for other in others:
        spans = [
            each for each in spans if any(each.start < one.end and one.start < each.end for one in other)
        ]
    return About("entry" if entries else "mention" if mentions else "page", spans) if spans else None


def _about(name: Name, page: PageIndex, url: str, *, is_own: bool) -> About | None:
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
        each.heading and _labels(each)[0] in labels
        for each in document.spans[:: len(document.spans) // 3 + 1]
    )
    if is_titled and (is_top or not name.is_code or not labels):
        return About("page", list(_without_rivals(name, page, document.spans)))
    if labels or rows:
        spans = sorted({*_under(name, page, labels), *rows}, key=lambda span: span.start)
        keys = [*labels, *(_row_key(document, row) for row in rows)]
        return About("entry", spans, any(map(name.is_spelt_in, keys))) if spans else None
    is_introduced = is_own and not name.is_code and name.is_in(document.text[:_PAGE_TOP])
    if (is_addressed or is_introduced) and not name.has_rival_in(title):
        return About("page", list(_without_rivals(name, page, document.spans)))
    spans = [each for line in lines for each in _mentions(name, page, line)]
    return About("mention", spans) if spans else None


def _is_in_address(name: Name, url: str) -> bool:
    words = re.sub(r"[/.?=&]+", " ", unquote(url))
    return name.is_in(words) or name.is_in(words.replace("-", " "))


def _names_the_file(name: Name, url: str) -> bool:
    """In a folder that all rows share, `globex.md` is about Globex."""
    words = re.sub(r"[._-]+", " ", unquote(url).rpartition("/")[2].rpartition(".")[0])
    return url.startswith("file:") and not name.is_term and name.is_in(words) and not name.has_rival_in(words)


def _own_labels(name: Name, page: PageIndex, piece: str) -> set[str]:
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


def _is_alone_in(name: Name, term: str) -> bool:
    """One entry may define several terms. A section on two products is about neither alone."""
    return name.is_code or not name.has_rival_in(term)


def _under(name: Name, page: PageIndex, labels: set[str]) -> Iterator[Span]:
    document, seen = page.document, set()
    for index, span in enumerate(document.spans if labels else ()):
        own = _labels(span)
        if labels.isdisjoint(own):
            continue
        depth = max(at for at, label in enumerate(own) if label in labels)
        label, term = own[depth], page.terms[own[depth]]
        if any(_is_of_another(name, page.terms[each]) for each in own[depth + 1 :]):
            continue
        # A label may hold the fact itself, as `size_limit (default: 50000)` does.
        start = document.text.rfind(label, document.spans[index - 1].end if index else 0, span.start)
        if label not in seen and start >= 0 and label.partition(term)[2]:
            yield Span(start, start + len(label), span.page, (*own[:depth], term))
        seen.add(label)
        yield from [span] if name.is_term else _without_rivals(name, page, [span], depth + 1)


def _is_of_another(name: Name, term: str) -> bool:
    """Whether a label opens the entry of something else."""
    if name.is_in(term):
        return False
    first = term.partition(" ")[0].strip("<>,")
    is_term = first in identifiers(first) and (name.is_code or "_" in first or first.startswith("--"))
    return is_term or (not _is_sentence(term) and name.has_rival_in(term))


def _without_rivals(name: Name, page: PageIndex, spans: Sequence[Span], depth: int = 0) -> Iterator[Span]:
    """Without the sections and sentences that are about something else of its kind."""
    text = page.document.text
    for span in spans:
        if any(_is_of_another(name, page.terms[label]) for label in _labels(span)[depth:]):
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


def _is_its_row(name: Name, document: Document, line: Span) -> bool:
    key = _row_key(document, line)
    return bool(key) and any(name.is_all_of(each) for each in _AFTER_THE_TERM.sub("", key).split(", "))


def _row_key(document: Document, line: Span) -> str:
    """The first cell of a table's row that is no mere number. Empty for any other line."""
    group, text = document.group_at(line.start), document.text[line.start : line.end]
    if not (group and group.kind == "table" and "; " in text):
        return ""
    values = (value or header for header, value in cells_of(text).items())
    return next((value for value in values if any(map(str.isalpha, value))), "")


def _mentions(name: Name, page: PageIndex, line: Span) -> Iterator[Span]:
    """Each sentence that names it, with those after it that name nothing else."""
    document = page.document
    if not name.is_in(document.text[line.start : line.end]):
        return
    key = _row_key(document, line)
    if key and not name.is_in(key):
        # Another's row may mention it. Only a column that it heads is about it.
        headers = " ".join(re.findall(r"(?:^|; |: )([^;:]+)(?=: )", document.text[line.start : line.end]))
        yield from [line] * name.is_in(headers)
        return
    is_under_another = any(_is_of_another(name, page.terms[label]) for label in _labels(line))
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


def _names_something(name: Name, sentence: str) -> bool:
    return name.has_rival_in(sentence) or any(each.sure and each.start < 12 for each in read_names(sentence))


def _statements(document: Document, line: Span) -> list[tuple[int, int]]:
    """A row is one, and other lines have their sentences."""
    if _row_key(document, line):
        return [(line.start, line.end)]
    return sentence_spans(document.text, line.start, line.end)


def _lines(document: Document, span: Span) -> Iterator[Span]:
    for line in _LINE.finditer(document.text, span.start, span.end):
        yield span._replace(start=line.start(), end=line.end())


def _labels(span: Span) -> list[str]:
    return list(span.labels)
