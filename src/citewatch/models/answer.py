"""An answer: claims with their receipts, and what could not be claimed."""

from citewatch.models.base import Record


class Citation(Record):
    """`quote` is `text[start:end]` of the retrieval's stored text."""

    candidate_id: str
    retrieval_id: str
    passage_id: str
    quote: str
    start: int
    end: int
    link: str


class Claim(Record):
    text: str
    scope: str | None = None
    citations: list[Citation]


class Rejected(Record):
    """What a language model said and the evidence did not bear."""

    text: str
    reason: str


class Conflict(Record):
    topic: str
    claims: list[int]


class Gap(Record):
    reason: str
    """A short snake_case code, for programs."""
    detail: str


class Answer(Record):
    claims: list[Claim] = []
    rejected: list[Rejected] = []
    conflicts: list[Conflict] = []
    gaps: list[Gap] = []
