"""The user's own files: listing those of folders and globs, and reading each without converting it twice."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from citewatch.errors import InputError
from citewatch.models.answer import Gap
from citewatch.models.inquiry import Inquiry
from citewatch.models.page_load import CacheCheck, CachedPage, PageLoad
from citewatch.settings import Settings
from citewatch.storage.database import Store
from citewatch.storage.pages import load_documents
from citewatch.tasks.convert.recipe import document_id, recipe
from citewatch.tasks.fetch.file import read_file
from citewatch.tasks.fetch.folders import list_files

# A large body holds a temporary file open until it is stored, and a process may open only so many.
_READ_AT_ONCE = 64


def with_files_listed(inquiry: Inquiry) -> tuple[Inquiry, list[Gap]]:
    """The inquiry with the files of each folder and glob in its place, and a gap that counts the rest."""
    listing = list_files(inquiry.files)
    skipped = Gap.of("files_skipped", files=listing.left_out)
    return inquiry.replace(files=listing.paths), [skipped] if listing.left_out else []


def with_files_resumed(inquiry: Inquiry, read_before: Sequence[Path]) -> Inquiry:
    """The inquiry with the files that its run has read, on the disk or not, and then any that are new."""
    paths = list(read_before)
    for given in inquiry.files:
        with suppress(InputError):  # It is gone, and what it held is among `read_before`.
            paths += list_files([given]).paths
    return inquiry.replace(files=list(dict.fromkeys(paths)))


def files_of(inquiries: Iterable[Inquiry]) -> list[Path]:
    # Cells without files of their own hold the same list.
    lists = {id(inquiry.files): inquiry.files for inquiry in inquiries}
    return list(dict.fromkeys(path for paths in lists.values() for path in paths))


def read_files(store: Store, settings: Settings, paths: Sequence[Path]) -> CacheCheck:
    """All are found. A file is unchanged if its bytes are, whatever its name and its time."""
    loads: list[PageLoad] = []
    for start in range(0, len(paths), _READ_AT_ONCE):
        read = [
            PageLoad(url=path.as_uri()).with_fetched(read_file(path, settings))
            for path in paths[start : start + _READ_AT_ONCE]
        ]
        with store.explaining_faults():
            store.bodies.write_all([load.body for load in read if load.body])
        loads += [load.replace(body=load.body and store.bodies.in_place_of(load.body)) for load in read]
    if not loads:
        return CacheCheck()
    pages = {load.url: page for load in loads if (page := _as_cached(load, settings))}
    with store.reading() as db:
        documents = load_documents(db, [page.document_id for page in pages.values() if page.document_id])
    found = [
        load.replace(cached=pages[load.url], cache="hit", body=None)
        if load.url in pages and pages[load.url].document_id in documents
        else load
        for load in loads
    ]
    return CacheCheck(urls=[load.url for load in loads], found=found, documents=documents)


def _as_cached(load: PageLoad, settings: Settings) -> CachedPage | None:
    """What the cache would hold, had these bytes been converted before."""
    if not (load.body and load.fetched):
        return None
    sha256 = load.body.sha256
    name = document_id(sha256, load.fetched.content_type, load.url, recipe(settings.convert))
    return CachedPage(url=load.url, fetched=load.fetched, content_sha256=sha256, document_id=name)
