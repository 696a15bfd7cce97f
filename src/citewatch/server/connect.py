"""Which Prefect server a run goes to: the one named, else a running `serve`'s, else a temporary one."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
from prefect.context import FlowRunContext, SyncClientContext
from prefect.settings import (
    PREFECT_API_AUTH_STRING,
    PREFECT_API_URL,
    get_current_settings,
    temporary_settings,
)

from citewatch.errors import ServerError
from citewatch.http.proxies import exempt_loopback
from citewatch.orchestration.internals.client import reset_events_worker
from citewatch.orchestration.internals.pending_logs import send_pending_logs
from citewatch.server import temporary
from citewatch.server.access import check_access
from citewatch.server.serving import served_apis, server_at
from citewatch.server.shared import START_SECONDS, SharedServer
from citewatch.server.watchdog import watching
from citewatch.settings import Settings
from citewatch.settings.load import using
from citewatch.storage.database import Store

_used: list[tuple[str, str | None]] = []


def existing_api(settings: Settings) -> str | None:
    return get_current_settings().api.url or next(iter(served_apis(settings.home)), None)


@contextmanager
def connected(settings: Settings) -> Iterator[None]:
    """Flows that are called inside find their settings and their server."""
    Store(settings.home).check_usable()
    with using(settings):
        if FlowRunContext.get():
            yield
        elif api_url := existing_api(settings):
            with at_api(api_url, settings.home):
                yield
        else:
            server = temporary_server()
            api_url = wait_until_ready(server, temporary.join(server, settings.prefect.keep_server))
            with _using_api(api_url, server.password):
                yield


@contextmanager
def at_api(api_url: str, home: Path) -> Iterator[None]:
    """Prefect's clients go there inside, with its password if it is the server of this store's `serve`."""
    server = server_at(api_url, home)
    if server and (origin := server.origin):
        # By number: `localhost` may lead to ::1, where another user can listen on the same port.
        api_url = f"{origin}/api"
    with _using_api(api_url, server.password if server else None):
        yield


@contextmanager
def _using_api(api_url: str, password: str | None) -> Iterator[None]:
    """`password` replaces the user's own inside. It stays out of the environment, so no other server gets it."""
    shown = without_password(api_url)
    if api_url.startswith("http://127.0.0.1:"):
        exempt_loopback()
    _send_events_to(api_url, password)
    with ExitStack() as stack:
        if get_current_settings().api.url != api_url:
            stack.enter_context(temporary_settings({PREFECT_API_URL: api_url}))
        if password:
            stack.enter_context(temporary_settings({PREFECT_API_AUTH_STRING: password}))
        try:
            stack.enter_context(SyncClientContext.get_or_create())
        except (RuntimeError, ValueError, httpx.HTTPError, httpx.InvalidURL) as error:
            check_access(shown, error.__cause__ or error)
            raise ServerError(
                f"No Prefect server answers at {shown} ({_first_line(error.__cause__ or error)}). "
                "Start it, or correct PREFECT_API_URL; with that unset, citewatch starts its own."
            ) from None
        try:
            with watching(api_url, _server_lost(shown, "it refuses connections")):
                yield
                send_pending_logs()
        except httpx.HTTPError as error:
            check_access(shown, error)
            raise _server_lost(shown, _first_line(error)) from None


def _send_events_to(api_url: str, password: str | None) -> None:
    if _used and _used[-1] != (api_url, password):
        reset_events_worker()
        send_pending_logs()
    _used[:] = [(api_url, password)]


def _server_lost(api_url: str, cause: str) -> ServerError:
    return ServerError(
        f"The Prefect server at {api_url} stopped answering ({cause}). Start it again. "
        "`citewatch runs` shows how far the run came, and asking again reuses what it stored."
    )


def without_password(text: str) -> str:
    return re.sub("//[^/ ]*@", "//", text)


def temporary_server() -> SharedServer:
    return temporary.server_in(get_current_settings().home)


def wait_until_ready(server: SharedServer, origin: str) -> str:
    """Returns the API's address."""
    try:
        httpx.get(f"{origin}/api/health", timeout=START_SECONDS, trust_env=False, verify=False)
    except httpx.HTTPError:
        raise server.failure() from None
    return f"{origin}/api"


def _first_line(error: BaseException) -> str:
    return without_password(str(error).partition("\n")[0]) or type(error).__name__
