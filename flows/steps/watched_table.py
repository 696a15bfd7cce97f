"""The steps that a watch adds to a table."""

from citewatch.flows.runtime.context import RunContext
from citewatch.flows.steps.table.plan import TablePlan
from citewatch.flows.steps.table.stored import StoredTable
from citewatch.flows.steps.watch import tell_of_earlier_runs, versions_of, with_doubt_explained
from citewatch.models.changes import Baseline
from citewatch.models.report import Report
from citewatch.models.table import Table
from citewatch.models.urls import web_url
from citewatch.settings.watch import WatchSettings
from citewatch.storage import watches
from citewatch.tasks.compare.cells import compare_cells
from citewatch.tasks.table.questions import CellQuestion

_MOST_CAUSES = 10


def begin_table_run(
    run: RunContext, standing: WatchSettings, plan: TablePlan
) -> tuple[TablePlan, StoredTable]:
    """A cell that is searched also reads the pages that its answer stands on, in the results or not."""
    tell_of_earlier_runs(run, standing)
    with run.store.reading() as db:
        baseline = watches.load_baseline(db, standing.name, standing.question)
    cited = {each.question: each.claims for each in (baseline.answers if baseline else [])}

    def with_cited_page(cell: CellQuestion) -> CellQuestion:
        urls = dict.fromkeys(each.url for each in cited.get(cell.inquiry.question, []) if web_url(each.url))
        return cell._replace(standing_urls=tuple(urls)) if urls and plan.engines_of(cell) else cell

    plan = plan._replace(questions=list(map(with_cited_page, plan.questions)))
    run.held_searches = None  # A table reads its searches back from the store.
    stored = StoredTable.begin(run, plan)
    with run.store.writing() as db:
        watches.assign_run(db, run.run_id, standing.name)
    return plan, stored


def compare_table(run: RunContext, standing: WatchSettings, table: Table) -> tuple[Report, Baseline | None]:
    """A report with no answer of its own stands for the table in the watch's history and notices."""
    with run.store.reading() as db:
        before = watches.load_baseline(db, standing.name, standing.question)
    failed = (gap for _, cell in table.placed_cells() if cell.status == "failed" for gap in cell.gaps)
    report = Report(
        question=standing.question,
        retrievals=[each for each in table.retrievals if each.outcome != "ok"],
        gaps=list(dict.fromkeys([*table.gaps, *failed]))[:_MOST_CAUSES],
        **table.model_dump(include={"run_id", "started_at", "finished_at", "status", "as_of", "usage"}),
    )
    if table.status == "failed" and not before:
        return report, None
    changes, baseline = compare_cells(table, versions_of(run, before, table.retrievals))
    return with_doubt_explained(report.replace(changes=changes)), baseline
