"""Searching: a task for each engine and query, behind the search cache."""

from collections.abc import Mapping, Sequence

from prefect import unmapped
from prefect.futures import PrefectFuture

from citewatch.flows.study import Study
from citewatch.models.base import now
from citewatch.models.search import Discovery, Query
from citewatch.storage.searches import cached_searches, save_searches
from citewatch.tasks.search.capture import discovery_from_capture, read_capture
from citewatch.tasks.search.registry import cache_key, engine_secrets
from citewatch.tasks.search.task import collect, search
from citewatch.tasks.step import whole


def run_searches(study: Study, texts: Mapping[str, str | None]) -> None:
    """`texts` maps each query to what led to it, if anything did."""
    run, first = study.run, len(study.ledger.discoveries)
    asked = {f"search-{first + place}": query for place, query in enumerate(_within_limit(study, texts))}
    if not asked:
        return
    run.progress.set(step="searching")
    run.progress.add(searches=len(asked))
    keys = {search_id: cache_key(query, run.settings) for search_id, query in asked.items()}
    with run.store.reading() as db:
        cached = cached_searches(db, list(keys.values()), now() - run.settings.cache.search_max_age)
    found = {
        search_id: _marked(cached[key], search_id=search_id, cached=True).replace(paid_requests=0)
        for search_id, key in keys.items()
        if key in cached
    }
    run.progress.add(searches_done=len(found))
    if missing := [search_id for search_id in asked if search_id not in found]:
        futures = search.map([asked[each] for each in missing], missing, unmapped(study.searcher))
        run.warm_converters()
        found.update(zip(missing, _results(study, futures), strict=True))
    discoveries = [_marked(found[search_id], led_by=texts[query.text]) for search_id, query in asked.items()]
    _keep(study, discoveries, keys)
    for discovery in discoveries:
        study.ledger.add_discovery(discovery)


def add_captures(study: Study) -> None:
    secrets, first = engine_secrets(study.run.settings), len(study.ledger.discoveries)
    discoveries = []
    for place, path in enumerate(study.inquiry.captures, first):
        discovery = discovery_from_capture(read_capture(path), f"search-{place}", secrets)
        # Only to resolve its /goto links. A pending one is left for `resume`.
        is_observed = discovery.search.state == "observed"
        discoveries.append(collect(whole(discovery), study.searcher) if is_observed else discovery)
    _keep(study, discoveries, {})
    for discovery in discoveries:
        study.ledger.add_discovery(discovery, "capture")


def collect_pending(study: Study) -> None:
    pending = [each for each in study.ledger.discoveries.values() if each.search.state == "pending"]
    if not pending:
        return
    study.run.progress.set(step="searching")
    study.run.progress.add(searches=len(pending))
    collected = _results(study, collect.map(whole(pending), unmapped(study.searcher)))
    _keep(
        study,
        collected,
        {
            each.search.search_id: cache_key(each.query, study.run.settings)
            for each in collected
            if each.query
        },
    )
    for discovery in collected:
        study.ledger.add_discovery(discovery, "search" if discovery.query else "capture")


def _within_limit(study: Study, texts: Mapping[str, str | None]) -> list[Query]:
    context = study.inquiry.model_dump(include={"limit", "country", "language", "since", "site"})
    queries = [Query(engine=engine, text=text, **context) for text in texts for engine in study.engines]
    limit = study.run.settings.limits.searches
    room = max(0, limit - len(study.ledger.discoveries))
    if len(queries) > room:
        left_out = "; ".join(f"{query.engine}: {query.text}" for query in queries[room:][:5])
        study.name_gap(
            "search_limit",
            f"The cap of {limit} searches (limits.searches) was reached. Not asked: {left_out}",
        )
    return queries[:room]


def _marked(discovery: Discovery, **values: object) -> Discovery:
    return discovery.replace(search=discovery.search.replace(**values))


def _results(study: Study, futures: Sequence[PrefectFuture[Discovery]]) -> list[Discovery]:
    for future in futures:
        future.add_done_callback(lambda _: study.run.progress.add(searches_done=1))
    return [future.result() for future in futures]


def _keep(study: Study, discoveries: Sequence[Discovery], keys: Mapping[str, str]) -> None:
    """At once, since they were paid for. A reused search is not cached again, or it would never expire."""
    rows = [
        (each, keys.get(each.search.search_id) if each.cacheable and not each.search.cached else None)
        for each in discoveries
    ]
    with study.run.store.writing() as db:
        save_searches(db, study.run.run_id, rows)
