"""A folder through which processes share one Prefect server, and keep it alive while they need it."""

import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta
from pathlib import Path

from filelock import FileLock

from citewatch.errors import ServerError
from citewatch.storage.leases import Leases
from citewatch.storage.private import FILE_MODE, create_file, make_folder

START_SECONDS = 180


class SharedServer:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.users = Leases(folder / "users")
        self.processes = Leases(folder / "processes")
        self.log = folder / "server.log"
        self.password_file = folder / "password"
        self.tickets = folder / "tickets"
        self._address = folder / "address"
        self._idle_seconds = folder / "idle-seconds"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Held to join or to close, so that no one joins a server that has decided to end."""
        with FileLock(self.folder / "joining.lock", mode=FILE_MODE):
            yield

    @property
    def origin(self) -> str | None:
        """Of the server that is here now."""
        with suppress(FileNotFoundError):
            if self.processes.is_held(origin := self._address.read_text()):
                return origin
        return None

    def announce(self, origin: str | None) -> None:
        _write(self._address, origin or "")

    @property
    def password(self) -> str | None:
        """The one that was made up for it. None if it has the one in Prefect's settings."""
        with suppress(FileNotFoundError):
            return self.password_file.read_text()
        return None

    @property
    def idle_seconds(self) -> float:
        try:
            return float(self._idle_seconds.read_text())
        except (FileNotFoundError, ValueError):
            return 0.0

    def set_idle_timeout(self, idle_timeout: timedelta) -> None:
        """How long the server waits for a new user after the last has gone."""
        if self.folder.exists():
            _write(self._idle_seconds, str(idle_timeout.total_seconds()))

    def join(
        self,
        held: ExitStack,
        port: int,
        idle_timeout: timedelta,
        allow_hosts: Sequence[str] = (),
        *,
        make_password: bool = True,
    ) -> str:
        """Use the server until `held` closes, starting it if need be. Port 0 gives a temporary one."""
        try:
            make_folder(self.folder)
            with self.locked():
                self.users.sweep()
                held.enter_context(self.users.hold(secrets.token_hex(8)))
                self.set_idle_timeout(idle_timeout)
                return self.origin or self._start(port, allow_hosts, make_password=make_password)
        except OSError as error:
            raise ServerError(
                f"Cannot start Prefect in {self.folder} ({error.strerror}). "
                "Set PREFECT_HOME to a folder that you can write to."
            ) from None

    def failure(self) -> ServerError:
        last_line = self.log.read_text(errors="replace").strip().rpartition("\n")[2][:300]
        return ServerError(
            f"Prefect's server did not start: {last_line or 'it gave no reason'}. Its log is {self.log}. "
            "If its database is at fault, set PREFECT_HOME to a new folder."
        )

    def _start(self, port: int, allow_hosts: Sequence[str], *, make_password: bool) -> str:
        self.processes.sweep()
        # New at each start: while the port was free, another user may have listened on it for the old ones.
        shutil.rmtree(self.tickets, ignore_errors=True)
        self.password_file.unlink(missing_ok=True)
        if make_password:
            _write(self.password_file, f"citewatch:{secrets.token_urlsafe(32)}")
        with create_file(self.log) as log:
            process = subprocess.Popen(
                [
                    sys.executable,
                    "-P",
                    "-m",
                    "citewatch.server.process",
                    self.folder,
                    str(port),
                    *allow_hosts,
                ],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        while process.poll() is None:
            if origin := self.origin:
                return origin
            time.sleep(0.02)
        raise self.failure()


def _write(path: Path, text: str) -> None:
    with create_file(path) as file:
        file.write(text.encode())
