"""Where a reply sends us next, and the record of where a fetch has been."""

import re
from dataclasses import dataclass, field

import httpx
from w3lib.encoding import html_to_unicode

from citewatch.causes import Cause
from citewatch.http.deadline import Deadline
from citewatch.http.errors import TransferError, excerpt
from citewatch.models.urls import parse_url, without_fragment
from citewatch.tasks.fetch.sender import Response

MAX_REDIRECTS = 20
_REDIRECT_STATUSES = {301, 302, 303, 307, 308}
# A slower refresh is a ticker or a session timeout, on a page that is meant to be read.
_MAX_REFRESH_DELAY = 10
_REFRESH_WITHIN = 1 << 16
_MENTIONS_REFRESH = re.compile(rb"http-equiv\s*=\s*[\"']?refresh", re.IGNORECASE)


@dataclass
class RedirectChain:
    """One fetch's way from the requested URL to the last."""

    deadline: Deadline
    cookies: httpx.Cookies = field(default_factory=httpx.Cookies)
    urls: list[str] = field(default_factory=list)
    addresses: list[str] = field(default_factory=list)
    status: int | None = None
    route: str = ""
    """As in a browser, it lasts through redirects that give no other."""
    fresh_for: float | None = None
    _visits: set[tuple[str, ...]] = field(default_factory=set)

    def visit(self, method: str, url: str) -> None:
        # Coming back with a new cookie is how many sites let a visitor in, and no loop.
        visit = (method, url, *sorted(str(cookie) for cookie in self.cookies.jar))
        if visit in self._visits:
            raise TransferError(Cause.of("redirect_loop", url=excerpt(url)))
        if len(self.urls) > MAX_REDIRECTS:
            raise TransferError(Cause.of("too_many_redirects", limit=MAX_REDIRECTS))
        self._visits.add(visit)
        self.urls.append(url)
        self.status = None

    def note_freshness(self, seconds: float | None) -> None:
        if seconds is not None:
            self.fresh_for = seconds if self.fresh_for is None else min(seconds, self.fresh_for)

    def connected_to(self, addresses: list[str]) -> None:
        self.addresses += [address for address in addresses if address not in self.addresses]


def redirect_target(reply: Response, url: str) -> str | None:
    if reply.status not in _REDIRECT_STATUSES or not reply.location:
        return None
    target = parse_url(reply.location, url)
    if target is None:
        raise TransferError(Cause.of("invalid_redirect", status=reply.status))
    return target.href


def refresh_target(reply: Response, url: str) -> str | None:
    """Where an HTML page's meta refresh promptly leads, if that is another page."""
    start = (reply.body or b"")[:_REFRESH_WITHIN]
    if not reply.is_html or not _MENTIONS_REFRESH.search(start):
        return None
    from w3lib.html import get_meta_refresh  # Slow to import, and few pages need it.

    delay, target = get_meta_refresh(html_to_unicode(reply.headers.get("Content-Type"), start)[1], url)
    if delay is None or target is None or delay > _MAX_REFRESH_DELAY:
        return None
    return target if without_fragment(target) != url else None
