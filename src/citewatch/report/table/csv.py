"""A table as CSV: the input's columns, the answers, the evidence for each answer, and its value."""

from collections.abc import Iterator

from citewatch.models.parts import LABEL_SEPARATOR
from citewatch.models.table import Cell, Table
from citewatch.report.csv import csv_text
from citewatch.report.figures import VALUE_HEADERS, value_cells
from citewatch.report.outlines.table import cell_working
from citewatch.report.table import wording
from citewatch.report.terminal import plain_items

_EVIDENCE = ("status", "confidence", "quote", "link", "note")
CITATION_HEADERS = (
    *("row", "column", "question", "answer", "status", "confidence", "quote", "context", "title", "link"),
    *("published_at", "retrieved_at", "retrieval_id", "start", "end", "content_sha256"),
    *VALUE_HEADERS,
    *("kind", "working"),
)


def table_csv(table: Table) -> str:
    names = [column.name for column in table.columns]
    headers = [*table.rows[0].input, *names, *(f"{name} {each}" for name in names for each in _EVIDENCE)]
    of_figures = [name for name in names if any(row.cells[name].value for row in table.rows)]
    headers += [f"{name} {each}" for name in of_figures for each in VALUE_HEADERS]
    worked = [name for name in names if any(wording.is_worked(row.cells[name]) for row in table.rows)]
    headers += [f"{name} {each}" for name in worked for each in ("kind", "working")]
    quotes = wording.Quotes(table)
    rows = (
        [
            *row.input.values(),
            *(cell.text for cell in row.cells.values()),
            *(value for cell in row.cells.values() for value in _evidence(cell)),
            *(value for name in of_figures for value in value_cells(row.cells[name].value)),
            *(value for name in worked for value in _working(row.cells[name], quotes)),
        ]
        for row in table.rows
    )
    return csv_text([headers, *rows])


def citations_csv(table: Table) -> str:
    return csv_text([CITATION_HEADERS, *citation_rows(table)])


def citation_rows(table: Table) -> Iterator[list[str | float | None]]:
    """Rows are counted from 1, below the header."""
    quotes = wording.Quotes(table)
    for (number, name), cell in table.placed_cells():
        working = _working(cell, quotes)
        for citation, page in quotes.of(cell):
            yield [
                *(number + 1, name, cell.question, wording.shown(cell), wording.standing(cell).text),
                *(cell.confidence, citation.quote, LABEL_SEPARATOR.join(citation.context), page.title),
                *(citation.link, page.published_at, page.retrieved_at.isoformat(timespec="seconds")),
                *(citation.retrieval_id, citation.start, citation.end, page.content_sha256),
                *value_cells(cell.value),
                *working,
            ]
            working = [working[0], None]


def _working(cell: Cell, quotes: wording.Quotes) -> list[str | None]:
    working = plain_items(cell_working(cell, quotes)) if wording.is_worked(cell) else None
    return [cell.claims[0].kind if cell.claims else None, working]


def _evidence(cell: Cell) -> list[str | float | None]:
    """A dispute has each side's quote and link on lines of their own, and a result has each premise's."""
    cited = list(wording.citations(cell))[: None if cell.conflicts or wording.is_worked(cell) else 1]
    quote, link = "\n".join(each.quote for each in cited), "\n".join(each.link for each in cited)
    return [wording.standing(cell).text, cell.confidence, quote, link, wording.reason(cell)]
