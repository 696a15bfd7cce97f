"""From the end of a chain to its record."""

import httpx

from citewatch.causes import Cause, status_cause
from citewatch.http.retry import retry_after
from citewatch.http.sec import is_sec
from citewatch.http.wikimedia import is_wikimedia
from citewatch.models.base import now
from citewatch.models.parts import Pager
from citewatch.models.retrieval import Fetched
from citewatch.models.urls import hostname
from citewatch.settings import Settings
from citewatch.tasks.fetch.redirects import RedirectChain
from citewatch.tasks.fetch.sender import Response

# Other successes carry no whole page: 202 is a promise or a bot check, 204 is empty, 206 is a part.
PAGE_STATUSES = {200, 203}


def record_response(url: str, chain: RedirectChain, reply: Response) -> Fetched:
    if reply.status not in PAGE_STATUSES and not (reply.status == 304 and reply.conditional):
        return record_outcome(url, chain, _refusal(reply))
    return record_outcome(url, chain).replace(
        content_type=reply.headers.get("Content-Type"),
        etag=reply.headers.get("ETag"),
        last_modified=reply.headers.get("Last-Modified"),
        pager=_pager(reply),
        fresh_for=chain.fresh_for,
        body=reply.body,
    )


def record_outcome(url: str, chain: RedirectChain, cause: Cause | None = None) -> Fetched:
    return Fetched(
        requested_url=url,
        final_url=chain.urls[-1] if chain.urls else None,
        redirects=chain.urls[:-1],
        retrieved_at=now(),
        outcome=cause.outcome if cause else "ok",
        cause=cause,
        http_status=chain.status,
        addresses=chain.addresses,
    )


def with_contact_cure(fetched: Fetched, settings: Settings) -> Fetched:
    if fetched.outcome != "http_error" or fetched.http_status not in (403, 429):
        return fetched
    host, wikipedia = hostname(fetched.final_url) or "", settings.engine.get("wikipedia")
    if is_sec(host) and "@" not in (settings.contact or ""):
        return fetched.failed(Cause.of("email_wanted", fetched.cause))
    if settings.contact:
        return fetched
    if is_wikimedia(host) or (wikipedia and host == hostname(wikipedia.base_url)):
        return fetched.failed(Cause.of("contact_wanted", fetched.cause))
    if fetched.http_status == 403:
        return fetched.failed(Cause.of("contact_may_help", fetched.cause))
    return fetched


def _pager(reply: Response) -> Pager | None:
    """An API names its list's other pages in the `Link` header. A web page may name its next chapter there."""
    is_web_page = reply.status != 304 and reply.is_html  # A 304's own type says nothing.
    if is_web_page or "Link" not in reply.headers:
        return None
    links = httpx.Response(reply.status, headers={b"Link": reply.headers["Link"].encode()}).links.values()
    urls = {rel: link["url"] for link in links for rel in link.get("rel", "").lower().split()}
    previous, following = urls.get("prev") or urls.get("previous"), urls.get("next")
    return Pager(previous, following, is_numbered=True) if previous or following else None


def _refusal(reply: Response) -> Cause:
    cause, seconds = status_cause(reply.status), retry_after(reply.headers)
    return Cause.of("asked_to_wait", cause, seconds=f"{seconds:.0f}") if seconds else cause
