"""The whole result of a research run."""

from datetime import date, datetime
from typing import Literal

from citewatch.models.answer import Claim, Conflict, Gap, NearestText, PartAnswer, Rejected, Section, Step
from citewatch.models.base import Record
from citewatch.models.changes import Changes
from citewatch.models.evidence import Passage
from citewatch.models.retrieval import Retrieval
from citewatch.models.search import Candidate, Search

Status = Literal["answered", "conflicting", "no_evidence", "failed", "awaiting_review"]


class Usage(Record):
    searches: int = 0
    """Requests that an engine answered and may charge for. Cached searches are not among them."""
    fetches: int = 0
    cache_hits: int = 0
    llm_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    ranker: str = "bm25"
    reader: str | None = None
    verifier: str | None = None
    """What judged a language model's claims. Picked sentences are their own quotes, and need nothing."""
    rounds: int = 1
    seconds: float = 0.0


class Report(Record):
    """A question, its answer, and every step from one to the other."""

    schema_version: Literal[1] = 1
    run_id: str
    question: str
    started_at: datetime
    finished_at: datetime
    status: Status
    as_of: date | None = None
    """The day that "now" meant."""
    answers: list[PartAnswer] = []
    """One for each part of the question that is answered."""
    nearest: list[NearestText] = []
    """Up to three, when a part is not."""
    searches: list[Search] = []
    candidates: list[Candidate] = []
    retrievals: list[Retrieval] = []
    passages: list[Passage] = []
    """Best first. Every cited passage is among them."""
    claims: list[Claim] = []
    rejected: list[Rejected] = []
    conflicts: list[Conflict] = []
    gaps: list[Gap] = []
    steps: list[Step] = []
    """Where a language model looked, in order."""
    summary: list[int] = []
    """The claims that a brief opens with."""
    sections: list[Section] = []
    """Only a brief has any, and its `question` is the topic."""
    follows: str | None = None
    """The run that this one asks a follow-up to. `question` is then as it was read."""
    asked: str | None = None
    """A follow-up, as it was typed."""
    changes: Changes | None = None
    usage: Usage = Usage()
