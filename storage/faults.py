"""Why the store cannot be used, and what to do about it."""

import re
from pathlib import Path

import duckdb

from citewatch.errors import StoreError

_FAULTS = (OSError, duckdb.OperationalError, duckdb.FatalException)
# Their text can quote a page, which may hold any word.
_OF_SQL = (duckdb.ProgrammingError, duckdb.DataError, duckdb.IntegrityError)
# Damage shows as an error of nearly any class, by where it lies.
_DAMAGE = re.compile(
    "not a valid DuckDB|corrupt|checksum|read (enough|all) bytes|serializ|replaying WAL", re.IGNORECASE
)


class DiskFullError(StoreError):
    """The store could not be written for want of space."""


def is_disk_full(error: Exception) -> bool:
    return any(sign in _cause(error) for sign in ("No space left", "quota exceeded", "File too large"))


def refuse_truncated(connection: duckdb.DuckDBPyConnection, database: Path) -> None:
    """DuckDB opens such a file, and a write would fill what is lost with zeros."""
    if Path(f"{database}.wal").exists():  # Replaying it counts blocks that are not written yet.
        return
    used = "SELECT used_blocks * block_size FROM pragma_database_size() WHERE database_name = 'store'"
    if database.stat().st_size < connection.execute(used).fetchall()[0][0]:
        raise duckdb.IOException("Corrupt database file: it is cut short")


def cause_and_cure(error: Exception, database: Path) -> str | None:
    """None for a fault of ours, such as bad SQL."""
    cause = _cause(error)
    if is_disk_full(error):
        return "the disk is full. Free some space (`citewatch prune` helps) and try again; earlier runs are safe."
    if "Conflicting lock" in cause:
        return "another program, such as a DuckDB shell, has it open. Close that program and try again."
    if "version number" in cause:
        return "a newer DuckDB wrote it, and it is left untouched. Upgrade citewatch and duckdb."
    if (
        isinstance(error, duckdb.Error)
        and not isinstance(error, _OF_SQL)
        and _DAMAGE.search(cause.replace(str(database.parent), ""))
    ):
        return (
            f"{database.name} is damaged ({cause.rstrip('.')}), and is left as it is. Restore the folder from a "
            "backup, or rename the whole folder to start an empty store. The old pages stay in its bodies/."
        )
    if not isinstance(error, _FAULTS):
        return None
    return f"{cause.rstrip('.')}. Set CITEWATCH_HOME to a folder that you can write to."


def _cause(error: Exception) -> str:
    return (error.strerror if isinstance(error, OSError) else None) or str(error).partition("\n")[0]
