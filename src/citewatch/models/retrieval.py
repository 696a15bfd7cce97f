"""Retrieval: asking for a page, and how that ended."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from citewatch.causes import Cause
from citewatch.models.base import Record
from citewatch.models.parts import Pager

Outcome = Literal[
    "ok",
    "blocked",
    "robots",
    "http_error",
    "transport_error",
    "timeout",
    "too_large",
    "unsupported_type",
    "unreadable",
    "wall",
]
CacheState = Literal["miss", "hit", "revalidated", "refreshed"]


class Validators(Record):
    """What lets a server say that its page at `url`, the end of any redirects, has not changed."""

    url: str
    etag: str | None = None
    last_modified: str | None = None


class Fetched(Record):
    """The end of one fetch. `ok` has a body, unless the status is 304."""

    requested_url: str
    final_url: str | None = None
    redirects: list[str] = []
    """Each URL that answered with a redirect, in order, starting with the requested one."""
    retrieved_at: datetime
    outcome: Outcome
    cause: Cause | None = None
    http_status: int | None = None
    content_type: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    pager: Pager | None = None
    """From the `Link` header."""
    fresh_for: float | None = None
    """The seconds for which the page, and each redirect to it, may be used again. None if none of them says."""
    addresses: list[str] = []
    """Every address connected to, so that a cached copy can be judged under a later policy."""
    body: bytes | None = Field(default=None, repr=False)

    @property
    def detail(self) -> str | None:
        return self.cause.detail if self.cause else None

    def failed(self, cause: Cause) -> "Fetched":
        return self.replace(outcome=cause.outcome, cause=cause)


class RobotsFile(Record):
    """A site's answer for /robots.txt. Empty text allows everything."""

    origin: str
    text: str
    fetched_at: datetime


class Retrieval(Record):
    """One run's reading of one URL or file."""

    retrieval_id: str
    requested_url: str
    final_url: str | None = None
    redirects: list[str] = []
    retrieved_at: datetime
    """When the server last vouched for these bytes; for a cache hit, that is before this run."""
    http_status: int | None = None
    media_type: str | None = None
    content_sha256: str | None = None
    title: str | None = None
    published_at: str | None = None
    outcome: Outcome
    detail: str | None = None
    cause: Cause | None = None
    caveats: list[Cause] = []
    """Of one that was read: its unread pages and attachments, or an encoding that had to be guessed."""
    cache: CacheState = "miss"
    document_id: str | None = None

    @property
    def url(self) -> str:
        return self.final_url or self.requested_url

    @property
    def failure(self) -> Cause:
        """Why a run has no text of it. One that was stored with no cause is quoted."""
        if self.outcome == "ok":
            return Cause.of("pruned")
        return self.cause or Cause.of("quoted", detail=self.detail or self.outcome)
