"""robots.txt, per RFC 9309: asked for once per origin."""

import math
import re
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache

import httpx
from ada_url import URL
from protego import Protego

from citewatch.causes import Cause
from citewatch.http.body import read_start
from citewatch.http.deadline import Deadline
from citewatch.http.errors import TransferError
from citewatch.models.base import now
from citewatch.models.retrieval import RobotsFile
from citewatch.tasks.fetch.redirects import RedirectChain
from citewatch.tasks.fetch.sender import BodyReader, Response

_AGENT = "citewatch"
_MAX_BYTES = 512 * 1024
_AGENT_LINE = re.compile(r"\s*user[-\s]*agent[\s:]*(\*|[\w-]*)", re.IGNORECASE)

Download = Callable[[str, RedirectChain, BodyReader], Response]


class Robots:
    def __init__(self, download: Download, known: Iterable[RobotsFile]) -> None:
        self._download = download
        self._known = {file.origin: file.text for file in known}
        self._rules: dict[str, Protego | Cause] = {}
        self._turns: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self._lock = threading.Lock()
        self.learned: list[RobotsFile] = []

    def require(self, url: URL, deadline: Deadline) -> float:
        """Raises unless `url` may be read. Returns the seconds that the site wants between requests."""
        rules = self._rules.get(url.origin) or self._load_once(url.origin, deadline)
        if isinstance(rules, Cause):
            raise TransferError(rules)
        if not rules.can_fetch(url.href, _AGENT):
            raise TransferError(Cause.of("disallowed"))
        return crawl_delay(rules)

    def _load_once(self, origin: str, deadline: Deadline) -> Protego | Cause:
        with self._lock:
            turn = self._turns[origin]
        while not turn.acquire(timeout=deadline.tick()):
            pass
        try:
            if origin not in self._rules:
                self._rules[origin] = self._load(origin, deadline)
            return self._rules[origin]
        finally:
            turn.release()

    def _load(self, origin: str, deadline: Deadline) -> Protego | Cause:
        fair_chance = deadline.timeout() > deadline.allowance.total_seconds() / 2
        try:
            text = self._known[origin] if origin in self._known else self._fetch(origin, deadline)
        except TransferError as error:
            outcome = error.cause.outcome
            # One fetch that came late, or was called off, must not close the site to the others.
            if deadline.stopped or (outcome == "timeout" and not fair_chance):
                raise
            return error.cause if outcome in ("blocked", "robots") else Cause.of("at_robots", error.cause)
        return parse_rules(text)

    def _fetch(self, origin: str, deadline: Deadline) -> str:
        chain = RedirectChain(deadline)
        try:
            reply = self._download(f"{origin}/robots.txt", chain, _read)
        except TransferError as error:
            # Noise, or redirects that loop or that we may not follow, are "unavailable": no rules.
            outcome, redirected = error.cause.outcome, chain.status or len(chain.urls) > 1
            if outcome in ("unreadable", "http_error") or (outcome == "blocked" and redirected):
                return ""
            raise
        if reply.status >= 500 or reply.status == 429:
            raise TransferError(Cause.of("robots_closed", status=reply.status))
        text = (reply.body or b"").decode("utf-8-sig", "replace").replace("\0", "")
        self.learned.append(RobotsFile(origin=origin, text=text, fetched_at=now()))
        return text


@lru_cache(maxsize=16)
def parse_rules(text: str) -> Protego:
    return Protego.parse("\n".join(map(_fold_agent, text.splitlines())))


def crawl_delay(rules: Protego) -> float:
    delay = rules.crawl_delay(_AGENT) or 0.0
    return delay if 0 < delay < math.inf else 0.0


def _fold_agent(line: str) -> str:
    """Give all other crawlers one name. Protego copies each rule for each agent, which is quadratic."""
    named = _AGENT_LINE.match(line)
    if named is None:
        return line
    return f"User-agent: {named[1] if named[1].lower() in ('*', _AGENT) else 'other'}"


def _read(response: httpx.Response, deadline: Deadline) -> bytes | None:
    if not response.is_success:
        return None
    start = read_start(response, _MAX_BYTES, deadline)
    # Half a rule could forbid far more than the whole one.
    return start if len(start) < _MAX_BYTES else start.rpartition(b"\n")[0]
