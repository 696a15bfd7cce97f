"""The stretches of a passage that can stand alone as a claim."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from citewatch import lang
from citewatch.models.document import Document, Source
from citewatch.models.evidence import Passage
from citewatch.models.parts import LABEL_SEPARATOR
from citewatch.text.scripts import THAI_AND_LAO
from citewatch.text.sentences import sentence_spans
from citewatch.text.statements import Field, cells_in
from citewatch.text.terms import is_unspaced

LONGEST = 900
# How far round a passage to look for the ends of sentences that it cuts.
_MARGIN = 1000
_LEANS_BACK = lang.pattern(
    r"(?:(?:However|But|Also|Today|Later|Then|There|Here|In \d{4}),? )?<spaced answers.leaning_back>\b"
    r"|<unspaced answers.leaning_back>"
)
_QUESTION = lang.pattern(r"(?:[?？؟]|<answers.question_endings>。?)[\"'”’)」]*\Z")
_STATES = re.compile(rf"[.!。．！:：;|=\d।۔{THAI_AND_LAO}]")


class Quote(NamedTuple):
    source: Source
    passage: Passage
    start: int
    end: int
    sentence: str
    """The quote's last sentence. Any before it only say what it speaks of."""
    before: str
    """The sentence before that one in the passage or its paragraph."""
    sentence_start: int
    lines_cut: int = 0
    """How many lines of its list, table or code did not fit."""
    labelled: str | None = None
    """The value that it labels just as the question does."""

    @property
    def text(self) -> str:
        return self.source.document.text[self.start : self.end]

    @property
    def page(self) -> str:
        return self.passage.retrieval_id

    @property
    def cells(self) -> tuple[Field, ...]:
        return cells_in(self.source.document, self.sentence_start, self.sentence_start + len(self.sentence))

    @property
    def is_row(self) -> bool:
        return len(self.source.document.row_at(self.sentence_start)) > 1

    @property
    def passage_label(self) -> str:
        """The innermost label that all of its passage stands under."""
        return "".join(self.source.document.span_at(self.passage.start).labels[-1:])

    @property
    def labels(self) -> list[str]:
        return self.source.document.context_at(self.sentence_start)

    @property
    def title_and_heading(self) -> str:
        return f"{self.source.document.title or ''}\n{LABEL_SEPARATOR.join(self.labels)}"


def quotes_in(source: Source, passage: Passage) -> Iterator[Quote]:
    text = source.document.text
    spans = _with_rows_whole(source.document, _whole_sentences(text, passage))
    for index, (start, end) in enumerate(spans):
        sentence = text[start:end]
        if end <= passage.start or start >= passage.end or not _is_quotable(sentence, source, passage):
            continue
        before = text[slice(*spans[index - 1])] if index else ""
        yield Quote(source, passage, _opening(text, spans, index), end, sentence, before, start)


def _whole_sentences(text: str, passage: Passage) -> list[tuple[int, int]]:
    """The sentences of the lines that the passage touches."""
    low, high = max(0, passage.start - _MARGIN), min(len(text), passage.end + _MARGIN)
    line_end = text.find("\n", passage.end, high)
    return sentence_spans(
        text, max(low, text.rfind("\n", low, passage.start) + 1), high if line_end < 0 else line_end
    )


def _with_rows_whole(document: Document, sentences: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """A cell may have several sentences, and none of them names the row."""
    spans: list[tuple[int, int]] = []
    for start, end in sentences:
        group = document.group_at(start)
        goes_on = spans and end - spans[-1][0] <= LONGEST and document.text.find("\n", spans[-1][0], end) < 0
        if goes_on and group and group.kind == "table":
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def _is_quotable(sentence: str, source: Source, passage: Passage) -> bool:
    headings = [source.document.title, *source.document.span_at(passage.start).labels]
    label, _, value = sentence.partition(": ")
    # A box's icon and its title: `[Tip]: Tip`.
    is_title = sentence in headings or label == f"[{value}]"
    return len(sentence) <= LONGEST and not is_title and not _QUESTION.search(sentence)


def is_statement(sentence: str) -> bool:
    """Whether it is more than a label."""
    return (
        bool(_STATES.search(sentence))
        or len(sentence.split()) > 6
        or (is_unspaced(sentence) and len(sentence) > 15)
    )


def _opening(text: str, spans: list[tuple[int, int]], index: int) -> int:
    """Where the quote starts: up to two sentences earlier in its paragraph, while it opens with a pronoun."""
    first, end = index, spans[index][1]
    while first > max(0, index - 2) and _LEANS_BACK.match(text, spans[first][0]):
        earlier = spans[first - 1][0]
        if (
            end - earlier > LONGEST
            or "\n" in text[earlier:end]
            or _QUESTION.search(text[slice(*spans[first - 1])])
        ):
            break
        first -= 1
    return spans[first][0]


def quote_at(source: Source, start: int, end: int, *, score: float) -> Quote:
    """A quote that the ranking did not list. Its passage takes the `score` of the one that led to it."""
    passage = Passage.of(source, source.document.span_at(start)._replace(start=start, end=end), score)
    return Quote(source, passage, start, end, passage.text, "", start)
