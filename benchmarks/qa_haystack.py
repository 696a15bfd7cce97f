"""The stock Haystack pipeline, run in Haystack's own environment: questions on stdin, ranked text on stdout."""

import json
import sys

from haystack import Document
from haystack.components.converters import HTMLToDocument
from haystack.components.preprocessors import DocumentCleaner, DocumentSplitter
from haystack.components.retrievers.in_memory import InMemoryBM25Retriever
from haystack.dataclasses import ByteStream
from haystack.document_stores.in_memory import InMemoryDocumentStore
from haystack.document_stores.types import DuplicatePolicy


def passages(html: str) -> list[Document]:
    documents = HTMLToDocument().run([ByteStream(html.encode())])["documents"]
    return DocumentSplitter().run(DocumentCleaner().run(documents)["documents"])["documents"]


def ranked(question: str, documents: list[Document]) -> list[str]:
    store = InMemoryDocumentStore()
    store.write_documents(documents, DuplicatePolicy.SKIP)
    return [each.content for each in InMemoryBM25Retriever(store, top_k=30).run(question)["documents"]]


if __name__ == "__main__":
    given = json.load(sys.stdin)
    split = {page: passages(html) for page, html in given["pages"].items()}
    json.dump(
        [
            ranked(question, [each for page in pages for each in split[page]])
            for question, pages in given["questions"]
        ],
        sys.stdout,
    )
