"""Results on stdout, and everything else on stderr."""

import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from citewatch.cli.exits import OF_STATUS
from citewatch.report.escape import json_text, plain, visible

if TYPE_CHECKING:
    from rich.console import Console

    from citewatch.models.check import CheckReport
    from citewatch.models.report import Report
    from citewatch.report.formats import Format, FormatWithoutProv


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def tell(message: str, style: str = "dim") -> None:
    console(stderr=True).print(visible(message).replace("\r", ""), style=style, soft_wrap=True)


def complain(message: str) -> None:
    tell(f"citewatch: {message}", "red")


def print_json(value: object) -> None:
    sys.stdout.write(json_text(value))


def print_report(report: "Report", format: "Format") -> int:
    """Returns the exit code that its status calls for."""
    from citewatch.report.formats import render

    if _is_for_a_person(format):
        from citewatch.report.terminal import report_view

        console().print(report_view(report), soft_wrap=True)
    else:
        sys.stdout.write(render(report, format))
    return OF_STATUS[report.status]


def print_check(report: "CheckReport", format: "FormatWithoutProv") -> None:
    from citewatch.report.formats import render_check

    if _is_for_a_person(format):
        from citewatch.report.terminal import check_view

        console().print(check_view(report), soft_wrap=True)
    else:
        sys.stdout.write(render_check(report, format))


def print_history(name: str, reports: "Sequence[Report]", format: "FormatWithoutProv") -> None:
    from citewatch.report.formats import render_history

    if _is_for_a_person(format):
        from citewatch.report.terminal import history_view

        console().print(history_view(name, reports), soft_wrap=True)
    else:
        sys.stdout.write(render_history(name, reports, format))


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


def _is_for_a_person(format: str) -> bool:
    return format == "text" and sys.stdout.isatty()
