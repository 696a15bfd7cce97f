"""Ranked passages and the decisions on the pages that they came from."""

from datetime import datetime
from typing import Literal, Self

from citewatch.causes import Cause
from citewatch.models.base import Record
from citewatch.models.document import Source
from citewatch.models.parts import Span

Verdict = Literal["relevant", "irrelevant", "superseded"]


class Passage(Record):
    passage_id: str
    retrieval_id: str
    start: int
    end: int
    page: int | None = None
    heading: str | None = None
    text: str
    score: float

    @classmethod
    def of(cls, source: Source, span: Span, score: float) -> Self:
        """`span` may be any stretch of the text. It takes the id of the passage in which it starts."""
        document, retrieval_id = source.document, source.retrieval.retrieval_id
        return cls(
            passage_id=passage_id(retrieval_id, document.span_index_from(span.start)),
            retrieval_id=retrieval_id,
            start=span.start,
            end=span.end,
            page=span.page,
            heading=span.heading,
            text=document.text[span.start : span.end],
            score=score,
        )


def passage_id(retrieval_id: str, span_index: int) -> str:
    return f"{retrieval_id}-p{span_index}"


class Ranking(Record):
    passages: list[Passage]
    """Best first: the few dozen best, then the best one of each source that has none among them."""
    copies: dict[str, str] = {}
    """The retrieval id of each copy of a text, to that of the source which stands for it."""


class Review(Record):
    """The automatic decision on one source."""

    retrieval_id: str
    state: Verdict | Literal["needs_review"]
    cause: Cause


class Decision(Record):
    """A person's decision on one page. It holds for that question until the page's text changes."""

    question: str
    url: str
    text_sha256: str
    state: Verdict
    reason: str
    reviewed_by: str
    reviewed_at: datetime
