"""The server that a run starts for itself when there is no other. Nothing here loads Prefect."""

import os
from contextlib import ExitStack, suppress
from datetime import timedelta
from pathlib import Path
from threading import Lock

from citewatch.errors import ServerError
from citewatch.flows.runtime.progress import Tracker
from citewatch.models.paths import expanded
from citewatch.server.serving import served_apis
from citewatch.server.shared import SharedServer
from citewatch.settings import Settings

# Never closed: Prefect sends a run's last events as the process exits.
_until_exit = ExitStack()
_joined: dict[Path, str] = {}
_lock = Lock()


def server_in(prefect_home: Path) -> SharedServer:
    return SharedServer(prefect_home / "citewatch" / "server")


def join(server: SharedServer, idle_timeout: timedelta) -> str:
    """Use its server until this process ends, starting it if need be. Returns its origin."""
    with _lock:
        origin = server.origin
        if origin is None:
            Tracker().set(step="starting Prefect")
        if origin is None or origin != _joined.get(server.folder):
            _joined[server.folder] = server.join(_until_exit, 0, idle_timeout)
        return _joined[server.folder]


def start_early(settings: Settings) -> None:
    """So that the server loads Prefect while we do. Only where no setting of Prefect's can name another."""
    home = expanded(os.environ.get("PREFECT_HOME") or "~/.prefect")
    with suppress(ServerError, OSError):  # The run meets it again, and says so.
        if not (_may_name_a_server(home) or served_apis(settings.home)):
            join(server_in(home), settings.prefect.keep_server)


def stop_when_unused() -> None:
    """Let it end with its last user, and not wait for another command."""
    for folder in _joined:
        SharedServer(folder).set_idle_timeout(timedelta(0))


def _may_name_a_server(home: Path) -> bool:
    own_files = (home / "profiles.toml", Path("prefect.toml"))
    shared_files = {Path(".env"): b"prefect_", Path("pyproject.toml"): b"tool.prefect"}
    return (
        any(os.environ.get(name) for name in ("PREFECT_API_URL", "PREFECT_PROFILE", "PREFECT_PROFILES_PATH"))
        or any(path.exists() for path in own_files)
        or any(path.is_file() and sign in path.read_bytes().lower() for path, sign in shared_files.items())
    )
