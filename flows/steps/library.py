"""The engine `library`: searching the pages in the store, and reading them from there whatever their age."""

from collections.abc import Callable, Sequence
from functools import cache
from urllib.parse import unquote

from citewatch.causes import Cause
from citewatch.models.base import now
from citewatch.models.document import Document
from citewatch.models.page_load import CacheCheck, CachedPage, PageLoad
from citewatch.models.retrieval import Fetched
from citewatch.models.search import Query
from citewatch.models.urls import host_in, hostname
from citewatch.settings import Settings
from citewatch.storage.database import Store
from citewatch.storage.library import stored_pages
from citewatch.storage.library_index import LibraryIndex, Words
from citewatch.storage.pages import load_documents
from citewatch.tasks.fetch.policy import Policy
from citewatch.tasks.search.library_results import Row, best_rows
from citewatch.tasks.search.library_terms import indexed, search_terms

# Beyond those asked for, so many of the index's pages are judged by their passages.
MORE_PAGES = 20
_WORTH_A_NOTE = 2000


class LibrarySearch:
    """One for a run: it sees the store as it was at the run's first search."""

    def __init__(self, store: Store, settings: Settings, note: Callable[[str], None]) -> None:
        def on_update(pages: int) -> None:
            if pages >= _WORTH_A_NOTE:
                note(f"Indexing {pages:,} pages for the library, once.")

        self._store, self._settings = store, settings
        self._index = LibraryIndex(store, _words, on_update)

    def __call__(self, query: Query) -> tuple[list[Row], int]:
        """The results, and how many pages and hosts the fetch policy kept out."""
        settings, refused = self._settings, set()
        policy = Policy(settings.fetch)

        @cache
        def is_wanted(origin: str) -> bool:
            if query.site and not host_in(hostname(origin) or "", [query.site.removeprefix("www.")]):
                return False
            if origin.startswith("file:"):
                return settings.library.files
            if policy.url_refusal(origin):
                refused.add(origin)
            return origin not in refused

        terms, most = search_terms(query.text), query.limit + MORE_PAGES
        urls = self._index.search(terms, most, lambda url: is_wanted(url[: url.find("/", 8)]))
        pages, documents = _load(self._store, urls)
        refused.update(page.url for page in pages if _refusal(page, settings))
        # The same text at several addresses is one result.
        distinct: dict[str | None, CachedPage] = {}
        for page in pages:
            if page.url not in refused:
                distinct.setdefault(page.document_id, page)
        return best_rows(query, list(distinct.values()), documents), len(refused)


def read_stored(store: Store, settings: Settings, urls: Sequence[str]) -> CacheCheck:
    """All are found, so that none is fetched."""
    pages, documents = _load(store, urls)
    loads = {url: _unread(url, Cause.of("not_stored")) for url in urls}
    for page in pages:
        if refusal := _refusal(page, settings):
            loads[page.url] = _unread(page.url, refusal)
        else:
            loads[page.url] = PageLoad(url=page.url, cached=page, fetched=page.fetched, cache="hit")
    return CacheCheck(urls=list(urls), found=list(loads.values()), documents=documents)


def _load(store: Store, urls: Sequence[str]) -> tuple[list[CachedPage], dict[str, Document]]:
    with store.reading() as db:
        pages = stored_pages(db, urls)
        documents = load_documents(db, [page.document_id for page in pages.values() if page.document_id])
    return [pages[url] for url in urls if url in pages and pages[url].document_id in documents], documents


def _refusal(page: CachedPage, settings: Settings) -> Cause | None:
    if page.url.startswith("file:"):
        return None if settings.library.files else Cause.of("local_file")
    return Policy(settings.fetch).copy_refusal([page.url], page.fetched.addresses)


def _unread(url: str, cause: Cause) -> PageLoad:
    fetched = Fetched(requested_url=url, retrieved_at=now(), outcome=cause.outcome, cause=cause)
    return PageLoad(url=url, fetched=fetched, cache="hit")


def _words(url: str, document: Document) -> Words:
    name = unquote(url.partition("?")[0].rstrip("/").rpartition("/")[2])
    headings = (label for span in document.spans for label in span.labels)
    labels = "\n".join(dict.fromkeys(headings))
    return Words(indexed(f"{document.title or ''}\n{name}"), indexed(labels), indexed(document.text))
