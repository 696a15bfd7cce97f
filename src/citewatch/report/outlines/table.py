"""A table: how much is answered, what changed, and each cell with its quotes, or with the reason that it is empty."""

from itertools import chain

from citewatch.models.answer import Citation
from citewatch.models.table import Cell, Table, cell_labels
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
    tip_section,
    under,
)
from citewatch.report.outlines.watch import section_of
from citewatch.report.outlines.working import Workings, step_lines
from citewatch.report.table import wording
from citewatch.report.table.grid import Grid, Marks
from citewatch.report.wording import PAGE, moment, what_a_model_adds
from citewatch.report.working import results_among

_LONGEST_QUOTE = 400


def table_outline(table: Table) -> Outline:
    """The formats that are made of lines add the grid, each in its own way."""
    left = wording.why_unfinished(table)
    unfinished = [Words(left.sentence, "warn"), *chain(*beneath(left))] if left.sentence else []
    quotes = wording.Quotes(table)
    answers, receipts = grid_sections(table, _marks(table))
    sections = [
        Section(None, lead=unfinished, name="unfinished"),
        _changes(table),
        answers,
        receipts,
        evidence_section(table, quotes),
        tip_section(what_a_model_adds(table.usage, [cell for _, cell in table.placed_cells()])),
    ]
    remark = [
        Words("Each answer rests on exact quotes from stored pages."),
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


def grid_sections(table: Table, marks: Marks | None = None) -> tuple[Section, Section]:
    """For a page with `table.css`: the grid, and what its cells open, which print lays out in full."""
    grid = Grid(table, marks or Marks())
    hint = how_to("A cell opens its quote, or the reason that it is empty")
    return (
        Section("Answers", name="answers", hint=hint, figure=figure("table.grid", grid)),
        Section(None, name="receipts", figure=figure("table.receipts", grid, cell_working)),
    )


def evidence_section(table: Table, quotes: wording.Quotes) -> Section:
    """Cells that ask the same and say the same are listed once."""
    cells = {
        (
            cell.question,
            cell.text,
            wording.reason(cell),
            *(citation.model_dump_json() for citation in wording.citations(cell)),
        ): cell
        for _, cell in table.placed_cells()
    }
    return Section("Evidence", [_item(cell, quotes) for cell in cells.values() if cell.status != "pending"])


def _marks(table: Table) -> Marks:
    """What this run of a watch changed."""
    if table.changes is None:
        return Marks()
    before = {change.cell: change.before for change in table.changes.answer_changes}
    inputs = [row.input for row in table.rows]
    changed = {
        (number, column.name): before[label]
        for column in table.columns
        for number, label in enumerate(cell_labels(inputs, column))
        if label in before
    }
    added = {change.row for change in table.changes.row_changes if change.kind == "added"}
    return Marks(changed, added)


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
    for quote in [] if wording.is_worked(cell) else quotes.of(cell)[: None if cell.conflicts else 1]:
        words = quoted(clip(quote.citation.quote, _LONGEST_QUOTE), quote.citation.link)
        marked = words._replace(answers=wording.marks(cell) if cell.span else ())
        notes += [[marked], [*under(quote.label), address(quote.file_link or quote.page.url)]]
    if cell.gaps:
        why = wording.why(cell)
        notes += [[Words(why.sentence, "faint")], *beneath(why)]
    standing = [] if cell.conflicts else [Words("·", "faint")] * bool(told) + [Words(*wording.standing(cell))]
    return Item([Words(clip(cell.question, 200)), *told, *standing], notes, cell_working(cell, quotes))


def cell_working(cell: Cell, quotes: wording.Quotes) -> list[Item]:
    """Its claims with their working, if any is worked out, and where the model looked."""

    def origin(citation: Citation) -> Line:
        quote = wording.CellQuote(citation, quotes.page(citation.retrieval_id))
        shown = citation.link if PAGE.search(citation.link) else quote.page.url
        return [*under(quote.label), Words(quote.file_link or shown, "address", citation.link)]

    workings, items = Workings(cell.claims, origin), []
    if wording.is_worked(cell):
        results = results_among(range(len(cell.claims)), cell.claims)
        items = [workings.item(cell.claims[index], wording.marks(cell)) for index in results]
    if looks := step_lines(cell.steps, quotes.page):
        items.append(Item([Words("Where the model looked:", "faint")], looks, role="looks"))
    return items
