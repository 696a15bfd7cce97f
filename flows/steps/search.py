"""Searching: a task for each engine and query, behind the search cache."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from prefect import unmapped
from prefect.futures import PrefectFuture

from citewatch.flows.runtime.context import RunContext
from citewatch.flows.runtime.privacy import keep_files_private
from citewatch.flows.runtime.waiting import as_they_finish
from citewatch.flows.steps.plan import PlannedSearch
from citewatch.flows.steps.search_cache import keep_searches, reusable_searches
from citewatch.models.answer import Gap
from citewatch.models.search import Discovery, Query
from citewatch.orchestration.task import opaque


class Searches:
    """The searches of one run, numbered in the order in which they are made."""

    def __init__(self, run: RunContext, captures: Sequence[Path] = (), made: int = 0) -> None:
        self._run, self._capture_files, self._count = run, captures, made
        self.stopped_by: Gap | None = None
        """Why no more are made."""

    @cached_property
    def captures(self) -> list[Discovery]:
        first, self._count = self._count, self._count + len(self._capture_files)
        return _read_captures(self._run, self._capture_files, first)

    def results(self, planned: Iterable[PlannedSearch]) -> dict[Query, Discovery]:
        wanted = {each.query: each for each in planned}
        first, self._count = self._count, self._count + len(wanted)
        return dict(zip(wanted, _search(self._run, list(wanted.values()), first), strict=True))


def _search(run: RunContext, planned: Sequence[PlannedSearch], first_number: int) -> list[Discovery]:
    """In the order of `planned`. What was paid for is stored as it comes, and waits for no slower engine."""
    asked = {f"search-{number}": each for number, each in enumerate(planned, first_number)}
    if not asked:
        return []
    from citewatch.tasks.search import task as tasks

    found: dict[str, Discovery] = {}

    def keep(discoveries: Sequence[Discovery]) -> None:
        marked = [each.marked(led_by=asked[each.search.search_id].led_by) for each in discoveries]
        _keep(run, marked)
        found.update((each.search.search_id, each) for each in marked)

    run.progress.add("searching", searches=len(asked))
    cached = reusable_searches(run.store, run.settings, {key: each.query for key, each in asked.items()})
    run.progress.add(searches_done=len(cached))
    keep(list(cached.values()))
    if missing := [search_id for search_id in asked if search_id not in cached]:
        futures = tasks.search.map([asked[each].query for each in missing], missing, unmapped(run.searcher))
        run.workers.start_converters()
        for ready in _counted(run, futures):
            keep(ready)
    return [found[search_id] for search_id in asked]


def _read_captures(run: RunContext, paths: Sequence[Path], first_number: int) -> list[Discovery]:
    if not paths:
        return []
    from citewatch.tasks.search.capture import discovery_from_capture, read_capture
    from citewatch.tasks.search.registry import engine_secrets
    from citewatch.tasks.search.task import collect

    secrets, discoveries = engine_secrets(run.settings), []
    for number, path in enumerate(paths, first_number):
        discovery = discovery_from_capture(read_capture(path), f"search-{number}", secrets)
        # Only to resolve its /goto links. A pending one is left for `resume`.
        is_observed = discovery.search.state == "observed"
        discoveries.append(collect(opaque(discovery), run.searcher) if is_observed else discovery)
    _keep(run, discoveries)
    return discoveries


def collect_pending(run: RunContext, pending: Sequence[Discovery]) -> list[Discovery]:
    from citewatch.tasks.search.task import collect

    run.progress.add("searching", searches=len(pending))
    collected = []
    for ready in _counted(run, collect.map(opaque(pending), unmapped(run.searcher))):
        _keep(run, ready)
        collected += ready
    return collected


def _keep(run: RunContext, discoveries: Sequence[Discovery]) -> None:
    keep_files_private(run.settings, (lead.url for found in discoveries for lead in found.candidates))
    if run.held_searches is None:
        keep_searches(run.store, run.settings, run.run_id, discoveries)
    else:
        run.held_searches.update((each.search.search_id, each) for each in discoveries)


def _counted(run: RunContext, futures: Sequence[PrefectFuture[Discovery]]) -> Iterator[list[Discovery]]:
    for future in futures:
        future.add_done_callback(lambda _: run.progress.add(searches_done=1))
    return as_they_finish(futures)
