"""What a user would write in Haystack, run in its own environment: STORE QUESTION URL..."""

import asyncio
import sys
from pathlib import Path

from haystack import Pipeline
from haystack.components.caching import CacheChecker
from haystack.components.converters import HTMLToDocument
from haystack.components.fetchers import LinkContentFetcher
from haystack.components.preprocessors import DocumentSplitter
from haystack.components.retrievers.in_memory import InMemoryBM25Retriever
from haystack.components.writers import DocumentWriter
from haystack.document_stores.in_memory import InMemoryDocumentStore
from haystack.document_stores.types import DuplicatePolicy


def main(path: str, question: str, *urls: str) -> None:
    store = InMemoryDocumentStore.load_from_disk(path) if Path(path).exists() else InMemoryDocumentStore()
    steps = {
        "cache": CacheChecker(store, cache_field="url"),
        "fetch": LinkContentFetcher(raise_on_failure=False, timeout=30),
        "convert": HTMLToDocument(),
        "split": DocumentSplitter(),
        "write": DocumentWriter(store, DuplicatePolicy.OVERWRITE),
    }
    pipeline = Pipeline(connection_type_validation=False)  # The checker declares a bare list.
    for name, step in steps.items():
        pipeline.add_component(name, step)
    pipeline.connect("cache.misses", "fetch.urls")
    pipeline.connect("fetch.streams", "convert.sources")
    pipeline.connect("convert", "split")
    pipeline.connect("split", "write")
    written = asyncio.run(pipeline.run_async({"cache": {"items": list(urls)}}))["write"]["documents_written"]
    best = InMemoryBM25Retriever(store, top_k=10).run(question)["documents"]
    if written:
        store.save_to_disk(path)
    assert len({document.meta["url"] for document in store.storage.values()}) > 0.8 * len(urls)
    print(*(document.content for document in best), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
