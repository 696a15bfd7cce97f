"""A table: how much is answered, what changed, and each cell with its quotes, or with the reason that it is empty."""

from itertools import chain

from citewatch.models.table import Cell, Table
from citewatch.report.escape import clip
from citewatch.report.outline import (
    Item,
    Line,
    Outline,
    Section,
    Words,
    address,
    badge,
    beneath,
    dotted,
    figure,
    how_to,
    quoted,
    under,
)
from citewatch.report.outlines.watch import section_of
from citewatch.report.table import wording
from citewatch.report.wording import moment

_LONGEST_QUOTE = 400


def table_outline(table: Table) -> Outline:
    """The formats that are made of lines add the grid, each in its own way."""
    left = wording.why_unfinished(table)
    unfinished = [Words(left.sentence, "warn"), *chain(*beneath(left))] if left.sentence else []
    quotes = wording.Quotes(table)
    hint = how_to("A cell opens its quote, or the reason that it is empty")
    sections = [
        Section(None, lead=unfinished, name="unfinished"),
        Section("Answers", name="answers", hint=hint, figure=figure("table.grid", table, quotes)),
        _changes(table),
        _evidence(table, quotes),
    ]
    remark = [
        Words("Each answer is in an exact quote from a stored page."),
        Words(f"citewatch verify {table.run_id}", "command"),
        Words("checks them all."),
    ]
    return Outline(
        wording.headline(table),
        dotted([badge(label) for label in wording.tally(table)]),
        sections,
        wording.usage(table),
        kind=f"Table · {moment(table.finished_at or table.started_at)}",
        name=table.name,
        remark=remark,
    )


def _evidence(table: Table, quotes: wording.Quotes) -> Section:
    """Cells that ask the same and say the same are listed once."""
    cells = {
        (
            cell.question,
            cell.text,
            *(citation.model_dump_json() for citation in wording.citations(cell)),
        ): cell
        for _, cell in table.placed_cells()
    }
    return Section("Evidence", [_item(cell, quotes) for cell in cells.values() if cell.status != "pending"])


def _changes(table: Table) -> Section:
    """Empty for a run that is not a watch's."""
    before = table.changes.previous_run_id if table.changes else None
    told = f"No change since run {before}." if before else "This run sets the baseline."
    doubt = " The watch holds no answer in any cell." if table.changes and table.changes.doubt else ""
    return section_of(table.changes, told + doubt)


def _item(cell: Cell, quotes: wording.Quotes) -> Item:
    told = [Words(clip(wording.shown(cell), 120), "strong")] * bool(cell.claims)
    if period := wording.period(cell):
        told.append(Words(f"({period})", "faint"))
    notes: list[Line] = []
    for quote in quotes.of(cell)[: None if cell.conflicts else 1]:
        words = quoted(clip(quote.citation.quote, _LONGEST_QUOTE), quote.citation.link)
        marked = words._replace(answers=wording.marks(cell) if cell.span else ())
        notes += [[marked], [*under(quote.label), address(quote.file_link or quote.page.url)]]
    if cell.gaps:
        why = wording.why(cell)
        notes += [[Words(why.sentence, "faint")], *beneath(why)]
    standing = [] if cell.conflicts else [Words("·", "faint")] * bool(told) + [Words(*wording.standing(cell))]
    return Item([Words(clip(cell.question, 200)), *told, *standing], notes)
