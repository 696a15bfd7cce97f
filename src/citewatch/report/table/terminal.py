"""A table on a terminal, in colour and with links, or as plain text."""

from collections.abc import Iterator

from rich.cells import cell_len
from rich.console import Group
from rich.table import Table as Grid
from rich.text import Text

from citewatch.models.table import Cell, Table
from citewatch.report.escape import clip, plain
from citewatch.report.outline import Line, Outline, Words
from citewatch.report.outlines.table import table_outline
from citewatch.report.table import wording
from citewatch.report.terminal import View, plain_text, styled

_LONGEST_CELL = 60


def table_view(table: Table) -> Group:
    """The grid comes last, where it stays on the screen."""
    headers, *rows = _lines(table)
    grid = Grid(box=None, pad_edge=False, header_style="bold")
    for header in headers:
        grid.add_column(header, overflow="fold")
    for row in rows:
        grid.add_row(*row)
    outline = table_outline(table)
    evidence = [section for section in outline.sections if section.heading == "Evidence"]
    rest = [section for section in outline.sections if section.heading != "Evidence"]
    return Group(View(Outline(table.name, [], evidence)), "", grid, "", View(outline._replace(sections=rest)))


def table_text(table: Table) -> str:
    lines = [[cell.plain for cell in line] for line in _lines(table)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    grid = "".join(
        "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)
        ).rstrip()
        + "\n"
        for line in lines
    )
    return f"{grid}\n{plain_text(table_outline(table))}"


def _lines(table: Table) -> Iterator[list[Text]]:
    headers = wording.brief_headers(table.rows[0])
    names = (wording.head(column.name, table.rows) for column in table.columns)
    yield [Text(plain(each)) for each in [*headers, *names]]
    for row in table.rows:
        given = [Text(clip(row.input[each], _LONGEST_CELL)) for each in headers]
        yield [*given, *(styled(_cell(cell)) for cell in row.cells.values())]


def _cell(cell: Cell) -> Line:
    remarks, best = wording.remarks(cell), next(wording.citations(cell), None)
    told = [Words(f"({', '.join(remark.text for remark in remarks)})", remarks[-1].tone)] if remarks else []
    if best is None:
        return told
    answer = Words(clip(wording.shown(cell), _LONGEST_CELL), "bad" if cell.conflicts else None, best.link)
    return [answer, *told]
