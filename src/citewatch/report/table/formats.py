"""A table in each format. A format's libraries are imported only when it is asked for."""

from typing import Literal

from citewatch.models.table import Table
from citewatch.report.escape import json_text
from citewatch.report.local_files import without_folders

TableFormat = Literal["text", "json", "markdown", "html", "csv", "xlsx"]


def render_table(table: Table, format: TableFormat) -> bytes:
    if format in ("html", "markdown", "xlsx"):  # These are handed on.
        [table] = without_folders(table)
    if format == "xlsx":
        from citewatch.report.table.xlsx import table_xlsx

        return table_xlsx(table)
    return _text(table, format).encode()


def _text(table: Table, format: TableFormat) -> str:
    if format == "json":
        return json_text(table.model_dump(mode="json"))
    if format == "csv":
        from citewatch.report.table.csv import table_csv

        return table_csv(table)
    if format == "html":
        from citewatch.report.html.page import page
        from citewatch.report.outlines.table import table_outline

        # The grid has the tally, as links to its cells.
        return page(table_outline(table)._replace(summary=[]), "table.css")
    if format == "markdown":
        from citewatch.report.table.markdown import table_markdown

        return table_markdown(table)
    from citewatch.report.table.terminal import table_text

    return table_text(table)
