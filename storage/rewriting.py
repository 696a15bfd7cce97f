"""For migrations: rewriting stored JSON as plain data, since today's records need not accept an old shape."""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from citewatch.storage.database import Database

Json = dict[str, Any]
Rewrite = Callable[[Json], Json]

_AT_ONCE = 200


def rewrite_column(db: "Database", table: str, column: str, rewrite: Rewrite) -> None:
    """A few rows are in memory at a time, and only those that change are written."""
    row_ids = [row_id for (row_id,) in db.rows(f"SELECT rowid FROM {table} WHERE {column} IS NOT NULL")]
    for start in range(0, len(row_ids), _AT_ONCE):
        batch = row_ids[start : start + _AT_ONCE]
        rows = db.rows(f"SELECT rowid, {column} FROM {table} WHERE rowid IN (SELECT unnest(?))", batch)
        changed = {row_id: new for row_id, old in rows if (new := _rewritten(old, rewrite)) != old}
        if changed:
            db.rows(
                f"UPDATE {table} SET {column} = new.json FROM (SELECT unnest(?) AS id, unnest(?) AS json) AS new"
                f" WHERE {table}.rowid = new.id",
                list(changed),
                list(changed.values()),
            )


def _rewritten(text: str, rewrite: Rewrite) -> str:
    """One line of JSON, or the very same text if nothing changes."""
    new = rewrite(json.loads(text))
    return text if new == json.loads(text) else json.dumps(new, ensure_ascii=False, separators=(",", ":"))
