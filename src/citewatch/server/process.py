"""A Prefect server in a process of its own. It ends by itself once no one has used it for a while."""

import gc
import os
import signal
import socket
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Thread

from starlette.types import ASGIApp

from citewatch.server.shared import SharedServer

# Time to record the events that its last user sent.
_FLUSH_SECONDS = 1.5
_SHUTDOWN_SECONDS = 5


def main() -> None:
    server, port, allow_hosts = SharedServer(Path(sys.argv[1])), int(sys.argv[2]), sys.argv[3:]
    # Listening comes first: requests wait in the socket's queue while Prefect loads.
    listener = socket.create_server(("127.0.0.1", port), backlog=512)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
    with server.processes.hold(origin):
        if password := server.password:
            os.environ["PREFECT_SERVER_API_AUTH_STRING"] = os.environ["PREFECT_API_AUTH_STRING"] = password
        server.announce(origin)
        os.environ["PREFECT_API_URL"] = f"{origin}/api"
        _serve(listener, server, allow_hosts, is_temporary=port == 0)
        os._exit(0)  # With the lease still held, so that whoever waits on it finds no process left.


def _serve(
    listener: socket.socket, server: SharedServer, allow_hosts: list[str], *, is_temporary: bool
) -> None:
    gc.disable()  # Loading makes millions of objects and no garbage.
    import uvicorn

    from citewatch.orchestration.internals.server import create_server_app
    from citewatch.server.guard import refusing_other_sites
    from citewatch.server.retention import expire_regularly

    app = create_server_app(is_temporary=is_temporary)
    if not is_temporary:
        app = _with_sign_in(app, server)
    app = refusing_other_sites(app, allow_hosts)
    # Prefect's database will hold page text. Only now, as the UI's files belong to all who share the install.
    os.umask(0o077)
    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()
    config = uvicorn.Config(app, log_level="warning", lifespan="on", timeout_graceful_shutdown=1)
    Thread(target=_end_when_unused, args=(server,), daemon=True).start()
    Thread(target=expire_regularly, daemon=True).start()
    uvicorn.Server(config).run([listener])


def _with_sign_in(app: ASGIApp, server: SharedServer) -> ASGIApp:
    from prefect.settings import get_current_settings

    from citewatch.server.sign_in import with_sign_in

    settings = get_current_settings().server
    if not settings.api.auth_string:
        sys.exit("it has no password")
    return with_sign_in(app, server, settings.api.auth_string.get_secret_value(), settings.ui.serve_base)


def _end_when_unused(server: SharedServer) -> None:
    used_at = time.monotonic()
    with suppress(OSError):
        while server.folder.exists():
            with server.locked():
                if server.users.any_held():
                    used_at = time.monotonic()
                elif time.monotonic() - used_at > max(server.idle_seconds, _FLUSH_SECONDS):
                    server.announce(None)
                    break
            time.sleep(0.25)
    signal.raise_signal(signal.SIGTERM)
    time.sleep(_SHUTDOWN_SECONDS)
    os._exit(0)


if __name__ == "__main__":
    main()
