"""The store's formats, as numbered steps. Append a step; never edit one that was released.

A step is SQL, or a function that is given the open transaction. It also runs on a new, empty store. It changes
nothing outside the database, which may be a temporary copy, and reads JSON as plain data (`rewriting.py`).
"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from duckdb import CatalogException, DuckDBPyConnection

from citewatch.errors import StoreError
from citewatch.storage.old_baselines import complete_baselines
from citewatch.storage.old_documents import part_headings

if TYPE_CHECKING:
    from citewatch.storage.database import Database

# Times are UTC. There are no indexes: a scan of a key column is quick, and an index is rewritten at each close.
_FIRST_TABLES = """
CREATE TABLE migrations (number INTEGER NOT NULL, name VARCHAR NOT NULL, applied_at TIMESTAMP NOT NULL);
CREATE TABLE runs (
    run_id VARCHAR NOT NULL, kind VARCHAR NOT NULL, question VARCHAR NOT NULL, watch VARCHAR,
    flow_run_id VARCHAR, status VARCHAR NOT NULL, started_at TIMESTAMP NOT NULL, finished_at TIMESTAMP,
    searches INTEGER NOT NULL, options JSON
);
CREATE TABLE reports (run_id VARCHAR NOT NULL, report JSON NOT NULL);
CREATE TABLE searches (
    run_id VARCHAR NOT NULL, search_id VARCHAR NOT NULL, cache_key VARCHAR, searched_at TIMESTAMP NOT NULL,
    discovery JSON NOT NULL
);
CREATE TABLE documents (
    document_id VARCHAR NOT NULL, content_sha256 VARCHAR NOT NULL, text_sha256 VARCHAR NOT NULL,
    text VARCHAR NOT NULL, details JSON NOT NULL
);
CREATE TABLE pages (
    url VARCHAR NOT NULL, retrieved_at TIMESTAMP NOT NULL, content_sha256 VARCHAR NOT NULL,
    document_id VARCHAR NOT NULL, fetched JSON NOT NULL
);
CREATE TABLE retrievals (
    retrieval_id VARCHAR NOT NULL, run_id VARCHAR NOT NULL, url VARCHAR NOT NULL, outcome VARCHAR NOT NULL,
    retrieved_at TIMESTAMP NOT NULL, content_sha256 VARCHAR, document_id VARCHAR, cited BOOLEAN NOT NULL,
    pruned BOOLEAN NOT NULL
);
CREATE TABLE robots (origin VARCHAR NOT NULL, fetched_at TIMESTAMP NOT NULL, text VARCHAR NOT NULL);
CREATE TABLE decisions (
    question VARCHAR NOT NULL, url VARCHAR NOT NULL, text_sha256 VARCHAR NOT NULL, state VARCHAR NOT NULL,
    reason VARCHAR NOT NULL, reviewed_by VARCHAR NOT NULL, reviewed_at TIMESTAMP NOT NULL
);
CREATE TABLE baselines (watch VARCHAR NOT NULL, question VARCHAR NOT NULL, baseline JSON NOT NULL);
CREATE TABLE notices (
    notice_id VARCHAR NOT NULL, watch VARCHAR NOT NULL, kind VARCHAR NOT NULL, title VARCHAR NOT NULL,
    body VARCHAR NOT NULL, created_at TIMESTAMP NOT NULL, delivered_to VARCHAR[] NOT NULL, done BOOLEAN NOT NULL
);
CREATE VIEW captures AS
    SELECT run_id, search_id, unnest(json_extract(discovery, '$.captures[*]')) AS capture FROM searches;
CREATE VIEW citations AS
    SELECT run_id, claim->>'text' AS claim, citation->>'quote' AS quote, citation->>'link' AS link,
           citation->>'retrieval_id' AS retrieval_id
    FROM reports, unnest(json_extract(report, '$.claims[*]')) AS a(claim),
         unnest(json_extract(claim, '$.citations[*]')) AS b(citation);
"""

_CELLS_AND_PACKED_RUNS = """
CREATE TABLE table_runs (
    run_id VARCHAR NOT NULL, as_of DATE NOT NULL, request JSON NOT NULL, usage JSON NOT NULL, stopped_by JSON
);
CREATE TABLE cells (
    run_id VARCHAR NOT NULL, row_number INTEGER NOT NULL, column_name VARCHAR NOT NULL, status VARCHAR NOT NULL,
    cell JSON NOT NULL
);
CREATE TABLE table_retrievals (run_id VARCHAR NOT NULL, retrieval JSON NOT NULL);
CREATE TABLE packed_runs (run_id VARCHAR NOT NULL, watch VARCHAR NOT NULL, base_run_id VARCHAR, data BLOB NOT NULL);
CREATE OR REPLACE VIEW citations AS
    SELECT run_id, claim->>'text' AS claim, citation->>'quote' AS quote, citation->>'link' AS link,
           citation->>'retrieval_id' AS retrieval_id
    FROM (SELECT run_id, report FROM reports UNION ALL SELECT run_id, cell FROM cells),
         unnest(json_extract(report, '$.claims[*]')) AS a(claim),
         unnest(json_extract(claim, '$.citations[*]')) AS b(citation);
"""

_KEPT_REPLIES = (
    "CREATE TABLE kept_replies (watch VARCHAR NOT NULL, key VARCHAR NOT NULL, reply JSON NOT NULL);"
)


def _to_format_3(db: "Database") -> None:
    complete_baselines(db)
    part_headings(db)


MIGRATIONS: list[tuple[str, str | Callable[["Database"], None]]] = [
    ("first tables", _FIRST_TABLES),
    ("cells and packed runs", _CELLS_AND_PACKED_RUNS),
    ("complete baselines, and labels for headings", _to_format_3),
    ("what a watch keeps of a model's replies", _KEPT_REPLIES),
]


def store_version(connection: DuckDBPyConnection) -> int:
    try:
        return int(connection.execute("SELECT max(number) FROM migrations").fetchall()[0][0])
    except CatalogException:
        return 0


def refuse_newer(version: int, path: Path) -> None:
    if version > len(MIGRATIONS):
        raise StoreError(
            f"The store {path} was written by a newer citewatch (format {version}; this one reads up to "
            f"{len(MIGRATIONS)}), and is left untouched. Upgrade citewatch, or set CITEWATCH_HOME to another folder."
        )


def migrate(db: "Database", version: int = 0) -> None:
    """All the steps after `version` in one transaction, so that a store that fails one still suits its release."""
    db.rows("BEGIN")
    for number, (name, step) in enumerate(MIGRATIONS[version:], version + 1):
        if isinstance(step, str):
            db.rows(step)
        else:
            step(db)
        db.rows("INSERT INTO migrations VALUES (?, ?, make_timestamp(epoch_us(now())))", number, name)
    db.rows("COMMIT")
