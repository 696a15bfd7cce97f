"""Discovery: what was asked of an engine, what it replied, and the leads in that reply."""

from datetime import datetime
from typing import Any, Literal

from pydantic import JsonValue

from citewatch.models.base import Record

Since = Literal["day", "week", "month", "year"]
SearchState = Literal["pending", "transport_error", "http_error", "unmapped", "empty", "observed"]
ReviewState = Literal["needs_review", "excluded", "relevant", "irrelevant", "inaccessible", "superseded"]
EvidenceState = Literal["discovery_only", "retrieved", "cited"]
FoundVia = Literal["search", "capture", "url", "file", "link", "standing_claim"]


class Query(Record):
    """One thing to ask one engine."""

    engine: str
    text: str
    limit: int = 10
    country: str | None = None
    language: str | None = None
    since: Since | None = None
    site: str | None = None


class Capture(Record):
    """An engine's raw reply to one request, without credentials. Saved files may hold anything here."""

    engine: str = "scrapeless"
    request: JsonValue = None
    http_status: JsonValue = None
    response: JsonValue = None
    run_id: JsonValue = None
    received_at: JsonValue = None


class Search(Record):
    """How one query to one engine ended."""

    search_id: str
    engine: str
    query: str | None
    request: JsonValue
    state: SearchState
    http_status: int | None = None
    task_id: str | None = None
    detail: str | None = None
    ignored: list[str] = []
    """The search options that this engine has no parameter for."""
    cached: bool = False
    led_by: str | None = None
    """For a follow-up search, the part of the question, gap or conflict that prompted it."""


class Candidate(Record):
    """A lead. `position`, `title`, `url` and `snippet` stay as the engine gave them."""

    candidate_id: str
    ordinal: int
    position: Any = None
    title: Any = None
    url: Any = None
    hostname: str | None = None
    snippet: Any = None
    review_state: ReviewState = "needs_review"
    exclusion_reason: str | None = None
    evidence_state: EvidenceState = "discovery_only"
    search_id: str | None = None
    found_via: FoundVia = "search"
    led_by: str | None = None
    """For a followed link, the candidate whose page held it."""
    selection_reason: str | None = None
    retrieval_id: str | None = None
    review_reason: str | None = None
    reviewed_by: str | None = None
    reviewed_at: datetime | None = None


class Discovery(Record):
    """All that one search produced. Its candidates are numbered within the search."""

    search: Search
    captures: list[Capture]
    candidates: list[Candidate]
    paid_requests: int = 0


class Selection(Record):
    """Every candidate with its reason, and the address to read for each one that was chosen."""

    candidates: list[Candidate]
    chosen: dict[str, str]
    """Candidate id to URL, best first. Candidates that name one page share one URL."""
