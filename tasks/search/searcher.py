"""Runs a run's searches, from any number of threads. Every one ends in a record, never in an exception."""

import logging
import threading
from collections.abc import Callable
from typing import Any, Self

from citewatch.causes import Cause
from citewatch.errors import StoreError
from citewatch.http.deadline import Deadline
from citewatch.models.search import LIBRARY, Discovery, Query, Search
from citewatch.settings import Settings
from citewatch.tasks.search.catalog import load_engine
from citewatch.tasks.search.client import EngineClient
from citewatch.tasks.search.goto import UNRESOLVED, resolve_goto_links
from citewatch.tasks.search.pacing import Pacer
from citewatch.tasks.search.paging import assemble, search_pages
from citewatch.tasks.search.parse import ParsedCapture
from citewatch.tasks.search.registry import account_for, engine_secrets
from citewatch.tasks.search.rows import keep_to_site
from citewatch.tasks.search.scrub import Redactor
from citewatch.tasks.search.session import SearchSession

# These log whole URLs and headers, and some engines take their key in the URL.
_LOGGERS = ("httpx", "httpcore.http11")

AskLibrary = Callable[[Query], tuple[list[dict[str, Any]], int]]


class Searcher:
    def __init__(self, settings: Settings, run_id: str, library: AskLibrary | None = None) -> None:
        self._library = library
        self._settings = settings
        self._run_id = run_id
        self._client = EngineClient(settings)
        self._redactor = Redactor(engine_secrets(settings))
        self._pacers: dict[str, Pacer] = {}
        self._stopped = threading.Event()
        for name in _LOGGERS:
            logging.getLogger(name).addFilter(self._redactor)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Searches that are still waiting end at once."""
        self._stopped.set()
        self._client.close()
        for name in _LOGGERS:
            logging.getLogger(name).removeFilter(self._redactor)

    def search(self, query: Query, search_id: str) -> Discovery:
        text = self._redactor.clean(query.text)
        query = query.replace(text=text)
        search = Search(
            search_id=search_id, engine=query.engine, query=text, request=None, state="transport_error"
        )

        if query.engine == LIBRARY and self._library:
            return self._ask_library(self._library, search, query)

        def work(session: SearchSession) -> Discovery:
            engine = session.engine
            begun = search.replace(ignored=engine.ignored(query), notice=engine.notice_for(session.account))
            return assemble(session, search_pages(session, query), begun, query)

        return self._finish(Discovery(search=search, captures=[], candidates=[], query=query), work)

    def collect(self, pending: Discovery) -> Discovery:
        """Finish a search without paying again: get a pending result by its task id, and resolve links."""
        search, query = pending.search, pending.query

        def work(session: SearchSession) -> Discovery:
            if search.state != "pending":
                return pending
            waiting = ParsedCapture("pending", search.http_status, task_id=search.task_id)
            asked = pending.captures[-1].request if pending.captures else search.request
            found = assemble(session, session.await_task(waiting, asked, first_pause=0), search, query)
            short = query and session.engine.pages_through(query) and len(found.candidates) < query.limit
            if short and found.cacheable:
                cut = found.search.replace(partial=True).with_cause(Cause.of("later_pages_unasked"))
                return found.replace(search=cut)
            return found

        return self._finish(pending, work)

    def _ask_library(self, library: AskLibrary, search: Search, query: Query) -> Discovery:
        """With no deadline: its first search indexes the whole store."""
        from citewatch.tasks.search.library_results import library_discovery

        try:
            return library_discovery(search, query, self._run_id, *library(query))
        except StoreError as error:
            failed = search.with_cause(Cause.of("search_error", error=str(error)))
            return Discovery(search=failed, captures=[], candidates=[], query=query)

    def _finish(self, begun: Discovery, work: Callable[[SearchSession], Discovery]) -> Discovery:
        session = None
        try:
            session = self._session(begun)
            return self._check_links(work(session))
        except Exception as error:  # An engine from another package can fail in any way.
            said = self._redactor.clean(repr(error))
            cause = Cause.of("engine_error", engine=begun.search.engine, error=said)
            if session is None or begun.search.state == "pending":
                return begun.replace(search=begun.search.with_cause(cause))
            failed = ParsedCapture("transport_error", cause=cause)
            return assemble(session, failed, begun.search, begun.query)

    def _session(self, begun: Discovery) -> SearchSession:
        name = begun.search.engine
        engine = load_engine(name)
        return SearchSession(
            name=name,
            engine=engine,
            account=account_for(name, engine, self._settings),
            run_id=self._run_id,
            client=self._client,
            pacer=self._pacers.setdefault(name, Pacer(engine.interval, engine.at_once)),
            redactor=self._redactor,
            deadline=self._deadline(),
            captures=list(begun.captures),
            paid_requests=begun.paid_requests,
        )

    def _check_links(self, found: Discovery) -> Discovery:
        # With time of their own: results that came at the last moment were paid for all the same.
        rows = resolve_goto_links(found.candidates, self._settings, self._deadline())
        if found.query and found.query.site:
            rows = keep_to_site(rows, found.query.site)
        search = found.search
        if lost := sum(row.exclusion_reason == UNRESOLVED for row in rows):
            cause = Cause.of("links_unresolved", search.cause, count=lost)
            search = search.replace(partial=True).with_cause(cause)
        return found.replace(search=search, candidates=rows)

    def _deadline(self) -> Deadline:
        return Deadline(self._settings.search.timeout, self._stopped)
