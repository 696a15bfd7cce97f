"""Each cell of a table with its quotes, or with the reason that it is empty."""

from citewatch.models.table import Cell, Table
from citewatch.report.escape import clip
from citewatch.report.outline import Item, Line, Section, Words, address, beneath, quoted, under
from citewatch.report.outlines.watch import section_of
from citewatch.report.table import wording

_LONGEST_QUOTE = 400


def cells_section(table: Table) -> Section:
    """Cells that ask the same and say the same are listed once."""
    quotes = wording.Quotes(table)
    cells = {
        (
            cell.question,
            cell.text,
            *(citation.model_dump_json() for citation in wording.citations(cell)),
        ): cell
        for _, cell in table.placed_cells()
    }
    return Section("Evidence", [_item(cell, quotes) for cell in cells.values() if cell.status != "pending"])


def changed_cells_section(table: Table) -> Section:
    """Empty for a run that is not a watch's."""
    before = table.changes.previous_run_id if table.changes else None
    told = f"No change since run {before}." if before else "This run sets the baseline."
    doubt = " The watch holds no answer in any cell." if table.changes and table.changes.doubt else ""
    return section_of(table.changes, told + doubt)


def _item(cell: Cell, quotes: wording.Quotes) -> Item:
    told = [Words(clip(wording.shown(cell), 120), "strong")] * bool(cell.claims)
    notes: list[Line] = []
    for quote in quotes.of(cell)[: None if cell.conflicts else 1]:
        words = quoted(clip(quote.citation.quote, _LONGEST_QUOTE), quote.citation.link)
        notes += [[words], [*under(quote.label), address(quote.page.url)]]
    if cell.gaps:
        why = wording.why(cell)
        notes += [[Words(why.sentence, "faint")], *beneath(why)]
    standing = [] if cell.conflicts else [Words("·", "faint")] * len(told) + [Words(*wording.standing(cell))]
    return Item([Words(clip(cell.question, 200)), *told, *standing], notes)
