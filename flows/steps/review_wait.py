"""A deployed run's wait for review: starting it, and taking up what people decided meanwhile."""

from typing import cast
from uuid import UUID

from prefect.client.orchestration import SyncPrefectClient

from citewatch.errors import InputError
from citewatch.flows.runtime.artifacts import show_report
from citewatch.flows.runtime.dashboard import Dashboard, is_deployed, this_flow_run, this_flow_run_id
from citewatch.flows.runtime.privacy import keep_report_private
from citewatch.flows.runtime.review_form import read_form
from citewatch.flows.runtime.review_pause import ReviewPause
from citewatch.flows.steps.review_queue import ReviewQueue
from citewatch.models.report import Report
from citewatch.settings import Settings
from citewatch.storage.database import Store
from citewatch.storage.runs import flow_run_of, has_report, run_of_flow_run


def wait_for_review(settings: Settings, report: Report) -> None:
    """Pauses a deployed run whose report awaits review. Any other goes on to its end."""
    if report.status == "awaiting_review" and is_deployed():
        pause_of(this_flow_run_id(), settings).begin(report)


def reviewed_run(settings: Settings, watch: str | None = None) -> Report | None:
    """The run that this flow run was waiting with, if any. It waits again if it is too early to answer."""
    if not is_deployed():
        return None
    store, pause = Store(settings.home), pause_of(this_flow_run_id(), settings)
    filled = pause.filled_forms()
    with store.reading() as db:
        run_id = run_of_flow_run(db, str(this_flow_run_id()))
        run_id = run_id if run_id and has_report(db, run_id) else None
    if filled and not run_id:
        raise InputError(
            f"The reviewed run is not in {store.home}. Set CITEWATCH_HOME to the store that it began with, "
            "and retry it: the form is kept."
        )
    queue = ReviewQueue(store, run_id) if run_id else None
    # Retrying a run that had finished asks its question anew.
    if queue is None or not (filled or queue.report.status == "awaiting_review"):
        return None
    keep_report_private(settings, queue.report)
    is_ready = not queue.undecided
    for each in filled:
        form = read_form(queue.report, each.decoded_value)
        queue.decide_all(form.choices, form.reviewer, each.created)
        has_approved = any(row.review_state == "relevant" for row in queue.candidates)
        is_ready = not form.keeps_waiting and (has_approved or not queue.undecided)
    pause.remove_forms()
    pause.remove_artifacts()
    if not is_ready and queue.report.status == "awaiting_review":
        with Dashboard(watch) as dashboard:
            show_report(dashboard, queue.report)
        pause.begin(queue.report)
    return queue.report


def update_waiting_flow_run(settings: Settings, report: Report) -> None:
    """For a run that was resumed from elsewhere."""
    with Store(settings.home).reading() as db:
        flow_run_id = flow_run_of(db, report.run_id)
    if flow_run_id:
        pause_of(UUID(flow_run_id), settings).update(report)


def pause_of(flow_run_id: UUID, settings: Settings) -> ReviewPause:
    return ReviewPause(cast(SyncPrefectClient, this_flow_run().client), flow_run_id, settings)
