"""`serve`"""

import signal
import sys
import time
from contextlib import suppress
from threading import Thread
from typing import Annotated

from cyclopts import Parameter, validators

from citewatch.cli import options
from citewatch.cli.commands.watch import print_watches
from citewatch.cli.output import tell
from citewatch.cli.running import configure_prefect
from citewatch.errors import InputError
from citewatch.flows.steps.preflight import check_settings
from citewatch.flows.steps.watch_preflight import check_watch
from citewatch.settings import Settings
from citewatch.settings.last_good import hand_down
from citewatch.settings.load import load_settings

_SETTINGS_SECONDS = 5


def serve(
    *,
    port: Annotated[
        int, Parameter(help="Of the server, on 127.0.0.1.", validator=validators.Number(gte=1, lte=65535))
    ] = 4200,
    verbose: options.Verbose = False,
) -> None:
    settings = load_settings()
    check_settings(settings)
    for watch in settings.watch:
        check_watch(watch, settings)
    configure_prefect(verbose=verbose)
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    _hand_down(settings)
    Thread(target=_follow_settings, daemon=True).start()

    def on_ready(ui_url: str) -> None:
        print(f"Prefect UI: {ui_url}")
        print(
            "Serving",
            ", ".join(
                [
                    "research/default",
                    "table/default",
                    "brief/default",
                    *(f"watch/{watch.name}" for watch in settings.watch),
                ]
            ),
        )
        print_watches(settings)
        sys.stdout.flush()
        tell("Ctrl-C stops it. To sign in again, or to use Prefect's own commands, run: citewatch ui")

    tell("Starting Prefect. The first time takes about 20 seconds.")
    with suppress(KeyboardInterrupt):
        from citewatch.server import serve as serving

        serving.serve(settings, port, on_ready)


def _follow_settings() -> None:
    """A run that finds the settings broken tells the owner by the last that were good."""
    while True:
        time.sleep(_SETTINGS_SECONDS)
        with suppress(InputError):
            _hand_down(load_settings())


def _hand_down(settings: Settings) -> None:
    from citewatch.tasks.notify.targets import check_targets

    for watch in settings.watch:
        with suppress(InputError):
            check_targets(watch)
            hand_down(watch, settings.home)
