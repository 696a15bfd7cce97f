"""`serve`: a Prefect server with its UI, the deployments, and the runners that carry them out."""

import asyncio
import signal
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta

import psutil
from prefect.client.orchestration import get_client
from prefect.deployments.runner import RunnerDeployment
from prefect.runner import Runner
from prefect.settings import get_current_settings

from citewatch.errors import InputError, ServerError
from citewatch.orchestration.internals.client import is_flow_run_command
from citewatch.server import deployments
from citewatch.server.access import check_access
from citewatch.server.connect import at_api, temporary_server, wait_until_ready, without_password
from citewatch.server.polling import may_poll_fast
from citewatch.server.reviews import restore_reviews
from citewatch.server.serving import announcing, served_apis
from citewatch.server.shared import SharedServer
from citewatch.settings import Settings
from citewatch.storage.database import Store
from citewatch.storage.watches import watch_leases

POLL_SECONDS = 0.5
_STOP_SECONDS = 8


def serve(settings: Settings, port: int, on_ready: Callable[[str], None]) -> None:
    """Runs until SIGINT or SIGTERM. `on_ready` is given the UI's address."""
    Store(settings.home).check_usable()
    watches = [deployments.watch_deployment(each, settings) for each in settings.watch]
    with ExitStack() as stack:
        api_url, password = get_current_settings().api.url, None
        if not api_url:
            api_url = stack.enter_context(_own_server(settings, port))
            password = get_current_settings().server.api.auth_string
        stack.enter_context(at_api(api_url, password.get_secret_value() if password else None))
        restore_reviews(settings)
        stack.callback(_stop_runs)
        asyncio.run(_run(settings, watches, api_url, on_ready))


@contextmanager
def _own_server(settings: Settings, port: int) -> Iterator[str]:
    """A second `serve` of this store shares it, and it lives until both have stopped."""
    server, origin = SharedServer(settings.home / "server" / str(port)), None
    if not server.origin:
        _check_port(server, port)
    temporary_server().set_idle_timeout(timedelta(0))
    try:
        with ExitStack() as held:
            origin = server.join(held, port, timedelta(0), settings.prefect.allow_hosts)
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
    await asking.aadd_deployment(deployments.research_deployment())
    await asking.aadd_deployment(deployments.table_deployment())
    await _register_watches(watching, watches, settings)
    runners = [asking, watching] if watches else [asking]
    polling = [asyncio.create_task(runner.start()) for runner in runners]
    while not all(runner.started for runner in runners) and not any(task.done() for task in polling):
        await asyncio.sleep(0.05)
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for each in (signal.SIGINT, signal.SIGTERM):  # Only now: a runner sets its own handler as it starts.
        signal.signal(each, lambda *_: loop.call_soon_threadsafe(stop.set))
    with announcing(settings.home, api_url):
        on_ready(get_current_settings().ui_url or api_url.removesuffix("/api"))
        await asyncio.wait([asyncio.create_task(stop.wait()), *polling], return_when=asyncio.FIRST_COMPLETED)
    faults = [task.exception() for task in polling if task.done()]
    stopping = [asyncio.create_task(runner.astop()) for runner in runners if runner.started]
    await asyncio.wait([*stopping, *polling], timeout=_STOP_SECONDS)
    _stop_runs()
    if not stop.is_set():
        check_access(without_password(api_url), faults[0])
        raise ServerError(
            f"The Prefect server stopped answering ({faults[0]}). Start `citewatch serve` again."
        )


def _runner(name: str, settings: Settings, api_url: str) -> Runner:
    # Schedules stay active at a stop: another process may be serving them, and a restart catches up.
    return Runner(
        name,
        query_seconds=POLL_SECONDS
        if may_poll_fast(api_url)
        else get_current_settings().runner.poll_frequency,
        prefetch_seconds=0,
        limit=settings.prefect.max_runs,
        pause_on_shutdown=False,
    )


async def _register_watches(runner: Runner, watches: list[RunnerDeployment], settings: Settings) -> None:
    is_alone, leases = not served_apis(settings.home), watch_leases(Store(settings.home))
    ids = {each.name: await runner.aadd_deployment(each) for each in watches}
    async with get_client() as client:
        await deployments.remove_other_watches(client, settings, list(ids.values()))
        for name, deployment_id in ids.items():
            await deployments.drop_missed_runs(client, deployment_id)
            if is_alone and not leases.is_held(name):
                await deployments.clear_dead_runs(client, deployment_id)


def _stop_runs() -> None:
    """Whatever a runner could not stop in time. The server ends by itself, after recording it."""
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            if is_flow_run_command(child.cmdline()):
                for process in [*child.children(recursive=True), child]:
                    process.kill()
