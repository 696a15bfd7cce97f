"""The command line."""

import io
import os
import sys
from collections.abc import Sequence

from citewatch.cli.exits import BAD_INPUT, FAILED, INTERRUPTED
from citewatch.cli.sources import take_sources
from citewatch.errors import CitewatchError


def main() -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A file or a pipe gets UTF-8 whatever the locale, since reports are in any script.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    try:
        code = _run(sys.argv[1:])
        sys.stdout.flush()
    except CitewatchError as error:
        from citewatch.cli.output import complain

        complain(str(error))
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception:  # Python's own exit code, 1, would read as `no_evidence`.
        import traceback

        traceback.print_exc()
        print("citewatch: this is a fault of ours. Please report it, with the lines above.", file=sys.stderr)
        return FAILED
    return code


def _run(arguments: Sequence[str]) -> int:
    from cyclopts import CycloptsError, UnusedCliTokensError

    from citewatch.cli.app import app
    from citewatch.errors import InputError

    if arguments and arguments[0] in ("--verbose", "-v"):
        arguments = [*arguments[1:], arguments[0]]
    arguments, sources = take_sources(arguments)
    try:
        command, bound, _ = app.parse_args(arguments, exit_on_error=False, print_error=False)
    except UnusedCliTokensError as error:
        raise InputError(f"{str(error).rstrip('.')}. Put a question or a query in quotes.") from None
    except CycloptsError as error:
        usage = " ".join(["citewatch", *(error.command_chain or ()), "--help"])
        raise InputError(f"{error} See `{usage}`.") from None
    return int(command(*bound.args, **bound.kwargs | sources) or 0)
