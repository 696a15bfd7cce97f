"""One version of a page, as sentences that can be looked for in another."""

import re
from bisect import bisect_left
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from citewatch.models.document import Document
from citewatch.models.parts import Group
from citewatch.tasks.compare.noise import without_noise
from citewatch.text.labels import beyond_title
from citewatch.text.questions import Question
from citewatch.text.sentences import sentence_spans
from citewatch.text.statements import ParsedStatement, statement_at
from citewatch.text.wording import wording

Labels = tuple[str, ...]

_AROUND = 300
_FIGURE = re.compile(r"\d[\d.,]*")


class PageSentence(NamedTuple):
    start: int
    end: int
    wording: str
    labels: Labels


def pattern_of(words: str) -> str:
    """A wording, whatever its figures are."""
    return _FIGURE.sub("0", words)


def passage_around(document: Document, start: int, end: int) -> str:
    """The text with what surrounds it, in whole lines where they are short."""
    text, low, high = document.text, max(0, start - _AROUND), end + _AROUND
    above, below = text[low:start], text[end:high]
    if low:
        above = above.partition("\n")[2] if "\n" in above else f"…{above}"
    if high < len(text):
        below = below.rpartition("\n")[0] if "\n" in below else f"{below}…"
    return above + text[start:end] + below


class PageVersion:
    def __init__(self, document: Document) -> None:
        self.document = document

    def is_same_as(self, other: "PageVersion") -> bool:
        return self.document.document_id == other.document.document_id

    @cached_property
    def sentences(self) -> list[PageSentence]:
        return [self.sentence(*span) for span in sentence_spans(self.document.text)]

    @cached_property
    def wordings(self) -> dict[str, list[PageSentence]]:
        found: dict[str, list[PageSentence]] = {}
        for sentence in self.sentences:
            found.setdefault(sentence.wording, []).append(sentence)
        return found

    @cached_property
    def labels_by_pattern(self) -> dict[str, set[Labels]]:
        found: dict[str, set[Labels]] = {}
        for sentence in self.sentences:
            found.setdefault(pattern_of(sentence.wording), set()).add(sentence.labels)
        return found

    @cached_property
    def all_lines(self) -> list[PageSentence]:
        return [self.sentence(*line) for line in self.document.lines(0, len(self.document.text))]

    @cached_property
    def line_wordings(self) -> set[str]:
        return {line.wording for line in self.all_lines}

    @cached_property
    def row_names(self) -> set[str | None]:
        return {self.row_name(line.start) for line in self.all_lines} - {None}

    def row_name(self, offset: int) -> str | None:
        """The wording of the first cell of the row at `offset`. None outside a table."""
        group = self.document.group_at(offset)
        cells = self.document.row_at(offset) if group and group.kind == "table" else ()
        return wording(self.document.text[cells[0].start : cells[0].end]) if cells else None

    def lines(self, group: Group) -> list[PageSentence]:
        first, last = (
            bisect_left(self.all_lines, at, key=lambda line: line.start) for at in (group.start, group.end)
        )
        return self.all_lines[first:last]

    def text_of(self, sentence: PageSentence) -> str:
        return self.document.text[sentence.start : sentence.end]

    def sentence(self, start: int, end: int) -> PageSentence:
        labels = tuple(self.document.context_at(start))
        return PageSentence(start, end, wording(self.document.text[start:end]), labels)

    def labels_at(self, offset: int) -> list[str]:
        return beyond_title(self.document.context_at(offset), self.document.title)

    def statement(self, sentence: PageSentence, asked: Question) -> ParsedStatement:
        """What the sentence says, without its noise."""
        statement = statement_at(asked, self.document, sentence.start, sentence.end)
        labels = "\n".join([self.document.title or "", *sentence.labels])
        return replace(statement, text=without_noise(statement.text, asked), title_and_heading=labels)

    def new_since(self, other: "PageVersion") -> list[PageSentence]:
        """The sentences that `other` lacks, or has only in another section though it has this one too."""
        placed = {(each.labels, each.wording) for each in other.sentences}
        sections = {labels for labels, _ in placed}
        return [
            each
            for each in self.sentences
            if each.wording not in other.wordings
            or (each.labels in sections and (each.labels, each.wording) not in placed)
        ]
