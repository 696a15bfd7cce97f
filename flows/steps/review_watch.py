"""A watch under manual review. It keeps to its schedule, and has one form at a time, on the run that first asked."""

import logging
from datetime import timedelta
from uuid import UUID

from citewatch.flows.runtime.context import logged_progress
from citewatch.flows.runtime.dashboard import is_deployed, this_flow_run_id
from citewatch.flows.runtime.review_pause import is_waiting
from citewatch.flows.steps.review_queue import ReviewQueue
from citewatch.flows.steps.review_wait import pause_of, wait_for_review
from citewatch.models.report import Report
from citewatch.settings import Settings
from citewatch.settings.watch import WatchSettings
from citewatch.storage.database import Store
from citewatch.storage.decisions import set_form, watch_forms
from citewatch.storage.runs import has_report, list_runs

# For this run to end, and free the watch's one slot.
_SLOT_FREED = timedelta(seconds=15)


def run_to_go_on_with(settings: Settings, standing: WatchSettings) -> Report | None:
    """After a review, the watch's latest run if that awaits it. The form may have been on an earlier one."""
    latest = _latest(Store(settings.home), standing.name)
    is_open = latest and latest.report.status == "awaiting_review" and latest.question == standing.question
    return latest.report if latest and is_open else None


def keep_one_form(settings: Settings, name: str) -> None:
    """After a run: ends the waits that it has outdated, and pauses it if its pages are in no form yet."""
    store = Store(settings.home)
    with store.reading() as db:
        forms = watch_forms(db, name)
        if not (forms or list_runs(store, db, limit=1, watch=name)[0].status == "awaiting_review"):
            return
    latest = _latest(store, name)
    if latest is None or latest.report.status == "failed":
        return
    standing = [run_id for run_id, at in forms.items() if _form_stands(settings, run_id, at, latest)]
    if latest.report.status != "awaiting_review":
        return
    if standing:
        logged_progress().note(
            "The form for these pages is on this watch's run that is AwaitingReview.", logging.INFO
        )
    elif is_deployed():
        with store.writing() as db:
            set_form(db, latest.run_id, this_flow_run_id())
        wait_for_review(settings, latest.report)


def _form_stands(settings: Settings, run_id: str, flow_run_id: UUID, latest: ReviewQueue) -> bool:
    """Whether that run's form still serves, or was sent and is yet to be read. If not, it is ended."""
    store, pause = Store(settings.home), pause_of(flow_run_id, settings)
    flow_run = pause.flow_run()
    if not (flow_run and (state := flow_run.state)):
        return False
    if is_waiting(flow_run):
        is_wanted = latest.report.status == "awaiting_review"
        if is_wanted and latest.undecided_pages <= ReviewQueue(store, run_id).undecided_pages:
            return True
        pause.end(f"The watch has run since, and this form is out of date. See run {latest.run_id}.")
    elif not state.is_final():
        if flow_run_id != this_flow_run_id():
            return True
    elif pause.filled_forms():  # It was sent while this run held the slot, so Prefect cancelled it.
        pause.resume_in(_SLOT_FREED)
        return True
    with store.writing() as db:
        set_form(db, run_id, None)
    return False


def _latest(store: Store, name: str) -> ReviewQueue | None:
    """None if that run has no report."""
    with store.reading() as db:
        run_id = list_runs(store, db, limit=1, watch=name)[0].run_id
        if not has_report(db, run_id):
            return None
    return ReviewQueue(store, run_id)
