"""How other commands find a running `serve`: it leaves its API's address in the store's folder."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from citewatch.models.urls import parse_url
from citewatch.server.shared import SharedServer
from citewatch.storage.leases import Leases
from citewatch.storage.private import FILE_MODE


@contextmanager
def announcing(home: Path, api_url: str) -> Iterator[None]:
    folder, name = _folder(home), secrets.token_hex(8)
    record = folder / f"{name}.url"
    with Leases(folder).hold(name):
        record.touch(FILE_MODE)
        record.write_text(api_url)
        try:
            yield
        finally:
            record.unlink(missing_ok=True)


def served_apis(home: Path) -> list[str]:
    """One for each `serve` of this store. A killed one leaves its record, but not its lease."""
    folder, urls = _folder(home), []
    for record in sorted(folder.glob("*.url")):
        try:
            if Leases(folder).is_held(record.stem) and (url := record.read_text()):
                urls.append(url)
        except FileNotFoundError:
            continue
    return urls


def server_on(port: int, home: Path) -> SharedServer:
    return SharedServer(home / "server" / str(port))


def server_at(api_url: str, home: Path) -> SharedServer | None:
    """Returns the server that a `serve` of this store started, if it is running and this is its address."""
    url = parse_url(api_url)
    if url is None or url.protocol != "http:" or url.hostname not in ("127.0.0.1", "localhost"):
        return None
    server = server_on(int(url.port or 80), home)
    return server if server.origin and url.pathname.rstrip("/") == "/api" else None


def _folder(home: Path) -> Path:
    return home / "locks" / "serving"
