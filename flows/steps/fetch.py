"""From URLs to stored documents: check the cache, fetch what is missing, convert, write."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import partial
from math import ceil
from pathlib import Path
from uuid import UUID

from prefect.futures import PrefectFuture

from citewatch.flows.runtime.context import RunContext
from citewatch.flows.runtime.privacy import keep_files_private
from citewatch.flows.runtime.waiting import as_they_finish
from citewatch.flows.steps.files import files_of, read_files
from citewatch.flows.steps.question_state import QuestionState
from citewatch.flows.steps.retrieved_pages import RetrievedPages
from citewatch.flows.steps.same_text import as_stored
from citewatch.models.page_load import CacheCheck, PageBatch, PageLoad
from citewatch.models.retrieval import RobotsFile
from citewatch.models.urls import hostname
from citewatch.orchestration.task import opaque
from citewatch.tasks import cache as cache_task
from citewatch.tasks.convert.task import convert
from citewatch.tasks.fetch.task import fetch, render
from citewatch.tasks.write import write

# A task run costs Prefect about as much as converting a page, so many pages share one.
MOST_TASKS = 10
LARGEST_BATCH = 100
_NOTED_DELAY = 2


Fetches = Sequence[PrefectFuture[PageBatch]]


def start_reading(
    run: RunContext, pages: RetrievedPages, states: Sequence[QuestionState]
) -> tuple[CacheCheck, Fetches]:
    """check the cache ─► fetch, for the chosen pages of all the questions together"""
    queues = {id(state.queue): state.queue for state in states}.values()
    urls = dict.fromkeys(url for queue in queues for url in queue.chosen.values())
    live = {url for queue in queues for url in set(queue.chosen.values()) - queue.from_library}
    files = files_of(state.inquiry for state in states)
    pages.hold_only(urls)
    cache = check_cache(run, pages.lacking(urls), files, urls.keys() - live)
    return cache, fetch_missing(run, cache)


def check_cache(
    run: RunContext, urls: Sequence[str], files: Sequence[Path] = (), stored: Collection[str] = ()
) -> CacheCheck:
    """A URL that names one of `files` is read from the disk, and one of `stored` from the store. Both are found."""
    keep_files_private(run.settings, urls)
    run.progress.add("reading", pages=len(urls))
    paths = {path.as_uri(): path for path in files}
    cache = read_files(run.store, run.settings, [paths[url] for url in urls if url in paths])
    if kept := [url for url in urls if url in stored and url not in paths]:
        from citewatch.flows.steps.library import read_stored

        cache = cache.joined(read_stored(run.store, run.settings, kept))
    if remote := [url for url in urls if url not in paths and url not in stored]:
        max_age = run.settings.cache.max_age
        cache = cache.joined(cache_task.check_cache(opaque(remote), max_age, opaque(run.settings), run.store))
    return cache


def fetch_missing(run: RunContext, cache: CacheCheck) -> Fetches:
    """Returns as soon as the fetches are under way."""
    workers = run.workers
    workers.use_robots(cache.robots)
    _note_crawl_delays(run, cache.robots, cache.missing)
    if cache.missing:
        workers.start_converters(len(cache.missing))
    return [
        workers.submit(fetch, batch=batch, fetchers=workers.fetchers) for batch in _batches(cache.missing)
    ]


def convert_and_write(
    run: RunContext, cache: CacheCheck, fetches: Fetches, *, crawls: bool = False
) -> list[PageLoad]:
    """Converts each batch as it arrives, and writes as it goes, so that an interrupted run loses little."""
    loads: dict[str, PageLoad] = {}

    def done(finished: Sequence[PageLoad]) -> None:
        for load in finished:
            loads[load.url] = load
            if load.body:
                load.body.release()
        run.progress.add(pages_done=len(finished), cache_hits=sum(load.cache == "hit" for load in finished))

    def start_converting(batch: PageBatch, fetch_id: UUID | None) -> PrefectFuture[PageBatch]:
        in_a_browser = partial(render, run.workers.fetchers) if run.settings.fetch.render else None
        made_by = {"batch": fetch_id} if fetch_id else None
        return run.workers.submit(
            convert, made_by, batch=batch, converters=run.workers.converters, render=in_a_browser
        )

    done([load for load in cache.found if not load.body])
    unconverted = _batches([load for load in cache.found if load.body])
    with run.store.explaining_faults():  # Large bodies wait in temporary files, on a disk that can fill.
        for ready in as_they_finish(fetches, then=start_converting, ready=unconverted):
            converted = [load for batch in ready for load in batch.loads]
            if run.watch:
                converted = [
                    as_stored(load, cache.documents, run.store.bodies, crawls=crawls) for load in converted
                ]
            robots = [file for batch in ready for file in batch.robots]
            _note_crawl_delays(run, robots, cache.missing)
            write(PageBatch(converted, robots), run.store)
            done(converted)
    # In the order of asking, not of arriving, so that a run is the same however its pages race.
    return [loads[url] for url in cache.urls]


def _note_crawl_delays(run: RunContext, robots: Sequence[RobotsFile], missing: Sequence[PageLoad]) -> None:
    """So that a long wait does not look like a hang."""
    for file in robots if run.settings.fetch.robots and len(missing) > 1 else ():
        if (
            "delay" in file.text.lower()
            and sum(load.url.startswith(f"{file.origin}/") for load in missing) > 1
        ):
            from citewatch.tasks.fetch.robots import crawl_delay, parse_rules

            if (seconds := crawl_delay(parse_rules(file.text))) >= _NOTED_DELAY:
                run.progress.note(
                    f"{hostname(file.origin)} asks for {seconds:g} s between pages (Crawl-delay)."
                )


def _batches(loads: Sequence[PageLoad]) -> list[PageBatch]:
    """Hosts take turns, so that one host's queue never holds all the threads."""
    seen: Counter[str | None] = Counter()

    def turn(load: PageLoad) -> int:
        host = hostname(load.url)
        seen[host] += 1
        return seen[host]

    ordered = sorted(loads, key=turn)
    size = min(ceil(len(ordered) / MOST_TASKS), LARGEST_BATCH) or 1
    return [PageBatch(ordered[start : start + size]) for start in range(0, len(ordered), size)]
