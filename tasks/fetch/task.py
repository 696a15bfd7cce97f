"""The mapped fetch task. Each page of a batch keeps its own record."""

from functools import partial

from citewatch.causes import Cause
from citewatch.models.base import now
from citewatch.models.page_load import PageBatch, PageLoad
from citewatch.models.retrieval import Fetched, Validators
from citewatch.orchestration.per_process import PerProcess
from citewatch.orchestration.task import task
from citewatch.tasks.fetch.pool import FetchPool


@task("fetch", "fetch {batch.label}", failure=PageBatch.fetch_failure)
def fetch(batch: PageBatch, fetchers: PerProcess[FetchPool]) -> PageBatch:
    return _fetch_all(batch, fetchers.get())


@task("fetch site lists", "fetch sitemaps and llms.txt")
def fetch_site_lists(batch: PageBatch, fetchers: PerProcess[FetchPool]) -> PageBatch:
    """Most sites lack most of them, which is no failure."""
    return _fetch_all(batch, fetchers.get())


def _fetch_all(batch: PageBatch, pool: FetchPool) -> PageBatch:
    loads = list(pool.threads.map(partial(_load, pool), batch.loads))
    return PageBatch(loads, pool.fetcher.learned_robots())


def _load(pool: FetchPool, load: PageLoad) -> PageLoad:
    before = load.cached.fetched if load.cached else None
    if pool.is_overdue:
        fetched = Fetched(requested_url=load.url, retrieved_at=now(), outcome="timeout")
    else:
        fetched = pool.fetcher.fetch(load.url, _validators(before))
        if before and _has_other_neighbours(fetched, before):
            fetched = pool.fetcher.fetch(load.url)
    if fetched.outcome != "ok":
        return load.with_fetched(fetched.failed(Cause.of("overdue")) if pool.is_overdue else fetched)
    if before and fetched.body is None:
        kept = {name: getattr(fetched, name) or getattr(before, name) for name in ("etag", "last_modified")}
        kept["fresh_for"] = before.fresh_for if fetched.fresh_for is None else fetched.fresh_for
        return load.replace(
            fetched=fetched.replace(content_type=before.content_type, pager=before.pager, **kept),
            cache="revalidated",
        )
    return load.with_fetched(fetched).replace(cache="refreshed" if before else "miss")


def _has_other_neighbours(fetched: Fetched, before: Fetched) -> bool:
    """A page of a list may be unchanged, while the list has grown past it."""
    is_vouched_for = fetched.http_status == 304 and "html" not in (before.content_type or "")
    return is_vouched_for and fetched.pager not in (None, before.pager)


def _validators(before: Fetched | None) -> Validators | None:
    if before and before.final_url and (before.etag or before.last_modified):
        return Validators(url=before.final_url, etag=before.etag, last_modified=before.last_modified)
    return None


def render(fetchers: PerProcess[FetchPool], url: str) -> Fetched:
    """The page as a browser shows it."""
    return fetchers.get().fetcher.render(url)
