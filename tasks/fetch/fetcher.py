"""The way in to retrieval: one instance per run, shared by its threads."""

import logging
import math
import threading
from collections.abc import Callable, Iterable
from typing import Self

import httpx

from citewatch.causes import Cause
from citewatch.errors import InputError
from citewatch.http.body import read_body
from citewatch.http.deadline import Deadline
from citewatch.http.errors import TransferError, excerpt
from citewatch.models.retrieval import Fetched, RobotsFile, Validators
from citewatch.settings import Settings
from citewatch.tasks.fetch.browser import require_renderer
from citewatch.tasks.fetch.client import Client
from citewatch.tasks.fetch.destinations import Resolver, system_resolver
from citewatch.tasks.fetch.gate import HostGate, ThreadGate
from citewatch.tasks.fetch.outcome import PAGE_STATUSES, record_outcome, record_response, with_contact_cure
from citewatch.tasks.fetch.pace import Pacer
from citewatch.tasks.fetch.redirects import RedirectChain
from citewatch.tasks.fetch.routes import names_a_view
from citewatch.tasks.fetch.sender import Response

_UTF8_HTML = "text/html; charset=utf-8"
_log = logging.getLogger(__name__)


class Fetcher:
    def __init__(
        self,
        settings: Settings,
        *,
        robots: Iterable[RobotsFile] = (),
        gate: HostGate | None = None,
        resolver: Resolver = system_resolver,
        last_turn: float = math.inf,
    ) -> None:
        """No Crawl-delay is waited out beyond `last_turn`, on the wall clock."""
        self._settings = settings
        pacer = Pacer(gate or ThreadGate(settings.fetch.per_host), settings.fetch.per_second, last_turn)
        self._client = Client(settings, robots, pacer, resolver)
        self._stopped = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def fetch(self, url: str, validators: Validators | None = None) -> Fetched:
        """The page's bytes, or why there are none. Never raises."""
        return self._recorded(url, lambda chain: self._fetch(url, chain, validators))

    def render(self, url: str) -> Fetched:
        """The page as UTF-8 HTML after Chromium has run its scripts, or why not. Never raises."""
        return self._recorded(url, lambda chain: self._render(url, chain))

    def location(self, url: str) -> str | None:
        """Where `url` redirects to, without going there; None if it does not, or cannot be asked."""
        try:
            return self._client.location(url, self._new_chain())
        except Exception:
            _log.debug("Asking for a redirect failed", exc_info=True)
            return None

    def learned_robots(self) -> list[RobotsFile]:
        """The robots.txt files that this instance fetched and that may be cached."""
        return list(self._client.robots.learned)

    def close(self) -> None:
        """Also ends the fetches in flight, each with a record that says so."""
        self._stopped.set()
        self._client.close()

    def _new_chain(self) -> RedirectChain:
        return RedirectChain(Deadline(self._settings.fetch.timeout, self._stopped))

    def _read(self, response: httpx.Response, deadline: Deadline) -> bytes | None:
        if response.status_code not in PAGE_STATUSES:
            return None
        return read_body(response, self._settings.fetch.max_bytes, deadline)

    def _fetch(self, url: str, chain: RedirectChain, validators: Validators | None) -> Fetched:
        reply = self._client.page(url, chain, self._read, validators)
        if not names_a_view(chain.route, reply):
            return record_response(url, chain, reply)
        # Whatever text came is that of the default view.
        if not self._settings.fetch.render:
            return record_outcome(url, chain, Cause.of("unshown_view", route=excerpt(chain.route)))
        require_renderer(self._settings)
        return self._in_browser(url, chain, reply)

    def _render(self, url: str, chain: RedirectChain) -> Fetched:
        require_renderer(self._settings)
        shell = self._client.page(url, chain, self._read)
        if shell.status not in PAGE_STATUSES or not shell.is_html:
            return record_response(url, chain, shell)
        return self._in_browser(url, chain, shell)

    def _in_browser(self, url: str, chain: RedirectChain, shell: Response) -> Fetched:
        from citewatch.tasks.fetch.render import render

        reply, body = render(self._client, self._settings, chain, shell)
        fetched = record_response(url, chain, reply)
        if fetched.outcome != "ok":
            return fetched
        # No validators: the shell stays the same while the data behind it changes.
        fetched = fetched.replace(body=body, content_type=_UTF8_HTML, etag=None, last_modified=None)
        return fetched.replace(final_url=chain.urls[-1] + chain.route)

    def _recorded(self, url: str, retrieve: Callable[[RedirectChain], Fetched]) -> Fetched:
        chain = self._new_chain()
        try:
            return with_contact_cure(retrieve(chain), self._settings)
        except TransferError as error:
            return record_outcome(url, chain, error.cause)
        except InputError as error:
            return record_outcome(url, chain, Cause.of("no_browser", error=str(error)))
        except Exception as error:
            # Whatever a server makes a library raise costs that page alone.
            _log.debug("A fetch failed in an unforeseen way", exc_info=True)
            cause = Cause.of("fetch_error", error=f"{type(error).__name__}: {excerpt(error)}")
            return record_outcome(url, chain, cause)
