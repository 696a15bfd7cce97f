"""The table flow: rows and a question for each column in, a cited answer in each cell out."""

from collections.abc import Sequence
from typing import Any

from citewatch.flows.research import research
from citewatch.flows.runtime.context import RunContext, open_run
from citewatch.flows.runtime.dashboard import is_deployed
from citewatch.flows.runtime.ending import finish_table
from citewatch.flows.runtime.models import Models
from citewatch.flows.runtime.privacy import keep_private
from citewatch.flows.steps.crawl import crawl_sites
from citewatch.flows.steps.stored_files import changed_files_gaps
from citewatch.flows.steps.table.answer import answer_cells
from citewatch.flows.steps.table.discover import discover_cells, follow_up_cells
from citewatch.flows.steps.table.estimate import estimate
from citewatch.flows.steps.table.pages import TablePages, read_pages
from citewatch.flows.steps.table.plan import TablePlan, batches, plan_table, read_table
from citewatch.flows.steps.table.searches import TableSearches
from citewatch.flows.steps.table.stored import StoredTable
from citewatch.models.signatures import with_options_of
from citewatch.models.table import Table
from citewatch.orchestration.flow import flow
from citewatch.settings.load import current_settings
from citewatch.tasks.table.questions import CellQuestion


@flow("table {name:.100}")
@with_options_of(research.fn)
def table(
    rows: Sequence[dict[str, Any] | str], columns: dict[str, str], *, name: str = "a table", **options: Any
) -> Table:
    """Ask each column's question of each row, and fill the cell with what an exact quote supports.

    Args:
        rows: Each maps headers to values. A plain string has the header `subject`. A `url` gives a row's pages.
        columns: Each maps a name to a question, in which `{header}` takes the row's value.
        name: What to call the table in lists of runs.
    """
    plan = plan_table(read_table(rows, columns, name, options), current_settings())
    with open_run(plan.settings, questions=len(plan.questions)) as run:
        return fill(run, plan, StoredTable.begin(run, plan))


def fill(run: RunContext, plan: TablePlan, stored: StoredTable) -> Table:
    return finish_table(run, fill_cells(run, plan, stored))


def fill_cells(run: RunContext, plan: TablePlan, stored: StoredTable) -> Table:
    """Answers the cells that are open, a batch at a time. All share the searches, the pages and the models."""
    # A deployment's rows came from the server. All others are the user's own.
    if run.watch or not is_deployed():
        keep_private(run.settings)
    questions = stored.still_open(plan.questions)
    models = Models(run, plan.sample)
    searches, pages = TableSearches(run, plan, stored.earlier), TablePages(run, stored.earlier)
    run.progress.note(estimate(run.store, plan, questions, searches.known).words)
    for gap in [*plan.skipped, *changed_files_gaps(stored.changed_files)]:
        run.progress.note(gap.detail)
    for batch in batches(questions, run.settings):
        run.restart_clock()
        research_cells(run, models, searches, pages, stored, batch)
        stored.end_batch(pages, models)
        models.renew_chat()
    return stored.end(searches.stopped_by)


def research_cells(
    run: RunContext,
    models: Models,
    searches: TableSearches,
    pages: TablePages,
    stored: StoredTable,
    batch: Sequence[CellQuestion],
) -> None:
    """search ─► crawl ─► select ─► check the cache ─► fetch ─► convert ─► answer, and again for cells that go deeper"""
    cells = discover_cells(models, searches, stored, batch)
    cells = [cell._replace(state=crawl_sites(run, pages, models, cell.state)) for cell in cells]
    while cells:
        cells = read_pages(run, pages, cells)
        unsettled = answer_cells(run, models, pages, stored, cells)
        cells = follow_up_cells(run, models, searches, pages, unsettled)
