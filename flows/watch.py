"""A standing question: research, compare with the standing claims, notify."""

from collections.abc import Sequence
from typing import cast

from prefect.states import Cancelled

from citewatch.errors import CitewatchError, StoreError
from citewatch.flows.brief import write_brief
from citewatch.flows.research import ask, continue_run
from citewatch.flows.runtime.artifacts import show_changes
from citewatch.flows.runtime.context import RunContext, open_run
from citewatch.flows.runtime.ending import finish
from citewatch.flows.steps.brief.request import watched_brief
from citewatch.flows.steps.files import with_files_listed
from citewatch.flows.steps.review_wait import reviewed_run, update_waiting_flow_run
from citewatch.flows.steps.review_watch import keep_one_form, run_to_go_on_with
from citewatch.flows.steps.stopped import Attempt, failed_report, recording_failure
from citewatch.flows.steps.table.plan import plan_watched_table
from citewatch.flows.steps.watch import (
    begin_watch_run,
    compare_with_baseline,
    is_redundant,
    one_at_a_time,
    store_and_notify,
    watch_settings,
)
from citewatch.flows.steps.watch_preflight import check_watch
from citewatch.flows.steps.watched_table import begin_table_run, compare_table
from citewatch.flows.table import fill_cells
from citewatch.models.document import Source
from citewatch.models.report import Report
from citewatch.models.table import Table
from citewatch.models.urls import web_url
from citewatch.orchestration.flow import flow
from citewatch.settings import Settings
from citewatch.settings.load import current_settings
from citewatch.settings.watch import WatchSettings
from citewatch.storage.database import Store
from citewatch.tasks.brief.outline import MOST_SECTIONS


@flow("watch {name}")
def watch(name: str) -> Report | Table:
    """Ask a standing question again, and tell its owner if the answer has changed."""
    with recording_failure(name) as attempt:
        settings = current_settings()
        standing, store = settings.watch_named(name), Store(settings.home)
        is_reviewed = reviewed_run(settings, name) is not None
        if not is_reviewed and is_redundant(store, name):
            return cast(
                Report, Cancelled(name="Skipped", message="Another run of the watch covers this one.")
            )
        with one_at_a_time(store, name):
            settings, look = (
                watch_settings(standing, settings),
                watch_table if standing.rows else watch_question,
            )
            earlier = run_to_go_on_with(settings, standing) if is_reviewed else None
            ending = (
                continue_watch(standing, settings, earlier)
                if earlier
                else look(standing, settings, attempt.run_id)
            )
    keep_one_form(settings, name)
    return ending


def watch_question(standing: WatchSettings, settings: Settings, run_id: str) -> Report:
    engines = check_watch(standing, settings)
    questions = MOST_SECTIONS if standing.brief else 1
    with open_run(settings, run_id=run_id, watch=standing.name, questions=questions) as run:
        baseline = begin_watch_run(run, standing)
        cited = [url for url in baseline.cited_urls if web_url(url)] if baseline else []
        try:
            if standing.brief:
                report, sources = write_watched_brief(run, standing, engines, cited), []
            else:
                state, report = ask(run, standing, engines, cited)
                sources = state.reviewed.sources
        except StoreError:
            raise
        except CitewatchError as error:
            report = failed_report(Attempt(run_id, run.started_at), standing.question, error)
            return finish(run, store_and_notify(run, standing, report, None))
        return finish(run, compare_and_notify(run, standing, report, sources))


def continue_watch(standing: WatchSettings, settings: Settings, earlier: Report) -> Report:
    """Answers a stored run from what was approved, and then compares and notifies as any run does."""
    with open_run(settings, run_id=earlier.run_id, started_at=earlier.started_at, watch=standing.name) as run:
        if standing.brief:
            cited = [str(each.url) for each in earlier.candidates if each.found_via == "standing_claim"]
            report, sources = (
                write_watched_brief(run, standing, check_watch(standing, settings), cited, earlier),
                [],
            )
        else:
            state, report = continue_run(run, earlier)
            sources = state.reviewed.sources
        report = compare_and_notify(run, standing, report, sources)
        update_waiting_flow_run(settings, report)
        return finish(run, report)


def write_watched_brief(
    run: RunContext,
    standing: WatchSettings,
    engines: list[str],
    cited: Sequence[str],
    earlier: Report | None = None,
) -> Report:
    """Each section also reads the pages that the brief cited, in its results or not."""
    request, (inquiry, skipped) = watched_brief(standing), with_files_listed(standing)
    return write_brief(
        run, request._replace(inquiry=inquiry), engines, earlier, gaps=skipped, standing_urls=tuple(cited)
    )


def watch_table(standing: WatchSettings, settings: Settings, run_id: str) -> Table:
    check_watch(standing, settings)
    plan = plan_watched_table(standing, settings)
    with open_run(plan.settings, run_id=run_id, watch=standing.name, questions=len(plan.questions)) as run:
        plan, stored = begin_table_run(run, standing, plan)
        table = fill_cells(run, plan, stored)
        report = store_and_notify(run, standing, *compare_table(run, standing, plan, table))
        show_changes(run.dashboard, report)
        return finish(run, table.replace(changes=report.changes))


def compare_and_notify(
    run: RunContext, standing: WatchSettings, report: Report, sources: Sequence[Source]
) -> Report:
    return store_and_notify(run, standing, *compare_with_baseline(run, standing, report, sources))
