"""Haystack's stock pipeline for files, run in its own environment: the best passages for each question on stdin."""

import json
import sys
from functools import cache

from haystack import Document
from haystack.components.converters import HTMLToDocument, PyPDFToDocument
from haystack.components.preprocessors import DocumentSplitter
from haystack.components.retrievers.in_memory import InMemoryBM25Retriever
from haystack.document_stores.in_memory import InMemoryDocumentStore
from haystack.document_stores.types import DuplicatePolicy


@cache
def passages(file: str) -> list[Document]:
    converter = PyPDFToDocument() if file.endswith(".pdf") else HTMLToDocument()
    return DocumentSplitter().run(converter.run([file])["documents"])["documents"]


def best(question: str, files: list[str]) -> list[str]:
    store = InMemoryDocumentStore()
    store.write_documents([each for file in files for each in passages(file)], DuplicatePolicy.SKIP)
    return [each.content for each in InMemoryBM25Retriever(store).run(question)["documents"]]


if __name__ == "__main__":
    json.dump([best(*each) for each in json.load(sys.stdin)], sys.stdout)
