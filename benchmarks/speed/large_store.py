"""A store of many pages, made by repeating the rows that a real run wrote."""

import shutil
from pathlib import Path

from citewatch.storage.database import Store

_COPIES = {
    "documents": "md5(document_id || n) AS document_id, sha256(content_sha256 || n) AS content_sha256",
    "pages": "url || '?copy=' || n AS url, md5(document_id || n) AS document_id",
    "retrievals": "retrieval_id || n AS retrieval_id, run_id || n AS run_id, md5(document_id || n) AS document_id",
    "reports": "run_id || n AS run_id",
    "runs": "run_id || n AS run_id, started_at - to_minutes(n) AS started_at",
}


def grow(source: Path, target: Path, pages: int) -> int:
    """Returns how many pages it holds. Bodies are not copied: they are files, found by name."""
    shutil.copytree(source, target)
    store = Store(target)
    with store.reading() as db:
        sizes = {table: db.rows(f"SELECT count(*) FROM {table}")[0][0] for table in _COPIES}
    for first in range(1, pages // sizes["pages"] + 1, 10):
        with store.writing() as db:
            for table, renamed in _COPIES.items():
                originals = f"(SELECT * FROM {table} LIMIT {sizes[table]})"
                db.rows(
                    f"INSERT INTO {table} SELECT * EXCLUDE (n) REPLACE ({renamed}) FROM range(?, ?) t(n), {originals}",
                    first,
                    first + 10,
                )
    with store.writing() as db:
        db.rows("UPDATE pages SET url = url || '?original' WHERE url NOT LIKE '%?copy=%'")
        db.rows("DELETE FROM robots")
        return db.rows("SELECT count(*) FROM pages")[0][0]
