"""The table flow: rows and a question for each column in, a cited answer in each cell out."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

from pydantic import WithJsonSchema

from citewatch.flows.investigate import investigate
from citewatch.flows.research import research
from citewatch.flows.runtime.context import RunContext, open_run
from citewatch.flows.runtime.dashboard import is_deployed, this_flow_run
from citewatch.flows.runtime.ending import finish
from citewatch.flows.runtime.models import Models
from citewatch.flows.runtime.privacy import keep_private
from citewatch.flows.steps.question_state import QuestionState
from citewatch.flows.steps.report import build_report
from citewatch.flows.steps.shared import Shared
from citewatch.flows.steps.stored_files import changed_files_gaps
from citewatch.flows.steps.table.estimate import estimate
from citewatch.flows.steps.table.pages import TablePages
from citewatch.flows.steps.table.plan import TablePlan, batches, plan_table, read_table
from citewatch.flows.steps.table.searches import TableSearches
from citewatch.flows.steps.table.stored import StoredTable
from citewatch.models.signatures import with_options_of
from citewatch.models.table import Table
from citewatch.orchestration.flow import flow
from citewatch.orchestration.internals.client import forget_task_results
from citewatch.settings.load import current_settings
from citewatch.tasks.table.cell import cell_from, unaskable
from citewatch.tasks.table.questions import CellQuestion
from citewatch.text.questions import read_question

# Prefect's form has no input for a dict that is one of several choices. A choice with no type gets a JSON editor.
_Row = Annotated[
    dict[str, Any] | str,
    WithJsonSchema({"anyOf": [{"type": "string", "title": "subject"}, {"title": "named values"}]}),
]


@flow("table {name:.100}")
@with_options_of(research.fn, without={"after", "review"})
def table(rows: Sequence[_Row], columns: dict[str, str], *, name: str = "a table", **options: Any) -> Table:
    """Ask each column's question of each row, and fill the cell with what an exact quote supports.

    Args:
        rows: Each is a subject, such as Seikan Tunnel, or named values, such as
            {"subject": "Seikan Tunnel", "country": "Japan"}. A "url" among them gives the row's own pages.
        columns: A name and a question for each, with the row's values in braces, such as
            {"Length": "How long is the {subject}?", "Opened": "When did the {subject} open?"}
        name: What to call the table in lists of runs.
    """
    plan = plan_table(read_table(rows, columns, name, options), current_settings())
    with open_run(plan.settings, questions=len(plan.questions)) as run:
        return fill(run, plan, StoredTable.begin(run, plan))


def fill(run: RunContext, plan: TablePlan, stored: StoredTable) -> Table:
    return finish(run, fill_cells(run, plan, stored))


def fill_cells(run: RunContext, plan: TablePlan, stored: StoredTable) -> Table:
    """Answers the cells that are open, a batch at a time. All share the searches, the pages and the models."""
    # A deployment's rows came from the server. All others are the user's own.
    if run.watch or not is_deployed():
        keep_private(run.settings)
    questions = stored.still_open(plan.questions)
    models = Models(run, plan.sample)
    searches = TableSearches(run, plan.shared.captures, len(stored.earlier.searches) if stored.earlier else 0)
    pages = TablePages(run, stored.earlier)
    run.progress.note(estimate(run.store, plan, questions, searches.known).words, logging.INFO)
    for gap in [*plan.skipped, *changed_files_gaps(stored.changed_files)]:
        run.progress.note(gap.detail)
    shared = Shared(run, models, searches, pages)

    def store(finding: QuestionState) -> None:
        retrievals = pages.of(finding.queue)
        report = build_report(run, models, finding, [] if finding.reviewed.sources else retrievals)
        stored.put(questions[finding.number], cell_from(report, finding.question, retrievals))
        stored.save_if_due(pages, models)

    for batch in batches(len(questions), run.settings):
        run.restart_clock()
        for cell in (questions[number] for number in batch):
            if cell.fault:
                stored.put(cell, unaskable(cell.inquiry.question, cell.fault))
        asked = [
            _first_state(plan, stored, questions[number], number)
            for number in batch
            if not questions[number].fault
        ]
        investigate(shared, asked, store)
        stored.end_batch(pages, models)
        models.renew_chat()
        forget_task_results(this_flow_run())
    return stored.end(searches.stopped_by)


def _first_state(plan: TablePlan, stored: StoredTable, cell: CellQuestion, number: int) -> QuestionState:
    question = replace(read_question(cell.inquiry.question, stored.as_of, cell.subject), is_cell=True)
    return QuestionState(
        inquiry=cell.inquiry,
        question=question,
        number=number,
        engines=plan.engines_of(cell),
        standing_urls=cell.standing_urls,
    )
