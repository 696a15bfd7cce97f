"""Results on stdout, and everything else on stderr."""

import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from citewatch.cli.destination import Destination
from citewatch.cli.exits import FAILED, OF_STATUS
from citewatch.report.escape import json_text, plain, visible

if TYPE_CHECKING:
    from rich.console import Console

    from citewatch.models.check import CheckReport
    from citewatch.models.report import Report
    from citewatch.models.table import Table
    from citewatch.report.timeline import Beyond


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def tell(message: str, style: str = "dim") -> None:
    console(stderr=True).print(visible(message).replace("\r", ""), style=style, soft_wrap=True)


def complain(message: str) -> None:
    tell(f"citewatch: {message}", "red")


def print_json(value: object) -> None:
    sys.stdout.write(json_text(value))


def print_report(report: "Report", to: Destination) -> int:
    """Returns the exit code that its status calls for."""
    from citewatch.report.formats import render, render_docx
    from citewatch.report.problems import is_a_written_brief
    from citewatch.report.wording import usage

    if to.is_for_a_person:
        from citewatch.report.terminal import report_view

        console().print(report_view(report), soft_wrap=True)
    elif to.format == "docx":
        _write(render_docx(report), to)
    else:
        _write(render(report, to.format), to)
    if is_a_written_brief(report) and to.format != "json":
        tell(usage(report))  # A document to hand in does not say what it cost.
    return OF_STATUS[report.status]


def print_cells(table: "Table", to: Destination) -> int:
    """Returns the exit code that its status calls for."""
    from citewatch.report.table import wording
    from citewatch.report.table.formats import render_table

    if to.is_for_a_person:
        from citewatch.report.table.terminal import table_view

        console().print(table_view(table))
    else:
        tally = ", ".join(label.text for label in wording.tally(table))
        _write(render_table(table, to.format), to, f": {wording.headline(table)} ({tally})")
        for warning in filter(None, (wording.unread(table), wording.unfinished(table))):
            tell(warning, "yellow")
    return OF_STATUS.get(table.status, FAILED)


def print_check(report: "CheckReport", to: Destination) -> None:
    from citewatch.report.formats import render_check

    if to.is_for_a_person:
        from citewatch.report.terminal import check_view

        console().print(check_view(report), soft_wrap=True)
    else:
        _write(render_check(report, to.format), to)


def print_history(name: str, reports: "Sequence[Report]", beyond: "Beyond", to: Destination) -> None:
    from citewatch.report.formats import render_history

    if to.is_for_a_person:
        from citewatch.report.terminal import history_view

        console().print(history_view(name, reports, beyond), soft_wrap=True)
    elif to.format == "csv":
        from citewatch.report.series import series_csv

        _write(series_csv(reports).encode(), to)
    else:
        _write(render_history(name, reports, to.format, beyond), to)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Only the last column is ever folded, and only on a terminal."""
    from rich.table import Table
    from rich.text import Text

    table, out = Table(box=None, pad_edge=False, header_style="bold"), console()
    for heading in headings:
        table.add_column(heading, no_wrap=heading != headings[-1], overflow="fold")
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else Text(plain(cell)) for cell in row))
    if not out.is_terminal:
        out.width = 10_000
    with out.capture() as captured:
        out.print(table)
    sys.stdout.writelines(f"{line.rstrip()}\n" for line in captured.get().splitlines())


def local_time(moment: datetime | None) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}" if moment else "never"


def _write(data: str | bytes, to: Destination, summary: str = "") -> None:
    to.write(data)
    if to.path:
        tell(f"Wrote {to.path}{summary}")
