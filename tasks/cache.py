"""The cache checker: which links are found, with their passages, and which are missing."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from citewatch.models.base import now
from citewatch.models.document import Document
from citewatch.models.packed import PackedBody
from citewatch.models.page_load import CacheCheck, CachedPage, PageLoad
from citewatch.models.urls import web_url
from citewatch.orchestration.task import task
from citewatch.settings import Settings
from citewatch.storage import pages
from citewatch.storage.database import Store
from citewatch.tasks.convert.recipe import recipe
from citewatch.tasks.fetch.policy import Policy

ROBOTS_MAX_AGE = timedelta(hours=24)


@task("check cache")
def check_cache(urls: Sequence[str], max_age: timedelta, settings: Settings, store: Store) -> CacheCheck:
    origins = list({parsed.origin for parsed in map(web_url, urls) if parsed})
    with store.reading() as db:
        cached = pages.load_pages(db, urls)
        documents = pages.load_documents(
            db, [page.document_id for page in cached.values() if page.document_id]
        )
        robots = pages.load_robots(db, origins, now() - ROBOTS_MAX_AGE)
    current = {key: each for key, each in documents.items() if each.recipe == recipe(settings.convert)}
    policy, found, missing = Policy(settings.fetch), [], []
    for url in urls:
        load = _load(url, cached.get(url), current, policy, store)
        if load.cached and is_fresh(
            load.cached.fetched.retrieved_at, _lifetime(load.cached, max_age, settings)
        ):
            found.append(load.replace(fetched=load.cached.fetched, cache="hit"))
        else:
            missing.append(load)
    return CacheCheck(urls=list(urls), found=found, missing=missing, documents=current, robots=robots)


def is_fresh(retrieved_at: datetime, max_age: timedelta) -> bool:
    """A copy from the future, after the clock was set back, is not."""
    return timedelta(0) <= now() - retrieved_at < max_age


def _lifetime(page: CachedPage, max_age: timedelta, settings: Settings) -> timedelta:
    """A page can shorten `max_age`, and never lengthen it."""
    own = page.fetched.fresh_for
    return (
        max_age if own is None or not settings.fetch.cache_control else min(max_age, timedelta(seconds=own))
    )


def _load(
    url: str, page: CachedPage | None, current: Mapping[str, Document], policy: Policy, store: Store
) -> PageLoad:
    if page is None:
        return PageLoad(url=url)
    route = [*page.fetched.redirects, page.fetched.final_url or url]
    if policy.copy_refusal(route, page.fetched.addresses):
        return PageLoad(url=url)
    # Read, not assumed: a hit or a 304 would otherwise rest a new run on a damaged file.
    data = store.bodies.read(page.content_sha256)
    if data is None:
        return PageLoad(url=url)
    if page.document_id in current:
        return PageLoad(url=url, cached=page)
    # The converter or the split settings have changed: the text is derived again from the stored bytes.
    return PageLoad(url=url, cached=page.replace(document_id=None), body=PackedBody.pack(data))
