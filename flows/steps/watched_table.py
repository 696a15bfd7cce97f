"""The steps that a watch adds to a table."""

from citewatch.flows.runtime.context import RunContext
from citewatch.flows.steps.table.plan import TablePlan
from citewatch.flows.steps.table.stored import StoredTable
from citewatch.flows.steps.watch import tell_of_earlier_runs, versions_of, with_doubt_explained
from citewatch.models.changes import Baseline
from citewatch.models.report import Report
from citewatch.models.table import Table
from citewatch.models.urls import page_url, web_url
from citewatch.settings.watch import WatchSettings
from citewatch.storage import watches
from citewatch.storage.runs import is_table
from citewatch.storage.tables import load_request
from citewatch.tasks.compare.cells import compare_cells
from citewatch.tasks.compare.rows import Rows, row_changes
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


def compare_table(
    run: RunContext, standing: WatchSettings, plan: TablePlan, table: Table
) -> tuple[Report, Baseline | None]:
    """A report with no answer of its own stands for the table in the watch's history and notices."""
    with run.store.reading() as db:
        before = watches.load_baseline(db, standing.name, standing.question)
        asked_before = load_request(db, before.run_id) if before and is_table(db, before.run_id) else None
    failed = (gap for _, cell in table.placed_cells() if cell.status == "failed" for gap in cell.gaps)
    report = Report(
        question=standing.question,
        retrievals=[each for each in table.retrievals if each.outcome != "ok"],
        gaps=list(dict.fromkeys([*table.gaps, *failed]))[:_MOST_CAUSES],
        **table.model_dump(include={"run_id", "started_at", "finished_at", "status", "as_of", "usage"}),
    )
    if table.status == "failed" and not before:
        return report, None
    versions = versions_of(run, before, table.retrievals)
    were_down = {outage.url for outage in before.page_outages} if before else set()
    tried = {page_url(page.requested_url) for page in table.retrievals}
    versions.named = {page_url(url) for cell in plan.questions for url in cell.inquiry.urls} & (
        tried | were_down
    )
    changes, baseline = compare_cells(table, versions)
    if before and asked_before:
        old = Rows(asked_before.rows, asked_before.columns, before.answers)
        new = Rows(plan.request.rows, plan.request.columns, baseline.answers)
        changes = changes.replace(row_changes=row_changes(old, new))
    # The history needs the fetch that ends an outage, and one that brought only an outage notice.
    told_of = were_down | {outage.url for outage in changes.page_outages}
    retrievals = [
        page for page in table.retrievals if page.outcome != "ok" or page_url(page.requested_url) in told_of
    ]
    return with_doubt_explained(report.replace(changes=changes, retrievals=retrievals)), baseline
