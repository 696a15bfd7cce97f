"""Discovery: what was asked of an engine, what it replied, and the leads in that reply."""

import re
from datetime import datetime
from typing import Annotated, Any, Final, Literal

from pydantic import AfterValidator, JsonValue

from citewatch.causes import Cause
from citewatch.models.base import Record
from citewatch.models.units import Host

Since = Literal["day", "week", "month", "year"]
SearchState = Literal["pending", "transport_error", "http_error", "unmapped", "empty", "observed"]
ReviewState = Literal["needs_review", "excluded", "relevant", "irrelevant", "inaccessible", "superseded"]
EvidenceState = Literal["discovery_only", "retrieved", "cited"]
FoundVia = Literal[
    "search", "capture", "url", "file", "link", "standing_claim", "crawl", "library", "earlier_run"
]
LIBRARY: Final = "library"
"""The engine that searches the store."""


def parse_country(value: str) -> str:
    code = value.strip().lower()
    if not re.fullmatch("[a-z]{2}", code):
        raise ValueError(f"{value!r} is not a country code. Write two letters, such as us, gb or jp")
    return "gb" if code == "uk" else code


def parse_language(value: str) -> str:
    code = value.strip().lower().replace("_", "-")
    if not re.fullmatch("[a-z]{2,3}(-[a-z0-9]{2,4})?", code):
        raise ValueError(f"{value!r} is not a language code. Write one such as en, ja or pt-br")
    return "ja" if code == "jp" else code


Country = Annotated[str, AfterValidator(parse_country)]
Language = Annotated[str, AfterValidator(parse_language)]


class Query(Record):
    """One thing to ask one engine."""

    engine: str
    text: str
    limit: int = 10
    country: Country | None = None
    language: Language | None = None
    since: Since | None = None
    site: Host | None = None

    @property
    def text_with_site(self) -> str:
        """For engines that take the site as an operator in the text."""
        return f"{self.text} site:{self.site}" if self.site else self.text


class Capture(Record):
    """An engine's raw reply to one request, without credentials. Saved files may hold anything here."""

    engine: str = "scrapeless"
    request: JsonValue = None
    http_status: JsonValue = None
    response: JsonValue = None
    run_id: JsonValue = None
    received_at: JsonValue = None
    endpoint: JsonValue = None
    """Where the request went. `request` is its query parameters or its JSON body."""
    error: JsonValue = None
    """Why there is no reply."""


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
    cause: Cause | None = None
    ignored: list[str] = []
    """The search options that this engine has no parameter for."""
    notice: str | None = None
    """What the user must be told about this engine, whatever the outcome."""
    partial: bool = False
    """A later page is missing, and `detail` says why. The earlier pages' rows stand."""
    cached: bool = False
    led_by: str | None = None
    """For a follow-up search, the part of the question, gap or conflict that prompted it."""

    def with_cause(self, cause: Cause | None) -> "Search":
        return self.replace(cause=cause, detail=cause.detail if cause else None)

    @property
    def has_failed(self) -> bool:
        """In whole or in part."""
        return self.state != "pending" and (self.partial or self.state not in ("observed", "empty"))


class Candidate(Record):
    """A lead. `position`, `title`, `url` and `snippet` stay as the engine gave them."""

    candidate_id: str
    ordinal: int
    position: Any = None
    title: Any = None
    url: Any = None
    resolved_url: str | None = None
    """Where `url` leads, if it is one of Google's /goto links."""
    hostname: str | None = None
    snippet: Any = None
    review_state: ReviewState = "needs_review"
    exclusion_reason: str | None = None
    evidence_state: EvidenceState = "discovery_only"
    search_id: str | None = None
    found_via: FoundVia = "search"
    led_by: str | None = None
    """For a followed or crawled link, the candidate whose page held it."""
    selection_reason: str | None = None
    retrieval_id: str | None = None
    review_reason: str | None = None
    reviewed_by: str | None = None
    reviewed_at: datetime | None = None
    cause: Cause | None = None
    """Of its review, or else of its being left out or unread. A person's decision has none."""

    def excluded(self, cause: Cause) -> "Candidate":
        return self.replace(
            review_state="excluded", exclusion_reason=cause.kind, selection_reason=cause.detail, cause=cause
        )

    @property
    def is_turned_down(self) -> bool:
        """By a person, or for want of one."""
        return self.review_state == "needs_review" or bool(
            self.reviewed_at and self.review_state != "relevant"
        )

    def reviewed(self, state: ReviewState, cause: Cause) -> "Candidate":
        return self.replace(review_state=state, review_reason=cause.detail, cause=cause)


class Discovery(Record):
    """All that one search produced. Its candidates are numbered within the search."""

    search: Search
    captures: list[Capture]
    candidates: list[Candidate]
    paid_requests: int = 0
    """Search requests that the engine accepted. Refusals and polls cost nothing."""
    query: Query | None = None
    """None for a saved capture."""

    def marked(self, **values: Any) -> "Discovery":
        """With these values in its search's record."""
        return self.replace(search=self.search.replace(**values))

    @property
    def cacheable(self) -> bool:
        return self.search.state in ("observed", "empty") and not self.search.partial


class EngineStatus(Record):
    name: str
    ready: bool
    note: str
    variable: str | None = None
    """The environment variable that holds its key, or the next one that it lacks."""


class Selection(Record):
    """Every candidate with its reason, and the address to read for each one that was chosen."""

    candidates: list[Candidate]
    chosen: dict[str, str]
    """Candidate id to URL, best first. Candidates that name one page share one URL."""
