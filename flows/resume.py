"""Going on with a stored run: collect its pending searches, and answer from what was approved."""

from citewatch.flows.brief import continue_brief
from citewatch.flows.research import continue_run
from citewatch.flows.runtime.context import open_run
from citewatch.flows.runtime.ending import finish
from citewatch.flows.steps.preflight import check_settings, settings_for
from citewatch.flows.steps.review_queue import ReviewQueue
from citewatch.flows.steps.review_wait import update_waiting_flow_run
from citewatch.flows.steps.review_watch import keep_one_form
from citewatch.flows.steps.stored_files import file_path
from citewatch.flows.steps.stored_run import refuse_if_run_since, store_report
from citewatch.flows.steps.table.plan import plan_table
from citewatch.flows.steps.table.stored import StoredTable
from citewatch.flows.steps.watch import one_at_a_time, watch_settings
from citewatch.flows.table import fill
from citewatch.flows.watch import continue_watch
from citewatch.models.report import Report
from citewatch.models.table import Table
from citewatch.orchestration.flow import flow
from citewatch.settings.load import current_settings
from citewatch.storage.database import Store
from citewatch.storage.runs import load_inquiry
from citewatch.storage.tables import load_request, table_retrievals


@flow("resume table {run_id}")
def resume_table(run_id: str) -> Table:
    """Fill the cells that a table left pending, or could not look for, under the same run id."""
    settings = current_settings()
    with Store(settings.home).reading() as db:
        request = load_request(db, run_id)
        paths = [file_path(page.requested_url) for page in table_retrievals(db, run_id)]
    plan = plan_table(request, settings, [path for path in paths if path])
    with open_run(plan.settings, run_id=run_id, questions=len(plan.questions)) as run:
        return fill(run, plan, StoredTable.reopen(run, plan))


@flow("resume brief {run_id}")
def resume_brief(run_id: str) -> Report:
    """Write the sections that a brief lacks, under the same run id."""
    return continue_brief(run_id, current_settings(), is_from_elsewhere=True)


@flow("resume {run_id}")
def resume(run_id: str) -> Report:
    """Finish a run that waited for a search or a review, under the same run id."""
    settings = current_settings()
    store = Store(settings.home)
    earlier = ReviewQueue(store, run_id).report
    with store.reading() as db:
        inquiry, name = load_inquiry(db, run_id)
    standing = settings.watch_named(name) if name else None
    settings = watch_settings(standing, settings) if standing else settings_for(inquiry, settings)
    check_settings(settings)
    if standing:
        with one_at_a_time(store, name):
            refuse_if_run_since(store, run_id, standing.name)
            ending = continue_watch(standing, settings, earlier)
        keep_one_form(settings, standing.name)
        return ending
    with open_run(settings, run_id=run_id, started_at=earlier.started_at) as run:
        _, report = continue_run(run, earlier)
        update_waiting_flow_run(settings, store_report(run, report))
        return finish(run, report)
