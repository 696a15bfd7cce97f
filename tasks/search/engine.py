"""What an engine must say about itself. Paging, retries, pacing, redaction and capture are done for it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from citewatch.models.search import Capture, Query

ProblemCause = Literal["key", "quota", "throttled", "unavailable", "refused"]
OPTIONS = ("country", "language", "since", "site")
DAYS = {"day": 1, "week": 7, "month": 31, "year": 366}

_CAUSES: dict[int, ProblemCause] = {
    401: "key",
    402: "quota",
    403: "key",
    408: "unavailable",
    429: "throttled",
}
# A 429 that no wait within a run can cure.
_SPENT = re.compile("(monthly|daily) (quota|limit)", re.IGNORECASE)


@dataclass(frozen=True)
class Account:
    """An engine's settings, with the usual variables and its defaults filled in."""

    base_url: str = ""
    key: str = field(default="", repr=False)
    cx: str = ""
    contact: str = ""


@dataclass(frozen=True)
class Request:
    """A POST if it has `json`, else a GET. Values that are None are left out."""

    url: str
    params: Mapping[str, Any] = field(default_factory=dict)
    json: Mapping[str, Any] | None = None
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    secret_params: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Like headers, these are sent and never recorded."""


@dataclass(frozen=True)
class Lead:
    """One result, with its values as they came."""

    url: Any
    title: Any = None
    snippet: Any = None
    position: Any = None


@dataclass(frozen=True)
class Problem:
    """Why an engine gave no results. Only `throttled` and `unavailable` are tried again."""

    cause: ProblemCause
    message: str = ""
    """In the engine's words."""
    cure: str = ""
    """In place of the usual advice for this cause."""


class Engine(ABC):
    base_url = ""
    """Empty if the user must supply one."""
    key_variables: tuple[str, ...] = ()
    key_optional = False
    options: tuple[str, ...] = ()
    """Those of OPTIONS that `request` passes on."""
    page_size: int | None = None
    """None if one request brings all that there is."""
    max_results = 1000
    interval = 0.0
    """Seconds from one request to the next."""
    at_once = 8
    gives_positions = False
    """Otherwise a row's position is its place in the list."""
    notice: str | None = None

    @abstractmethod
    def request(self, query: Query, page: int, account: Account) -> Request:
        """The request for one page, counted from 0."""

    @abstractmethod
    def rows(self, reply: Any) -> Any:
        """The list of results in a 200 reply. Index freely: an error here means an unknown shape."""

    @abstractmethod
    def lead(self, row: dict[str, Any]) -> Lead:
        """One of those rows."""

    def problem(self, status: int, reply: Any) -> Problem | None:
        """What went wrong, if anything. `reply` is parsed JSON, or else text."""
        if status == 200:
            return None
        message = message_in(reply)
        if status == 429 and _SPENT.search(message):
            return Problem("quota", message)
        return Problem(_CAUSES.get(status, "unavailable" if status >= 500 else "refused"), message)

    def leads(self, rows: list[dict[str, Any]], capture: Capture) -> list[Lead]:
        return [self.lead(row) for row in rows]

    def notice_for(self, account: Account) -> str | None:
        return self.notice

    def broaden(self, query: Query) -> Query | None:
        """A looser query, to try if this one finds nothing."""
        return None

    def pages_through(self, query: Query) -> bool:
        return self.page_size is not None and query.limit > self.page_size

    def ignored(self, query: Query) -> list[str]:
        return [name for name in OPTIONS if getattr(query, name) and name not in self.options]


class PollingEngine(Engine):
    """An engine that may answer 201 with a task id, and the results later."""

    @abstractmethod
    def task_id(self, reply: Any) -> Any: ...

    @abstractmethod
    def poll(self, task_id: str, account: Account) -> Request: ...


class PackageEngine(Engine):
    """An engine that is reached through a package, which is an extra of the same name."""

    package: str

    @abstractmethod
    def call(self, params: dict[str, Any], seconds: float) -> Any:
        """Do the search, and return what stands for a 200 reply."""


def dig(value: Any, *path: str) -> Any:
    """`value[a][b]`, or None if the reply has another shape."""
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def message_in(reply: Any) -> str:
    """The error's text, wherever engines are known to put it."""
    for name in ("error", "detail", "message", "msg", "info"):
        value = dig(reply, name)
        value = value[0] if isinstance(value, list) and value else value
        if text := value if isinstance(value, str) else message_in(value) if value else "":
            return text
    return ""
