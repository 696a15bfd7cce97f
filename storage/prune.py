"""Giving back the space of pages that nothing rests on.

A file goes only once no row names it, so wherever this stops, every run still verifies.
"""

import shutil
from collections.abc import Iterable
from pathlib import Path

from duckdb import DuckDBPyConnection

from citewatch.errors import StoreError
from citewatch.models.base import Record
from citewatch.storage.database import Database, Store, connect, literal
from citewatch.storage.faults import DiskFullError
from citewatch.storage.library_index import index_locked, index_path, remove_index
from citewatch.storage.migrations import migrate
from citewatch.storage.runs import run_leases

# A review may still cite any page of its run, and a watch compares with the last version of each of its pages.
# What a person decided on shows, after a new converter, that the page is still the same.
_KEPT = """
CREATE TEMP TABLE kept AS SELECT document_id, content_sha256 FROM documents WHERE document_id IN (
    SELECT document_id FROM retrievals
    WHERE cited OR run_id IN (SELECT run_id FROM runs WHERE status = 'awaiting_review')
    UNION SELECT unnest(json_extract_string(baseline, '$.pages.*')) FROM baselines
) OR text_sha256 IN (SELECT text_sha256 FROM decisions)
"""
_NAMED_BODIES = """
SELECT content_sha256 FROM documents UNION SELECT content_sha256 FROM pages
UNION SELECT content_sha256 FROM retrievals WHERE content_sha256 IS NOT NULL AND NOT pruned
"""
_IS_KEPT = "coalesce(document_id IN (SELECT document_id FROM kept), false)"
_FORGET = f"""
UPDATE retrievals SET pruned = NOT pruned WHERE content_sha256 IS NOT NULL AND pruned = {_IS_KEPT};
DELETE FROM pages WHERE NOT {_IS_KEPT};
DELETE FROM documents WHERE NOT {_IS_KEPT};
DELETE FROM robots;
"""


class Pruned(Record):
    documents: int
    bodies: int
    freed_bytes: int
    """In a dry run, that of the body files and the index: the database's share shows only once it is rewritten."""
    kept_documents: int
    lacked_room: bool = False
    """To rewrite the database, which then keeps its size."""


def prune(store: Store, *, dry_run: bool) -> Pruned:
    try:
        with store.reading():
            pass  # Brings an older store up to date.
        with index_locked(store), store.locked():
            return _prune(store, dry_run)
    except DiskFullError:
        raise StoreError(
            f"The disk of {store.home} is so full that prune cannot record what it would remove, so every page "
            "stays. Free a megabyte or two elsewhere, and prune again."
        ) from None


def _prune(store: Store, dry_run: bool) -> Pruned:
    if not dry_run and run_leases(store).any_held():
        raise StoreError(
            "A run is in progress, and may yet cite any cached page. Prune when it has finished."
        )
    with connect(store.path, read_only=True) as connection:
        db = Database(connection)
        db.rows(_KEPT)
        kept = [store.bodies.path(sha256) for (sha256,) in db.rows("SELECT content_sha256 FROM kept")]
        named = {store.bodies.path(sha256) for (sha256,) in db.rows(_NAMED_BODIES)}
        ((total,),) = db.rows("SELECT count(*) FROM documents")
    spare = set(store.bodies.files()).difference(kept)
    vectors = store.home / "vectors"
    derived = [index_path(store), *vectors.glob("*.npz")]
    freed = sum(path.stat().st_size for path in [*spare, *derived] if path.exists())
    pruned = Pruned(
        documents=total - len(kept), bodies=len(spare), freed_bytes=freed, kept_documents=len(kept)
    )
    if dry_run:
        return pruned

    size = store.path.stat().st_size
    # These need no record, and on a full disk they make room for one. The library's next search makes a new index.
    remove_index(store)
    shutil.rmtree(vectors, ignore_errors=True)
    store.remove_draft()
    _remove(spare - named)
    with connect(store.path) as connection:
        _forget(connection)
        _remove(spare)
    try:
        with store.explaining_faults():
            _rewrite(store)
    except DiskFullError:
        return pruned.replace(lacked_room=True)
    return pruned.replace(freed_bytes=freed + max(0, size - store.path.stat().st_size))


def _forget(connection: DuckDBPyConnection) -> None:
    """In place, which takes only a few bytes of the log for each row."""
    connection.execute(_KEPT)
    connection.begin()
    connection.execute(_FORGET)
    connection.commit()


def _rewrite(store: Store) -> None:
    """DuckDB reuses deleted rows' space but does not return it, so what stays is copied to a new file."""
    with connect(store.path) as connection:
        connection.execute("CHECKPOINT")  # A log left by a crash must not be replayed onto the new file.
    with store.replacement() as connection:
        migrate(Database(connection))
        connection.execute(f"ATTACH {literal(store.path)} AS old (READ_ONLY); DELETE FROM migrations")
        ours = "SELECT table_name FROM duckdb_tables() WHERE database_name = 'store'"
        for (table,) in connection.execute(ours).fetchall():
            connection.execute(f"INSERT INTO {table} SELECT * FROM old.{table}")
        connection.execute("DETACH old")


def _remove(paths: Iterable[Path]) -> None:
    for path in paths:
        path.unlink(missing_ok=True)
