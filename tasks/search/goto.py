"""Google's /goto links. Their token cannot be decoded, so Google is asked where each one leads."""

import re
from concurrent.futures import ThreadPoolExecutor

from citewatch.causes import Cause
from citewatch.http.deadline import Deadline
from citewatch.http.errors import TransferError
from citewatch.models.search import Candidate
from citewatch.models.urls import web_url
from citewatch.settings import Settings

UNRESOLVED = "unresolved_goto_link"
_GOOGLE = re.compile(r"(www\.)?google\.(com|com?\.[a-z]{2}|[a-z]{2})")


def resolve_goto_links(rows: list[Candidate], settings: Settings, deadline: Deadline) -> list[Candidate]:
    origin = settings.search.google_url
    links = {row.ordinal: link for row in rows if (link := _goto_link(row, origin))}
    if not links:
        return rows
    from citewatch.tasks.fetch.fetcher import Fetcher

    # The host lists are about sources. They judge where a link leads, in selection, and not Google.
    no_lists = settings.fetch.model_copy(update={"allow_hosts": [], "deny_hosts": []})
    with Fetcher(settings.model_copy(update={"fetch": no_lists})) as fetcher:

        def locate(link: str) -> str | None:
            try:
                return deadline.call(lambda: fetcher.location(link)) if deadline.remaining else None
            except TransferError:
                return None

        with ThreadPoolExecutor(settings.fetch.per_host) as pool:
            targets = dict(zip(links, pool.map(locate, links.values()), strict=True))
    return [_resolved(row, targets[row.ordinal]) if row.ordinal in links else row for row in rows]


def _goto_link(row: Candidate, origin: str) -> str | None:
    url = web_url(row.url, origin)
    if (
        url is None
        or url.pathname != "/goto"
        or row.resolved_url
        or row.exclusion_reason == "duplicate_exact_url"
    ):
        return None
    on_google = url.origin == origin or _GOOGLE.fullmatch(url.hostname)
    return f"{origin}/goto{url.search}" if on_google else None


def _resolved(row: Candidate, target: str | None) -> Candidate:
    url = web_url(target)
    # Google sends those whom it doubts to a page of its own.
    if (
        url is None
        or url.hostname.startswith("consent.google.")
        or (_GOOGLE.fullmatch(url.hostname) and url.pathname.startswith(("/sorry", "/goto")))
    ):
        return row.excluded(Cause.of(UNRESOLVED))
    return row.replace(
        resolved_url=url.href,
        hostname=url.hostname,
        review_state="needs_review",
        exclusion_reason=None,
        cause=None,
    )
