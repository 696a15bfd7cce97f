"""A folder's documents as a table's rows. Each is converted once, for its title, and stored for its cells."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from citewatch.errors import InputError
from citewatch.flows.steps.files import read_files
from citewatch.models.answer import Gap
from citewatch.models.document import Conversion
from citewatch.models.page_load import CacheCheck, PageLoad
from citewatch.models.parts import Body
from citewatch.models.rows import MOST_CELLS
from citewatch.settings import Settings
from citewatch.storage.database import Store
from citewatch.storage.pages import save_documents
from citewatch.tasks.convert.pool import ConverterPool
from citewatch.tasks.fetch.folders import list_files, printable

HEADERS = FILE_HEADER, _TITLE_HEADER = "file", "title"
_IN_MEMORY = 16
_MOST_NAMED = 20


def folder_rows(folder: Path, settings: Settings) -> tuple[list[dict[str, str]], list[Gap]]:
    """A row for each readable document under the absolute `folder`, and gaps that tell of the other files."""
    listing = list_files([folder])
    if len(listing.paths) > MOST_CELLS:
        raise InputError(f"{folder} has more than {MOST_CELLS:,} documents. Name a smaller folder.")
    rows, unread = [], []
    for path, conversion in zip(listing.paths, _conversions(listing.paths, settings), strict=True):
        name = path.relative_to(folder).as_posix()
        if name != printable(name).strip():
            unread.append(f"{printable(name)} (a cell cannot hold its name)")
        elif conversion.document:
            rows.append({FILE_HEADER: name, _TITLE_HEADER: conversion.document.title or path.stem})
        else:
            unread.append(f"{name} ({(conversion.detail or conversion.outcome).rstrip('.')})")
    if len(unread) > _MOST_NAMED:
        unread[_MOST_NAMED:] = [f"{len(unread) - _MOST_NAMED:,} more that cannot be read"]
    skipped = "; ".join(filter(None, [*unread, listing.left_out]))
    if not rows:
        raise InputError(f"No document in {folder} can be read: {skipped}.")
    return rows, [Gap.of("files_skipped", files=skipped)] if skipped else []


def _conversions(paths: Sequence[Path], settings: Settings) -> Iterator[Conversion]:
    store = Store(settings.home)
    # The pool closes first, so that Ctrl-C waits for no conversion.
    with ThreadPoolExecutor(_IN_MEMORY) as threads, ConverterPool() as pool:
        for start in range(0, len(paths), _IN_MEMORY):
            read = read_files(store, settings, paths[start : start + _IN_MEMORY])
            conversions = list(threads.map(partial(_conversion, pool, settings, read), read.found))
            with store.writing() as db:
                save_documents(db, [each.document for each in conversions if each.document])
            yield from conversions


def _conversion(pool: ConverterPool, settings: Settings, read: CacheCheck, load: PageLoad) -> Conversion:
    assert load.fetched
    if load.document_id:
        return Conversion(outcome="ok", document=read.documents[load.document_id])
    if not load.body:
        return Conversion(outcome=load.fetched.outcome, cause=load.fetched.cause)
    body = Body(data=load.body.unpack(), content_type=load.fetched.content_type, url=load.url)
    return pool.convert(body, settings.convert)
