"""Short connections to the DuckDB file, one process at a time."""

import shutil
import tempfile
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import duckdb
from filelock import FileLock, Timeout

from citewatch.errors import StoreError
from citewatch.storage.bodies import Bodies
from citewatch.storage.faults import DiskFullError, cause_and_cure, is_disk_full, refuse_truncated
from citewatch.storage.migrations import MIGRATIONS, migrate, refuse_newer, store_version
from citewatch.storage.private import FILE_MODE, close_to_others, make_folder
from citewatch.storage.read_only import any_read_only, shared_lock

LOCK_WAIT_SECONDS = 300
_CONFIG: dict[str, Any] = {"threads": 1, "memory_limit": "1GB", "autoinstall_known_extensions": False}
_idle_engines: list[duckdb.DuckDBPyConnection] = []


class Database:
    """An open transaction."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        return self._connection.execute(sql, [_plain(each) for each in parameters]).fetchall()

    def insert(self, table: str, rows: Sequence[Sequence[object]]) -> None:
        if rows:
            columns = list(zip(*rows, strict=True))
            self.rows(
                f"INSERT INTO {table} SELECT {', '.join(['unnest(?)'] * len(columns))}", *map(list, columns)
            )

    def lookup(self, table: str, columns: str, key: str, values: Sequence[str]) -> list[Any]:
        """The rows whose `key` is among `values`. Going by row id spares reading the wide columns of the rest."""
        if not values:
            return []
        matching = f"SELECT rowid FROM {table} WHERE {key} IN (SELECT unnest(?))"
        return self.rows(f"SELECT {columns} FROM {table} WHERE rowid IN ({matching})", list(values))

    def delete(self, table: str, key: str, values: Sequence[str]) -> None:
        if values:
            self.rows(f"DELETE FROM {table} WHERE {key} IN (SELECT unnest(?))", list(values))


class Store:
    """The folder that holds the database, the bodies and the locks."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.path = home / "citewatch.duckdb"
        self.bodies = Bodies(home / "bodies")
        self._draft = home / "citewatch.draft"
        self._lock = home / "citewatch.lock"
        self._current = False
        self._copy: Store | None = None

    def check_usable(self) -> None:
        """Raises now what would otherwise stop a run after its searches were paid for."""
        with self.locked():
            self._prepare()
            self.path.open("r+b").close()

    @contextmanager
    def reading(self) -> Iterator[Database]:
        with self.explaining_faults():
            is_read_only = self.path.exists() and any_read_only(self.home, self.path, self._lock)
        with self._reading_only() if is_read_only else self._reading() as db:
            yield db

    @contextmanager
    def _reading_only(self) -> Iterator[Database]:
        """A store of an older format cannot be migrated where it is, so a temporary copy is."""
        if self._copy is None:
            with self.explaining_faults(), shared_lock(self._lock, LOCK_WAIT_SECONDS):
                with connect(self.path, read_only=True) as connection:
                    if self._is_current(connection):
                        yield Database(connection)
                        return
                folder = Path(tempfile.mkdtemp(prefix="citewatch-"))
                weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
                for file in self.home.glob(f"{self.path.name}*"):
                    if file.suffix in (".duckdb", ".wal"):
                        shutil.copyfile(file, folder / file.name)
                self._copy = Store(folder)
        with self._copy.reading() as db:
            yield db

    @contextmanager
    def _reading(self) -> Iterator[Database]:
        with self.locked():
            if not self._current and self.path.exists():
                with connect(self.path, read_only=True) as connection:
                    if self._is_current(connection):
                        yield Database(connection)
                        return
            self._prepare()
            with connect(self.path, read_only=True) as connection:
                yield Database(connection)

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """All or nothing. Never wait on the network inside: every other process waits meanwhile."""
        with self.locked():
            self._prepare()
            with connect(self.path) as connection:
                connection.begin()
                yield Database(connection)
                connection.commit()

    @contextmanager
    def locked(self) -> Iterator[None]:
        with self.explaining_faults():
            make_folder(self.home)
            with FileLock(self._lock, timeout=LOCK_WAIT_SECONDS, mode=FILE_MODE, poll_interval=0.01):
                yield

    @contextmanager
    def explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except Timeout:
            raise StoreError(
                f"Another citewatch has held the store in {self.home} for {LOCK_WAIT_SECONDS} s. "
                "Let it finish, or stop it."
            ) from None
        except (OSError, duckdb.Error) as error:
            if not (words := cause_and_cure(error, self.path)):
                raise
            kind = DiskFullError if is_disk_full(error) else StoreError
            raise kind(f"Cannot use the store in {self.home}: {words}") from None

    def _is_current(self, connection: duckdb.DuckDBPyConnection) -> bool:
        refuse_truncated(connection, self.path)
        version = store_version(connection)
        refuse_newer(version, self.path)
        self._current = version == len(MIGRATIONS)
        return self._current

    def _prepare(self) -> None:
        if self._current:
            return
        if self.path.exists():
            # Read-only first: merely opening a newer store for writing could change it.
            with connect(self.path, read_only=True) as connection:
                if self._is_current(connection):
                    return
            close_to_others(self.path, self.home / "bodies")  # The first release left them open.
            with connect(self.path) as connection:
                migrate(Database(connection), store_version(connection))
        else:
            with self.replacement() as connection:
                migrate(Database(connection))
        self._current = True

    @contextmanager
    def replacement(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """An empty database that takes the store's place once it is whole. The caller holds the lock."""
        try:
            self.remove_draft()
            with connect(self._draft) as connection:
                self._draft.chmod(FILE_MODE)
                yield connection
                connection.execute("CHECKPOINT")
            self._draft.replace(self.path)
        finally:
            self.remove_draft()

    def remove_draft(self) -> None:
        """What a replacement left, if it was cut short. The caller holds the lock."""
        for path in (self._draft, Path(f"{self._draft}.wal")):
            path.unlink(missing_ok=True)


@contextmanager
def connect(path: Path, *, read_only: bool = False) -> Iterator[duckdb.DuckDBPyConnection]:
    # Detaching rewrites a table's last row group, so small groups keep a write cheap in a large store.
    options = "READ_ONLY" if read_only else "ROW_GROUP_SIZE 2048"
    engine, log = _engine(), Path(f"{path}.wal")
    is_detached = False
    try:
        with engine.cursor() as connection:
            connection.execute(f"ATTACH {literal(path)} AS store (TYPE duckdb, {options}); USE store")
            if not read_only:
                log.touch(FILE_MODE)  # DuckDB would create it for all to read, but appends to ours.
            yield connection
        # On a full disk its checkpoint fails, but what was committed is safe in the log.
        with suppress(duckdb.Error):
            engine.execute("DETACH store")
            is_detached = True
    except RuntimeError as error:
        if str(error) == "Query interrupted":  # What DuckDB makes of a Ctrl-C during a query.
            raise KeyboardInterrupt from None
        raise
    finally:
        if is_detached:
            _idle_engines.append(engine)
        else:
            engine.close()
        if not read_only and log.exists() and not log.stat().st_size:
            log.unlink()


def _engine() -> duckdb.DuckDBPyConnection:
    """DuckDB with no file. Starting it takes ten times as long as attaching one, so it is used again."""
    try:
        return _idle_engines.pop()
    except IndexError:
        return duckdb.connect(config=_CONFIG)


def literal(path: Path) -> str:
    """ATTACH takes no parameters."""
    return "'" + str(path).replace("'", "''") + "'"


def utc(moment: datetime) -> datetime:
    return moment.replace(tzinfo=UTC)


def _plain(value: object) -> object:
    if isinstance(value, list):
        return [_plain(each) for each in value]
    return value.astimezone(UTC).replace(tzinfo=None) if isinstance(value, datetime) else value
