"""Finding a text's reference lists, and taking them out of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from citewatch import lang
from citewatch.tasks.check.blocks import MarkdownBlock, Parsed
from citewatch.tasks.check.inline import PLACEHOLDER, InlineSpan, InlineSpans
from citewatch.tasks.check.labels import only_cites
from citewatch.tasks.check.marks import MARK, labels
from citewatch.tasks.check.notes import cited_by, with_back_references
from citewatch.text.scripts import HIRAGANA

_TITLE = lang.pattern(
    r"[\W\d]{0,6}(?:<citing.before_list_title> ?)?"
    r"(?:<citing.list_titles>(?: <spaced citing.after_list_title>|<unspaced citing.after_list_title>"
    r"| and | & |・| ?/ ?)?){1,2}\W{0,3}",
    re.IGNORECASE,
)
_LINE = re.compile(r"[^\n\r]+[\n\r]?")
_NUMBERED = re.compile(r"[(（]?(\d{1,3})(?:[)）:：．]|\.(?!\d))")
_MARK_AS_SUBJECT = re.compile(rf"\[\d+\](?: [a-z]+ [a-z]| ?[{HIRAGANA}])")
_NUMBER_CELL = re.compile(r"(?:[^|:]{1,12}: )?\[?(\d{1,3})\]?(?: \||\x00)")
_ENDS_IN_LINK = re.compile(rf"{PLACEHOLDER}\W{{0,3}}(?:\(?(?:[Aa]ccessed|[Rr]etrieved).{{0,40}})?\s*\Z")
YEAR = r"(?<!\d)(?:(?:1[6-9]|20)\d\d[a-z]?(?![\da-z])|n\.d\.)"
_AUTHOR_YEAR = re.compile(
    rf"[^\n(（]{{2,300}}[(（]{YEAR}[^()]{{0,20}}[)）]|[\w'’ -]{{2,40}}, [A-Z].{{0,300}}?[.,] {YEAR}[.,]"
)


@dataclass
class Entry:
    label: str | None
    position: int
    """How many of the text's own blocks come before it."""
    urls: list[str] = field(default_factory=list)
    text: str = ""


def split_references(parsed: Parsed) -> tuple[list[MarkdownBlock], list[Entry]]:
    """The text's own blocks, and the entries of its reference lists."""
    reader = _Reader(parsed.spans)
    lists = _untitled_lists(parsed)
    for index, block in enumerate(parsed.blocks):
        reader.read(block, index in lists)
    # Under "Sources", a list with no numbers is counted from 1.
    if not any(entry.label for entry in reader.entries):
        for number, entry in enumerate(reader.entries, 1):
            entry.label = str(number)
    own = [(entry.text, entry.urls) for entry in reader.entries]
    for entry, urls in zip(reader.entries, with_back_references(own), strict=True):
        entry.urls = urls
    return reader.body, reader.entries


@dataclass
class _Reader:
    spans: InlineSpans
    body: list[MarkdownBlock] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    title_level: int | None = None
    """The depth of the title above the list that is being read. Deeper headings divide the list."""

    def read(self, block: MarkdownBlock, listed: bool) -> None:
        if block.kind == "heading" and self.title_level is not None:
            if block.level > self.title_level:
                return
            self.title_level = None
        entry, kept = None, []
        for line in _lines(block.text, self.spans):
            if block.number is None and block.kind != "row" and _TITLE.fullmatch(line.strip()):
                self.title_level, entry = block.level or 6, None
            elif entry := self._entry(line, block, entry, listed):
                entry.urls += cited_by(line, self.spans)
                entry.text += self.spans.words(line)
            else:
                kept.append(line)
        if kept:
            self.body.append(replace(block, text="".join(kept)))

    def _entry(self, line: str, block: MarkdownBlock, current: Entry | None, listed: bool) -> Entry | None:
        """The entry that this line starts or continues."""
        titled = self.title_level is not None
        last = self.entries[-1] if self.entries and self.entries[-1].position == len(self.body) else None
        label = _bracketed_label(line, self.spans)
        if label and not titled and (_MARK_AS_SUBJECT.match(line) or not (last or self._has_links(block))):
            label = None
        if titled and not label:
            number = (_NUMBER_CELL if block.kind == "row" else _NUMBERED).match(line)
            label = number and str(int(number[1]))
        is_next_author = titled and current and not current.label and _AUTHOR_YEAR.match(line)
        if not label and current and (current.label or not current.urls) and not is_next_author:
            return current
        if not label and block.number is not None and (titled or listed):
            label = str(block.number)
            if last and last.label == label:
                return last
        if not label and last and last.label and not last.urls and only_cites(line, self.spans):
            return last
        if not label and not (titled and self._is_unnumbered_entry(line, block)):
            return None
        self.entries.append(Entry(label, len(self.body)))
        return self.entries[-1]

    def _has_links(self, block: MarkdownBlock) -> bool:
        return bool(cited_by(block.text[-2000:], self.spans))

    def _is_unnumbered_entry(self, line: str, block: MarkdownBlock) -> bool:
        if block.kind == "paragraph" and not _AUTHOR_YEAR.match(line):
            return bool(_ENDS_IN_LINK.search(line[-80:]) or (line[0] == "\x00" and self.spans.urls(line)))
        return not MARK.search(line)


def _lines(text: str, spans: InlineSpans) -> Iterator[str]:
    """`Sources: [1] … [2] …` on one line is read as a title and its entries."""
    for line in _LINE.findall(text):
        starts = [mark.start() for mark in MARK.finditer(line)]
        if starts and _TITLE.fullmatch(line[: starts[0]].strip()) and spans.urls(line):
            yield from (line[start:end] for start, end in pairwise([0, *starts, len(line)]))
        else:
            yield line


def _bracketed_label(line: str, spans: InlineSpans) -> str | None:
    """The 1 of `[1] Title`. A mark that stands alone on its line is no entry."""
    parts = spans.split(line.strip())
    if not parts[0] and len(parts) > 1 and isinstance(parts[1], InlineSpan):
        linked = MARK.fullmatch(parts[1].text)
        return labels(linked)[0] if linked and str(parts[2]).strip(" .") else None
    mark = MARK.match(line)
    if mark and len(labels(mark)) == 1 and MARK.sub("", line).strip(" .。\n\r"):
        return labels(mark)[0]
    return None


def _untitled_lists(parsed: Parsed) -> set[int]:
    """The blocks of ordered lists that have links, and explain marks which nothing else does."""
    found: set[int] = set()
    wanted: set[str] = set()
    for ordered, indexes in _runs(parsed.blocks):
        blocks = [parsed.blocks[index] for index in indexes]
        marks = {label for block in blocks for mark in MARK.finditer(block.text) for label in labels(mark)}
        numbers = {str(block.number) for block in blocks}
        linked = {block.number for block in blocks if cited_by(block.text, parsed.spans)}
        if ordered and not marks and wanted & numbers and 2 * len(linked) >= len(numbers):
            found.update(indexes)
            wanted = set()
        wanted |= marks - parsed.defined.keys()
    return found


def _runs(blocks: list[MarkdownBlock]) -> Iterator[tuple[bool, list[int]]]:
    for ordered, indexes in groupby(range(len(blocks)), lambda index: blocks[index].number is not None):
        yield ordered, list(indexes)
