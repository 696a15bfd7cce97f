"""A table's or a brief's searches: each made once, within a cap, and none after the engines have stopped serving."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from citewatch.flows.runtime.context import RunContext
from citewatch.flows.steps.plan import PlannedSearch
from citewatch.flows.steps.search import Searches, collect_pending
from citewatch.models.answer import Gap
from citewatch.models.search import Discovery, Query
from citewatch.report.problems import engine_and_ending
from citewatch.storage.tables import load_discoveries, searched_queries

# A search's time includes its wait for a turn at the engine, so only a few may wait at once.
_AT_ONCE = 10
_FAILURES_IN_A_ROW = 6


class TableSearches(Searches):
    """It remembers only ids. The results stay in the store."""

    def __init__(self, run: RunContext, captures: Sequence[Path], made: int) -> None:
        """`made` counts those of an earlier attempt."""
        super().__init__(run, captures, made)
        self._room = run.settings.limits.table_searches
        self._failures = 0
        self.known: dict[Query, str] = self._from_before() if made else {}

    def results(self, planned: Iterable[PlannedSearch]) -> dict[Query, Discovery]:
        """Those that were not made are missing, and `stopped_by` says why."""
        wanted = {each.query: each for each in planned}
        found = self._stored([query for query in wanted if query in self.known])
        waiting = [each for query, each in wanted.items() if query not in found]
        while waiting and not self.stopped_by:
            if self._room <= 0:
                cap = self._run.settings.limits.table_searches
                self.stopped_by = Gap.of("table_search_limit", limit=cap)
                break
            size = min(_AT_ONCE, self._room)
            found |= self._search(waiting[:size])
            waiting = waiting[size:]
        return found

    def _search(self, planned: Sequence[PlannedSearch]) -> dict[Query, Discovery]:
        found = super().results(planned)
        for query, discovery in found.items():
            ending = discovery.search
            self.known[query] = ending.search_id
            if not ending.cached:
                self._room -= 1
                self._failures = self._failures + 1 if ending.has_failed and not ending.partial else 0
        if self._failures >= _FAILURES_IN_A_ROW:
            last = next(each.search for each in reversed(found.values()) if each.search.has_failed)
            detail = f"{self._failures} searches in a row failed. {engine_and_ending(last)}"
            self.stopped_by = Gap(reason="search_failed", detail=detail, cause=last.cause)
        return found

    def _stored(self, queries: Sequence[Query]) -> dict[Query, Discovery]:
        if not queries:
            return {}
        with self._run.store.reading() as db:
            stored = load_discoveries(db, self._run.run_id, [self.known[query] for query in queries])
        return {query: stored[self.known[query]] for query in queries}

    def _from_before(self) -> dict[Query, str]:
        """What was paid for is kept however old it is, and collected if it was pending."""
        with self._run.store.reading() as db:
            made = searched_queries(db, self._run.run_id)
            waiting = [each.search_id for each in made.values() if each.state == "pending"]
            pending = list(load_discoveries(db, self._run.run_id, waiting).values())
        for start in range(0, len(pending), _AT_ONCE):
            collected = collect_pending(self._run, pending[start : start + _AT_ONCE])
            made |= {each.query: each.search for each in collected if each.query}
        return {query: each.search_id for query, each in made.items() if each.partial or not each.has_failed}
