"""A run's progress on stderr: a live line on a terminal, and a line for each step in a log."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from citewatch.cli.output import console, tell
from citewatch.models.progress import Progress
from citewatch.report.escape import plain


@contextmanager
def showing_progress(*, live: bool) -> Iterator[Callable[[Progress], None]]:
    told: set[str] = set()

    def tell_once(lines: list[str]) -> None:
        for line in lines:
            if line not in told:
                told.add(line)
                tell(line, "yellow")

    with _live_line() if live and sys.stderr.isatty() else _logged_steps(tell_once) as show:

        def listen(progress: Progress) -> None:
            show(progress)
            tell_once(progress.notes)

        yield listen


@contextmanager
def _live_line() -> Iterator[Callable[[Progress], None]]:
    from rich import progress as bars

    columns = bars.SpinnerColumn(), bars.TextColumn("{task.description}", markup=False), bars.BarColumn(24)
    with bars.Progress(
        *columns, console=console(stderr=True), transient=True, redirect_stdout=False
    ) as display:
        run, model = display.add_task("Starting", total=100), display.add_task("", visible=False)

        def show(progress: Progress) -> None:
            display.update(run, description=progress.line, completed=progress.percent)
            name, done, total = progress.download or ("", 0, 0)
            fetched = f"Fetching {plain(name)}, once: {done // 10**6}/{total // 10**6} MB"
            display.update(model, description=fetched, completed=done, total=total, visible=bool(name))

        yield show


@contextmanager
def _logged_steps(tell_once: Callable[[list[str]], None]) -> Iterator[Callable[[Progress], None]]:
    shown = [("starting", 0)]

    def show(progress: Progress) -> None:
        if progress.download:
            tell_once([f"Fetching the model {progress.download[0]}, once."])
        if (stage := (progress.step, progress.sections_done)) != shown[-1]:
            shown.append(stage)
            print(progress.line, file=sys.stderr, flush=True)

    yield show
