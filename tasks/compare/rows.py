"""A table's row is known by its first cell, and changes only in its cells' values."""

from citewatch.models.document import Document
from citewatch.tasks.answer.short import asked_cell
from citewatch.tasks.compare.noise import wording
from citewatch.text.facts import read_values
from citewatch.text.negation import negations
from citewatch.text.statements import ROW, ParsedStatement


def row_name(row: str) -> str:
    header, separator, value = row.partition("; ")[0].partition(": ")
    return wording(value if separator else header)


def row_name_at(document: Document, offset: int) -> str | None:
    """None outside a table."""
    group = document.group_at(offset)
    if not (group and group.kind == "table"):
        return None
    start = document.text.rfind("\n", 0, offset) + 1
    return row_name(document.text[start : min(group.end, start + 500)].partition("\n")[0])


def cell_values(row: str) -> list[str]:
    return [wording(value or header) for header, value in cells_of(row).items()]


def keeps_its_cells(before: ParsedStatement, after: ParsedStatement, answer: str | None = None) -> bool:
    """Whether a row still has the cells that answer, or else all its cells. Columns may be added or renamed."""
    if not (ROW.match(before.text) and ROW.match(after.text)):
        return False
    old, new, asked = cells_of(before.text), cells_of(after.text), asked_cell(before)
    answering = [header for header, value in old.items() if answer and answer in value]
    if answering and asked:
        answering += [header for header, value in old.items() if asked in value]
    renamed = [value for header, value in new.items() if header not in old]
    wants_figure = before.asked.wants_figure
    return all(
        any(
            _is_same(old[header], value, wants_figure=wants_figure)
            for value in ([new[header]] if header in new else renamed)
        )
        for header in answering or old
    )


def _is_same(before: str, after: str, *, wants_figure: bool) -> bool:
    if wording(before) == wording(after):
        return True
    figures = [[wording(value.text) for value in read_values(each)] for each in (before, after)]
    # Words may be put round a figure that is asked for, but none taken from it: `a month` is not `a year`.
    lost = set(wording(before).split()) - set(wording(after).split()) - {"to"}
    is_undenied = len(negations(before)) == len(negations(after))
    return wants_figure and bool(figures[0]) and figures[0] == figures[1] and not lost and is_undenied


def cells_of(row: str) -> dict[str, str]:
    return dict(cell.partition(": ")[::2] for cell in row.split("; "))
