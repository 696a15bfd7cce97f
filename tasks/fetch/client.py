"""Follows a chain of redirects. Every hop passes the policy, the host's gate and robots.txt."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

import httpx
from ada_url import URL

from citewatch.causes import Cause
from citewatch.http.deadline import Deadline
from citewatch.http.errors import TransferError
from citewatch.http.freshness import fresh_for
from citewatch.models.retrieval import RobotsFile, Validators
from citewatch.models.urls import route_of, without_fragment, without_viewer
from citewatch.settings import Settings
from citewatch.tasks.fetch.destinations import Destinations, Resolver
from citewatch.tasks.fetch.pace import Pacer
from citewatch.tasks.fetch.policy import Policy
from citewatch.tasks.fetch.redirects import RedirectChain, redirect_target, refresh_target
from citewatch.tasks.fetch.retries import Retrier
from citewatch.tasks.fetch.robots import Robots
from citewatch.tasks.fetch.sender import BodyReader, PageRequest, Response, Sender


class Client:
    def __init__(
        self, settings: Settings, robots: Iterable[RobotsFile], pacer: Pacer, resolver: Resolver
    ) -> None:
        self._policy = Policy(settings.fetch)
        self._sender = Sender(Destinations(self._policy, resolver), settings.user_agent)
        self._pacer, self._gate = pacer, pacer.gate
        self._retrier = Retrier()
        self._obey_robots = settings.fetch.robots
        self.robots = Robots(self._download_robots, robots)

    def page(
        self, url: str, chain: RedirectChain, read: BodyReader, validators: Validators | None = None
    ) -> Response:
        """The reply at the end of `url`'s redirects and meta refreshes."""

        def hop(request: PageRequest) -> Response:
            reply = self._send_politely(_conditional(request, validators), chain, read)
            chain.note_freshness(fresh_for(reply.headers))
            return reply

        while True:
            reply = self._follow(PageRequest(url), chain, hop)
            target = refresh_target(reply, chain.urls[-1])
            if target is None:
                return reply
            url = target

    def resource(self, request: PageRequest, chain: RedirectChain, read: BodyReader) -> Response:
        """The reply at the end of the redirects of a request that a rendered page made."""
        # They are parts of one visit, and the page would be read unfinished while they waited.
        return self._follow(
            request, chain, partial(self._send_politely, chain=chain, read=read, is_paced=False)
        )

    def location(self, url: str, chain: RedirectChain) -> str | None:
        """Where `url` redirects. No page is read, so robots.txt is not asked."""
        request = self._admit(PageRequest(url), chain)
        with chain.deadline.queue_for(self._gate.slot(_host(request))):
            return redirect_target(self._send(request, chain, lambda *_: None), request.url)

    def close(self) -> None:
        self._sender.close()

    def _download_robots(self, url: str, chain: RedirectChain, read: BodyReader) -> Response:
        # This runs in the slot of the page that needs it. Waiting for a second one could deadlock.
        return self._follow(PageRequest(url), chain, partial(self._send, chain=chain, read=read))

    def _follow(
        self, request: PageRequest, chain: RedirectChain, hop: Callable[[PageRequest], Response]
    ) -> Response:
        while True:
            request = self._admit(request, chain)
            reply = hop(request)
            target = redirect_target(reply, request.url)
            if target is None:
                return reply
            request = _redirected(request, target, reply.status)

    def _admit(self, request: PageRequest, chain: RedirectChain) -> PageRequest:
        if refusal := self._policy.url_refusal(request.url):
            raise TransferError(Cause.of("redirect_refused", refusal) if chain.urls else refusal)
        url = without_fragment(without_viewer(URL(request.url)).href)
        chain.route = route_of(request.url) or chain.route
        chain.visit(request.method, url)
        return replace(request, url=url)

    def _send_politely(
        self, request: PageRequest, chain: RedirectChain, read: BodyReader, *, is_paced: bool = True
    ) -> Response:
        url = URL(request.url)
        with chain.deadline.queue_for(self._gate.slot(_host(request))):
            delay = self.robots.require(url, chain.deadline) if self._obey_robots else 0.0
            wait = partial(self._pacer.wait, url, delay, chain.deadline) if is_paced else None
            return self._send(request, chain, read, wait)

    def _send(
        self,
        request: PageRequest,
        chain: RedirectChain,
        read: BodyReader,
        wait: Callable[[], None] | None = None,
    ) -> Response:
        """`wait` comes before each attempt."""

        def note_and_read(response: httpx.Response, deadline: Deadline) -> bytes | None:
            # Noted first, so that a body that fails still has its status on record.
            chain.status = response.status_code
            return read(response, deadline)

        def attempt() -> Response:
            if wait:
                wait()
            return self._sender.send(request, chain.cookies, chain.deadline, note_and_read)

        repeatable = request.method == "GET"
        reply = (
            self._retrier.send(URL(request.url).origin, attempt, chain.deadline) if repeatable else attempt()
        )
        chain.connected_to(reply.addresses)
        return reply


def _host(request: PageRequest) -> str:
    return URL(request.url).hostname.rstrip(".")


def _redirected(request: PageRequest, target: str, status: int) -> PageRequest:
    # A page's own headers may hold a token that is meant for one origin.
    headers = request.headers if target.startswith(f"{URL(request.url).origin}/") else {}
    if status in (307, 308):
        return replace(request, url=target, headers=headers)
    return PageRequest(target, headers=headers)


def _conditional(request: PageRequest, validators: Validators | None) -> PageRequest:
    if validators is None or validators.url != request.url:
        return replace(request, headers={})
    headers = {"If-None-Match": validators.etag, "If-Modified-Since": validators.last_modified}
    return replace(request, headers={name: value for name, value in headers.items() if value})
