"""Answers a rendered page's requests through our own client."""

import asyncio
import html
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
from ada_url import URL
from playwright.async_api import Error as BrowserError
from playwright.async_api import Request as BrowserRequest
from playwright.async_api import Route

from citewatch.causes import Cause
from citewatch.http.body import read_body
from citewatch.http.deadline import Deadline
from citewatch.http.errors import TransferError
from citewatch.http.freshness import fresh_for
from citewatch.models.urls import without_fragment
from citewatch.settings import Settings
from citewatch.tasks.fetch.client import Client
from citewatch.tasks.fetch.redirects import RedirectChain
from citewatch.tasks.fetch.sender import PageRequest, Response

MAX_REQUESTS = 300
_AT_ONCE = 6
# Styles decide what is hidden. Images, fonts, media and beacons add no text.
_WANTED = {"document", "script", "stylesheet", "xhr", "fetch"}
# Ours to set. Conditions are dropped because no browser cache stands behind them.
_OUR_HEADERS = ("host", "user-agent", "accept-encoding", "content-length", "cookie", "if-", "sec-ch-")
_PASSED_BACK = ("content-type", "access-control-")
_ALLOW_ORIGIN = "access-control-allow-origin"


class Interceptor:
    """Keeps `chain` up to date as the page navigates. `document` is the reply that the tab shows."""

    def __init__(self, client: Client, settings: Settings, chain: RedirectChain, document: Response) -> None:
        self._client = client
        self._timeout = settings.fetch.timeout
        self._bytes_left = int(settings.fetch.max_bytes)
        self._requests_left = MAX_REQUESTS
        self._chain = chain
        self._threads = ThreadPoolExecutor(_AT_ONCE)
        self._stopped = threading.Event()
        self._waiting = 0
        self._last_busy = time.monotonic()
        self._unshown = True
        self.document = document
        self.failure: TransferError | None = None

    def idle_for(self) -> float:
        return 0 if self._waiting else time.monotonic() - self._last_busy

    def close(self) -> None:
        self._stopped.set()
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def answer(self, route: Route, *, in_tab: bool) -> None:
        """`in_tab` says that the request replaces the page itself."""
        self._waiting += 1
        try:
            with suppress(BrowserError):  # The page may have gone meanwhile.
                try:
                    await (self._navigate(route) if in_tab else self._load(route))
                except TransferError as error:
                    self.failure = error if in_tab else self.failure
                    await route.abort()
        finally:
            self._waiting -= 1
            self._last_busy = time.monotonic()

    async def _navigate(self, route: Route) -> None:
        url = without_fragment(route.request.url)
        if not (self._unshown and url == self._chain.urls[-1]):
            self.document, hops = await self._fetch(route.request)
            self._chain.urls += hops
            self._chain.status = self.document.status
        # Chromium would follow a real redirect without asking us, so it gets a page that moves on.
        final_url = self._chain.urls[-1]
        self._unshown = final_url != url
        if self._unshown:
            move_on = f'<meta http-equiv="refresh" content="0;url={html.escape(final_url)}">'
            await route.fulfill(content_type="text/html", body=move_on)
        else:
            await _fulfill(route, self.document)

    async def _load(self, route: Route) -> None:
        kind = route.request.resource_type
        if kind not in _WANTED or route.request.is_navigation_request():
            raise TransferError(Cause.of("adds_no_text"))
        reply, hops = await self._fetch(route.request)
        # The browser never sees the redirect, so its own check of origins would miss this.
        moved = URL(hops[0]).origin != URL(hops[-1]).origin
        if moved and kind in ("xhr", "fetch") and reply.headers.get(_ALLOW_ORIGIN) != "*":
            raise TransferError(Cause.of("unshared_origin"))
        await _fulfill(route, reply)

    async def _fetch(self, asked: BrowserRequest) -> tuple[Response, list[str]]:
        self._requests_left -= 1
        if self._requests_left < 0 or self._stopped.is_set():
            raise TransferError(Cause.of("too_many_requests", limit=MAX_REQUESTS))
        if asked.method not in ("GET", "POST"):
            raise TransferError(Cause.of("other_method"))
        headers = {name: value for name, value in asked.headers.items() if not name.startswith(_OUR_HEADERS)}
        request = PageRequest(asked.url, asked.method, headers, asked.post_data_buffer)
        chain = RedirectChain(Deadline(self._timeout, self._stopped), self._chain.cookies)
        try:
            reply = await asyncio.wrap_future(
                self._threads.submit(self._client.resource, request, chain, self._read)
            )
        except (httpx.InvalidURL, ValueError, OSError) as error:
            raise TransferError(Cause.of("invalid_request")) from error
        self._chain.connected_to(chain.addresses)
        if asked.resource_type in ("xhr", "fetch"):
            self._chain.note_freshness(fresh_for(reply.headers))
        self._bytes_left -= len(reply.body or b"")
        return reply, chain.urls

    def _read(self, response: httpx.Response, deadline: Deadline) -> bytes | None:
        if 300 <= response.status_code < 400:
            return None
        return read_body(response, max(self._bytes_left, 0), deadline)


async def _fulfill(route: Route, reply: Response) -> None:
    passed = {name: value for name, value in reply.headers.items() if name.startswith(_PASSED_BACK)}
    # Where the header is missing, Playwright would add one that lets any page read the reply.
    headers = {_ALLOW_ORIGIN: "https://nobody.invalid"} | passed
    await route.fulfill(status=reply.status, headers=headers, body=reply.body or b"")
