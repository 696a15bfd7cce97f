"""Crawling: reading a site a few pages at a time, each time those that look most promising."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from citewatch.causes import Cause
from citewatch.flows.runtime.context import RunContext
from citewatch.flows.runtime.models import Models
from citewatch.flows.steps.candidate_queue import CandidateQueue, url_candidate
from citewatch.flows.steps.fetch import check_cache, convert_and_write, fetch_missing
from citewatch.flows.steps.question_state import QuestionState
from citewatch.flows.steps.retrieved_pages import RetrievedPages
from citewatch.flows.steps.select import pages_left
from citewatch.flows.steps.site_lists import read_site_lists
from citewatch.models.answer import Gap
from citewatch.models.parts import Body
from citewatch.models.retrieval import Retrieval
from citewatch.models.search import Candidate
from citewatch.models.urls import page_url, route_of
from citewatch.settings.fetch import FetchSettings
from citewatch.storage.bodies import Bodies
from citewatch.storage.pages import load_pages
from citewatch.tasks.crawl.frontier import Frontier
from citewatch.tasks.crawl.leads import Lead
from citewatch.tasks.crawl.links import SiteLink, links_of
from citewatch.tasks.editions import current_address

MOST_UNREAD_LISTED = 50
# A page that the policy or robots.txt refuses is never asked for, so it is free. So many may be met.
MOST_REFUSED = 100


def crawl_sites(
    run: RunContext, pages: RetrievedPages, models: Models, state: QuestionState
) -> QuestionState:
    """The state with the pages that were read as chosen candidates, and the best of the rest as unread ones.

    It takes its whole share of `max_pages` before the first round, and later rounds leave the site alone.
    """
    inquiry = state.inquiry
    if not inquiry.crawl or state.rounds or state.has_selected:
        return state
    frontier = Frontier(state.question, models.ranker)
    budget = _share(state.queue, run.settings.fetch)
    read = frontier.start_at([page_url(url) for url in inquiry.crawl], budget)
    _read(run, pages, frontier, read)
    gaps = []
    if spare := budget - _cost(pages, read):
        gaps = read_site_lists(run, frontier, [pages.retrieval(lead.url) for lead in read])
    while spare > 0 and not _is_overdue(run, pages, read) and len(read) - _cost(pages, read) < MOST_REFUSED:
        if not (leads := frontier.take(spare)):
            break
        _read(run, pages, frontier, leads)
        read += leads
        spare = budget - _cost(pages, read)
    unread = frontier.ranked()
    if unread:
        gaps.append(_unread_gap(run, len(unread), is_overdue=_is_overdue(run, pages, read)))
    queue = _with_leads(state.queue, pages, frontier, read, unread[:MOST_UNREAD_LISTED])
    return state.replace(queue=queue).with_gaps(gaps)


def _share(queue: CandidateQueue, settings: FetchSettings) -> int:
    """The user's own URLs come first, and search results get up to half of the rest."""
    given = {each.url for each in queue.unread if each.found_via == "url"}
    found = sum(each.found_via in ("search", "capture", "library") for each in queue.unread)
    left = max(0, pages_left(queue, settings) - len(given))
    return left - min(found, left // 2)


def _cost(pages: RetrievedPages, leads: Sequence[Lead]) -> int:
    retrievals = (pages.retrieval(lead.url) for lead in leads)
    return sum(each.outcome not in ("robots", "blocked") or bool(each.redirects) for each in retrievals)


def _is_overdue(run: RunContext, pages: RetrievedPages, read: Sequence[Lead]) -> bool:
    """No time is left, or none in which the site's Crawl-delay allows another page."""
    causes = (pages.retrieval(lead.url).cause for lead in read)
    return run.seconds_left <= 0 or any(cause and cause.code == "crawl_delay" for cause in causes)


def _read(run: RunContext, pages: RetrievedPages, frontier: Frontier, leads: Sequence[Lead]) -> None:
    urls = [lead.url for lead in leads]
    cache = check_cache(run, pages.lacking(urls))
    pages.add(convert_and_write(run, cache, fetch_missing(run, cache), crawls=True), cache.documents)
    with run.store.reading() as db:
        headers = {url: page.fetched.content_type for url, page in load_pages(db, urls).items()}
    for lead in leads:
        frontier.arrived(lead, pages.retrieval(lead.url).url)
    for lead in leads:
        page = pages.retrieval(lead.url)
        if (document := pages.document(page)) and (current := current_address(page.url, document)):
            frontier.note_old(lead, current)
        # From the bytes, so that a page of menus with no text of its own leads on too.
        if page.content_sha256 and frontier.covers(page.url):
            content_type = headers.get(lead.url, page.media_type)
            links = _links(run.store.bodies.folder, page.content_sha256, content_type, page.url)
            if not run.settings.fetch.render:
                links = [link for link in links if not route_of(link.url)]
            frontier.add(links, lead.url, lead.steps + 1)


@lru_cache(maxsize=64)  # The questions of a table, or of one server, meet the same indexes.
def _links(bodies: Path, sha256: str, content_type: str | None, url: str) -> list[SiteLink]:
    data = Bodies(bodies).read(sha256)
    return links_of(Body(data=data, content_type=content_type, url=url)) if data else []


def _unread_gap(run: RunContext, unread: int, *, is_overdue: bool) -> Gap:
    if is_overdue:
        return Gap.of("crawl_overdue", count=unread)
    return Gap.of("crawl_cut", count=unread, limit=run.settings.fetch.max_pages)


def _with_leads(
    queue: CandidateQueue, pages: RetrievedPages, frontier: Frontier, read: list[Lead], unread: list[Lead]
) -> CandidateQueue:
    leads = [*read, *unread]
    ids = dict(zip((lead.url for lead in leads), queue.next_ids(), strict=False))
    retrievals = {lead.url: pages.retrieval(lead.url) for lead in read}
    candidates = [
        _candidate(lead, place, ids.get(lead.origin or ""), retrievals.get(lead.url), frontier)
        for place, lead in enumerate(leads)
    ]
    chosen = {ids[each.url]: each.url for each in candidates[: len(read)] if each.review_state != "excluded"}
    return queue.with_new(candidates).replace(chosen=queue.chosen | chosen)


def _candidate(
    lead: Lead, place: int, led_by: str | None, page: Retrieval | None, frontier: Frontier
) -> Candidate:
    candidate = url_candidate(lead.url, "crawl", place, title=lead.label or None, led_by=led_by)
    if page and page.content_sha256 and not frontier.covers(page.url):
        return candidate.excluded(Cause.of("outside_crawl", url=page.url))
    listed = f"listed in {lead.origin}; " if lead.origin and not led_by else ""
    cause = None if page else Cause.of("outranked_in_crawl")
    verdict = cause.detail if cause else "chosen"
    return candidate.replace(selection_reason=f"{verdict}; {listed}{lead.merits}", cause=cause)
