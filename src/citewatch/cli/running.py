"""What surrounds a flow on the command line: quiet logs, progress, and a Ctrl-C that really stops."""

import gc
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock, Timer

from citewatch.cli.exits import FAILED, INTERRUPTED
from citewatch.cli.output import complain
from citewatch.cli.progress import showing_progress
from citewatch.errors import CitewatchError, InputError, ServerError
from citewatch.flows.runtime.progress import listening
from citewatch.models.progress import Progress
from citewatch.server import temporary
from citewatch.server.watchdog import on_server_loss
from citewatch.settings.load import current_settings

# Time for Prefect to record the interruption. The store needs none: each write is all or nothing.
_GRACE_SECONDS = 1.2
# Wipes the progress, and shows the cursor again.
_RESET_LINE = "\r\x1b[K\x1b[?25h"
_STARTING = {"starting", "starting Prefect"}
_ending = Lock()
_cure = ["What was read so far is kept, and asking again reuses it."]


def configure_prefect(*, verbose: bool) -> None:
    """Call it before Prefect is imported. The log still goes to the server, for the UI."""
    if not verbose:
        os.environ["PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL"] = "CRITICAL"


@contextmanager
def running(*, verbose: bool) -> Iterator[None]:
    """Import the flows inside it."""
    configure_prefect(verbose=verbose)
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, _interrupt)
    gc.disable()  # Loading Prefect makes many objects and little garbage.
    steps: set[str] = set()
    try:
        with showing_progress(live=not verbose) as show:

            def listen(progress: Progress) -> None:
                if progress.step not in _STARTING and not gc.isenabled():
                    _collect_from_here()
                steps.add(progress.step)
                if progress.run_id:
                    parts = "sections" if progress.is_brief else "cells"
                    _cure[0] = (
                        f"The finished {parts} are kept: `citewatch resume {progress.run_id}` does the rest."
                    )
                show(progress)

            with listening(listen), on_server_loss(_give_up):
                temporary.start_early(current_settings())
                yield
        gc.freeze()  # Spares the exit a search for garbage.
    except KeyboardInterrupt:
        _stop()
    except CitewatchError as error:
        if steps == {"starting Prefect"}:
            temporary.stop_when_unused()
        if steps <= _STARTING or isinstance(error, InputError):
            raise
        complain(str(error))
        raise SystemExit(FAILED) from None


def _collect_from_here() -> None:
    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()


def _interrupt(*_: object) -> None:
    deadline = Timer(_GRACE_SECONDS, _stop)
    deadline.daemon = True
    deadline.start()
    raise KeyboardInterrupt


def _stop() -> None:
    try:
        temporary.stop_when_unused()
    finally:
        _end_now(f"Stopped. {_cure[0]}", INTERRUPTED)


def _give_up(error: ServerError) -> None:
    _end_now(f"citewatch: {error}", FAILED)


def _end_now(message: str, code: int) -> None:
    """From any thread, and without waiting for the others."""
    with _ending:
        os.write(2, f"{_RESET_LINE if os.isatty(2) else ''}{message}\n".encode())
        os._exit(code)
