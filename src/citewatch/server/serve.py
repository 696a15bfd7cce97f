"""`serve`: a Prefect server with its UI, the deployments, and the runners that carry them out."""

import asyncio
import signal
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta
from uuid import UUID

import httpx
import psutil
from prefect.client.orchestration import get_client
from prefect.deployments.runner import DeploymentApplyError, RunnerDeployment
from prefect.runner import Runner
from prefect.settings import PREFECT_API_AUTH_STRING, get_current_settings, temporary_settings

from citewatch.errors import InputError, ServerError
from citewatch.orchestration.internals.runner import PromptRunner, flow_run_processes
from citewatch.server import abandoned, deployments
from citewatch.server.access import check_access, deployment_refusal
from citewatch.server.connect import at_api, temporary_server, wait_until_ready, without_password
from citewatch.server.polling import may_poll_fast
from citewatch.server.reviews import restore_reviews
from citewatch.server.serving import announcing, served_apis, server_at, server_on
from citewatch.server.shared import SharedServer
from citewatch.server.sign_in import new_link
from citewatch.settings import Settings
from citewatch.storage.database import Store
from citewatch.storage.watches import watch_leases

POLL_SECONDS = 0.5
_FOLLOW_SECONDS, _REMOTE_FOLLOW_SECONDS = 3, 30
_STOP_SECONDS = 8


def serve(settings: Settings, port: int, on_ready: Callable[[str], None]) -> None:
    """Runs until SIGINT or SIGTERM. `on_ready` is given the UI's address."""
    Store(settings.home).check_usable()
    watches = [deployments.watch_deployment(each, settings) for each in settings.watch]
    with ExitStack() as stack:
        api_url = get_current_settings().api.url or stack.enter_context(_own_server(settings, port))
        stack.enter_context(at_api(api_url, settings.home))
        restore_reviews(settings)
        stack.callback(_kill_runs)
        asyncio.run(_run(settings, watches, api_url, on_ready))


@contextmanager
def _own_server(settings: Settings, port: int) -> Iterator[str]:
    """A second `serve` of this store shares it, and it lives until both have stopped."""
    server, origin = server_on(port, settings.home), None
    chosen = get_current_settings().server.api.auth_string
    if not server.origin:
        _check_port(server, port)
    temporary_server().set_idle_timeout(timedelta(0))
    try:
        with ExitStack() as held:
            origin = server.join(
                held, port, timedelta(0), settings.prefect.allow_hosts, make_password=not chosen
            )
            if chosen:
                held.enter_context(temporary_settings({PREFECT_API_AUTH_STRING: chosen.get_secret_value()}))
            yield wait_until_ready(server, origin)
    finally:
        until = time.monotonic() + 2 * _STOP_SECONDS
        while (
            origin
            and server.processes.is_held(origin)
            and not server.users.any_held()
            and time.monotonic() < until
        ):
            time.sleep(0.1)


def _check_port(server: SharedServer, port: int) -> None:
    until = time.monotonic() + _STOP_SECONDS
    while server.processes.any_held() and time.monotonic() < until:  # Our last server is on its way out.
        time.sleep(0.1)
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise InputError(
            f"Cannot listen on port {port} ({error.strerror.partition(' (')[0] if error.strerror else error}). "
            "Choose another with --port. "
            f"If a Prefect server is there, use it: set PREFECT_API_URL to http://127.0.0.1:{port}/api"
        ) from None


async def _run(
    settings: Settings, watches: list[RunnerDeployment], api_url: str, on_ready: Callable[[str], None]
) -> None:
    # A runner each, so that a crowd of watches never keeps a question waiting.
    asking, watching = (
        _runner(name, settings, api_url) for name in ("citewatch-research", "citewatch-watches")
    )
    try:
        await _register(asking, watching, watches, settings)
    except DeploymentApplyError as error:
        refusal = deployment_refusal(without_password(api_url), error, len(watches))
        raise ServerError(without_password(refusal)) from None
    following = await _follow_abandoned_runs(settings, api_url)
    runners = [asking, watching] if watches else [asking]
    polling = [asyncio.create_task(runner.start()) for runner in runners]
    while not all(runner.started for runner in runners) and not any(task.done() for task in polling):
        await asyncio.sleep(0.05)
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for each in (signal.SIGINT, signal.SIGTERM):  # Only now: a runner sets its own handler as it starts.
        signal.signal(each, lambda *_: loop.call_soon_threadsafe(stop.set))
    with announcing(settings.home, api_url):
        on_ready(_ui_link(api_url, settings))
        await asyncio.wait([asyncio.create_task(stop.wait()), *polling], return_when=asyncio.FIRST_COMPLETED)
    faults = [task.exception() for task in polling if task.done()]
    following.cancel()
    await _stop(runners, polling)
    if not stop.is_set():
        check_access(without_password(api_url), faults[0])
        raise ServerError(
            f"The Prefect server stopped answering ({faults[0]}). Start `citewatch serve` again."
        )


async def _follow_abandoned_runs(settings: Settings, api_url: str) -> asyncio.Task[None]:
    """Call it before the runners start, whose own runs would pass for left over."""
    store, left = Store(settings.home), {}
    if not served_apis(store.home):
        async with get_client() as client:
            is_own_server = server_at(api_url, store.home) is not None
            left = await abandoned.left_in_progress(client, store, is_own_server=is_own_server)
    seconds = _FOLLOW_SECONDS if may_poll_fast(api_url) else _REMOTE_FOLLOW_SECONDS
    return asyncio.create_task(abandoned.follow(store, left, seconds))


def _ui_link(api_url: str, settings: Settings) -> str:
    if server := server_at(api_url, settings.home):
        return new_link(server)
    return without_password(get_current_settings().ui_url or api_url.removesuffix("/api"))


def _runner(name: str, settings: Settings, api_url: str) -> Runner:
    # Schedules stay active at a stop: another process may be serving them, and a restart catches up.
    return PromptRunner(
        name,
        query_seconds=POLL_SECONDS
        if may_poll_fast(api_url)
        else get_current_settings().runner.poll_frequency,
        prefetch_seconds=0,
        limit=settings.prefect.max_runs,
        pause_on_shutdown=False,
    )


async def _register(
    asking: Runner, watching: Runner, watches: list[RunnerDeployment], settings: Settings
) -> None:
    is_alone, leases = not served_apis(settings.home), watch_leases(Store(settings.home))
    async with get_client() as client:
        # First, so that they leave their places to others where deployments are limited.
        await deployments.remove_other_watches(client, settings, {watch.name for watch in watches})
        await asking.aadd_deployment(deployments.research_deployment())
        await asking.aadd_deployment(deployments.table_deployment())
        await asking.aadd_deployment(deployments.brief_deployment())
        for watch in watches:
            deployment_id = await watching.aadd_deployment(watch)
            await deployments.drop_missed_runs(client, deployment_id)
            if is_alone and not leases.is_held(watch.name):
                await deployments.clear_dead_runs(client, deployment_id)


async def _stop(runners: list[Runner], polling: list[asyncio.Task[None]]) -> None:
    """No run is left with a process, or in progress on the server."""
    in_progress = set(flow_run_processes(psutil.Process()))
    stopping = [asyncio.create_task(runner.astop()) for runner in runners if runner.started]
    await asyncio.wait([*stopping, *polling], timeout=_STOP_SECONDS)
    in_progress |= _kill_runs()
    with suppress(httpx.HTTPError, TimeoutError):  # The server may be gone. The next start clears them.
        async with asyncio.timeout(_STOP_SECONDS), get_client() as client:
            await deployments.cancel_killed_runs(client, in_progress)


def _kill_runs() -> set[UUID]:
    """Returns the flow runs that a runner could not stop in time."""
    runs = flow_run_processes(psutil.Process())
    for run in runs.values():
        with suppress(psutil.Error):
            for process in [*run.children(recursive=True), run]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
    return set(runs)
