"""Leads for a crawl from a site's sitemaps and llms.txt. Like robots.txt, these are no pages, and never cited."""

from collections.abc import Sequence

from citewatch.flows.runtime.context import RunContext
from citewatch.models.answer import Gap
from citewatch.models.base import now
from citewatch.models.page_load import PageBatch, PageLoad
from citewatch.models.parts import Body
from citewatch.models.retrieval import Retrieval, RobotsFile
from citewatch.models.urls import web_url
from citewatch.orchestration.task import result_of
from citewatch.storage.pages import load_robots, save_robots
from citewatch.tasks.cache import ROBOTS_MAX_AGE
from citewatch.tasks.crawl.frontier import Frontier
from citewatch.tasks.crawl.site_lists import list_text, read_list, usual_lists
from citewatch.tasks.fetch.task import fetch_site_lists

MOST_LISTS = 12
"""For each address to crawl."""
_ABSENT = (401, 403, 404, 410)


def read_site_lists(run: RunContext, frontier: Frontier, starts: Sequence[Retrieval]) -> list[Gap]:
    """Adds their pages to `frontier`. The gap names the lists that are there and could not be read."""
    reached = [each for each in starts if each.http_status]
    waiting = _usual_places(run, frontier, reached)
    asked: set[str] = set()
    faults: list[str] = []
    while waiting := [url for url in dict.fromkeys(waiting) if url not in asked and frontier.is_on_site(url)]:
        room = MOST_LISTS * len(reached) - len(asked)
        if room <= 0:
            faults.append(f"{len(waiting):,} more sitemaps, since a crawl reads {MOST_LISTS}")
            break
        urls = frontier.best_lists(waiting)[:room]
        asked.update(urls)
        for url, text in _texts(run, urls, faults).items():
            listed = read_list(text, url)
            frontier.add(listed.pages, url, steps=1)
            waiting += listed.sitemaps
    return [Gap.of("site_list_unread", lists="; ".join(faults))] if faults else []


def _usual_places(run: RunContext, frontier: Frontier, starts: Sequence[Retrieval]) -> list[str]:
    folders = {each: web_url(each) for each in (frontier.folders[start.requested_url] for start in starts)}
    origins = {folder: parsed.origin for folder, parsed in folders.items() if parsed}
    with run.store.reading() as db:
        robots = load_robots(db, list(origins.values()), now() - ROBOTS_MAX_AGE)
    texts = {each.origin: each.text for each in robots}
    return [url for folder, origin in origins.items() for url in usual_lists(folder, texts.get(origin, ""))]


def _texts(run: RunContext, urls: Sequence[str], faults: list[str]) -> dict[str, str]:
    """In the order of `urls`. They are cached beside the robots.txt files, an absent one as empty text."""
    settings = run.settings
    with run.store.reading() as db:
        cached = load_robots(db, urls, min(run.started_at, now() - settings.cache.max_age))
    texts, learned = {each.origin: each.text for each in cached}, []
    if missing := [PageLoad(url=url) for url in urls if url not in texts]:
        task = run.workers.submit(fetch_site_lists, batch=PageBatch(missing), fetchers=run.workers.fetchers)
        for load in result_of(task).loads:
            fetched = load.fetched
            assert fetched
            if load.body:
                body = Body(data=load.body.unpack(), content_type=fetched.content_type, url=load.url)
                texts[load.url] = list_text(body, settings.fetch.max_bytes)
                load.body.release()
            elif fetched.http_status in _ABSENT or fetched.outcome == "robots":
                texts[load.url] = ""
            else:
                faults.append(f"{load.url} ({fetched.detail})")
                continue
            learned.append(RobotsFile(origin=load.url, text=texts[load.url], fetched_at=now()))
    if learned:
        with run.store.writing() as db:
            save_robots(db, learned)
    return {url: texts[url] for url in urls if url in texts}
