"""Searching outside a run, for the command and for agents. It fetches nothing, and does without Prefect."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from citewatch.flows.steps.library import LibrarySearch
from citewatch.flows.steps.search_cache import keep_searches, reusable_searches
from citewatch.models.search import Discovery, Query
from citewatch.settings import Settings
from citewatch.storage.database import Store
from citewatch.storage.runs import new_run_id
from citewatch.tasks.search.searcher import Searcher


def search_alone(queries: list[Query], settings: Settings, tell: Callable[[str], None]) -> list[Discovery]:
    store, run_id = Store(settings.home), new_run_id()
    store.check_usable()
    asked = {f"search-{place}": query for place, query in enumerate(queries)}
    found = reusable_searches(store, settings, asked)
    missing = [search_id for search_id in asked if search_id not in found]
    library = LibrarySearch(store, settings, tell)
    with ThreadPoolExecutor(len(queries)) as threads, Searcher(settings, run_id, library) as searcher:
        fresh = list(threads.map(lambda search_id: searcher.search(asked[search_id], search_id), missing))
    keep_searches(store, settings, run_id, fresh)
    found.update(zip(missing, fresh, strict=True))
    return [found[search_id] for search_id in asked]
