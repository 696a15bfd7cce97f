"""The page cache: documents, the latest version of each URL, and robots.txt files."""

import hashlib
from base64 import b64decode, b64encode
from collections.abc import Sequence
from datetime import datetime

from pydantic_core import from_json

from citewatch.models.cells import PackedCells
from citewatch.models.document import Document
from citewatch.models.page_load import CachedPage
from citewatch.models.retrieval import Fetched, RobotsFile
from citewatch.storage.database import Database, utc


def text_sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def save_documents(db: Database, documents: Sequence[Document]) -> None:
    new = {document.document_id: document for document in documents}
    for (known,) in db.lookup("documents", "document_id", "document_id", list(new)):
        del new[known]
    db.insert(
        "documents",
        [
            (
                each.document_id,
                each.content_sha256,
                text_sha256(each.text),
                each.text,
                _details(each),
            )
            for each in new.values()
        ],
    )


def _details(document: Document) -> str:
    """As JSON, all that has no column of its own."""
    details = document.model_dump_json(exclude={"document_id", "content_sha256", "text"})
    packed = {"cells": PackedCells.of(document.cells).packed, "rendered": document.rendered}
    more = "".join(f',"{name}":"{b64encode(data).decode()}"' for name, data in packed.items() if data)
    return f"{details[:-1]}{more}}}"


def load_documents(db: Database, document_ids: Sequence[str]) -> dict[str, Document]:
    rows = db.lookup("documents", "document_id, content_sha256, text, details", "document_id", document_ids)
    return {row[0]: _document(*row) for row in rows}


def _document(document_id: str, sha256: str, text: str, details: str) -> Document:
    fields = from_json(details)
    fields["cells"] = PackedCells(b64decode(fields.get("cells", "")))
    fields["rendered"] = b64decode(fields.get("rendered", ""))
    return Document(document_id=document_id, content_sha256=sha256, text=text, **fields)


def documents_with_text(db: Database, hashes: Sequence[str]) -> dict[str, list[Document]]:
    """By the hash of their text, which several bodies can share."""
    rows = db.lookup("documents", "document_id, text_sha256", "text_sha256", hashes)
    documents = load_documents(db, [document_id for document_id, _ in rows])
    found: dict[str, list[Document]] = {}
    for document_id, sha256 in sorted(rows):
        found.setdefault(sha256, []).append(documents[document_id])
    return found


def text_hashes(db: Database, document_ids: Sequence[str]) -> dict[str, str]:
    """The hash that each document's text had when it was written."""
    return dict(db.lookup("documents", "document_id, text_sha256", "document_id", document_ids))


def save_pages(db: Database, pages: Sequence[CachedPage]) -> None:
    latest = {page.url: page for page in pages}
    db.delete("pages", "url", list(latest))
    db.insert(
        "pages",
        [
            (
                url,
                page.fetched.retrieved_at,
                page.content_sha256,
                page.document_id,
                page.fetched.model_dump_json(),
            )
            for url, page in latest.items()
        ],
    )


def load_pages(db: Database, urls: Sequence[str]) -> dict[str, CachedPage]:
    rows = db.lookup("pages", "url, content_sha256, document_id, fetched", "url", urls)
    return {
        url: CachedPage(
            url=url,
            content_sha256=sha256,
            document_id=document_id,
            fetched=Fetched.model_validate_json(fetched),
        )
        for url, sha256, document_id, fetched in rows
    }


def save_robots(db: Database, files: Sequence[RobotsFile]) -> None:
    latest = {file.origin: file for file in files}
    db.delete("robots", "origin", list(latest))
    db.insert("robots", [(file.origin, file.fetched_at, file.text) for file in latest.values()])


def load_robots(db: Database, origins: Sequence[str], newer_than: datetime) -> list[RobotsFile]:
    rows = db.lookup("robots", "origin, fetched_at, text", "origin", origins)
    files = [
        RobotsFile(origin=origin, fetched_at=utc(fetched_at), text=text) for origin, fetched_at, text in rows
    ]
    return [file for file in files if file.fetched_at > newer_than]
