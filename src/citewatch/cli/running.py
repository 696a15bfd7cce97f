"""What surrounds a flow on the command line: quiet logs, progress, and a Ctrl-C that really stops."""

import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer

from citewatch.cli.exits import FAILED, INTERRUPTED
from citewatch.cli.output import complain, tell
from citewatch.cli.progress import showing_progress
from citewatch.errors import ServerError, StoreError
from citewatch.flows.progress import listening
from citewatch.models.runs import Progress

# Time for Prefect to record the interruption. The store needs none: each write is all or nothing.
_GRACE_SECONDS = 1.2
_SHOW_CURSOR = "\x1b[?25h"


def configure_prefect(*, verbose: bool) -> None:
    """Call it before Prefect is imported. The log still goes to the server, for the UI."""
    if not verbose:
        os.environ["PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL"] = "CRITICAL"
    # By default a dead server is tried for a minute for each request.
    os.environ.setdefault("PREFECT_CLIENT_MAX_RETRIES", "2")


@contextmanager
def running(*, verbose: bool) -> Iterator[None]:
    """Import the flows inside it."""
    configure_prefect(verbose=verbose)
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, _interrupt)
    gc.set_threshold(100_000)  # Loading Prefect makes many objects and little garbage.
    steps: set[str] = set()
    try:
        with showing_progress(live=not verbose) as show:

            def listen(progress: Progress) -> None:
                steps.add(progress.step)
                show(progress)

            with listening(listen):
                yield
        gc.freeze()  # Spares the exit a search for garbage.
    except KeyboardInterrupt:
        _stop()
    except (ServerError, StoreError) as error:
        if steps <= {"starting", "starting Prefect"}:
            raise
        complain(str(error))
        raise SystemExit(FAILED) from None


def _interrupt(*_: object) -> None:
    deadline = Timer(_GRACE_SECONDS, _stop)
    deadline.daemon = True
    deadline.start()
    raise KeyboardInterrupt


def _stop() -> None:
    try:
        if connect := sys.modules.get("citewatch.server.connect"):
            connect.dismiss_temporary_server()
    finally:
        if sys.stderr.isatty():
            sys.stderr.write(_SHOW_CURSOR)
        tell("Stopped. What was read so far is kept, and asking again reuses it.")
        os._exit(INTERRUPTED)
