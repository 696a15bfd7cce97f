"""`watch list`, `watch run`, `watch history` and `watch test`"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Annotated, Any, cast
from zoneinfo import ZoneInfo

from cyclopts import Parameter
from rich.text import Text

from citewatch.cli import options
from citewatch.cli.destination import destination
from citewatch.cli.exits import FAILED
from citewatch.cli.output import print_cells, print_history, print_json, print_report, print_table, tell
from citewatch.cli.running import running
from citewatch.cli.watch_health import INTERRUPTED, WatchHealth, health_of_watches
from citewatch.errors import InputError, StoreError
from citewatch.flows.steps.stopped import recording_failure
from citewatch.models.report import Report
from citewatch.models.runs import RunSummary
from citewatch.report.escape import clip
from citewatch.report.readings import with_own_findings
from citewatch.report.standing_table import tables_needed
from citewatch.report.timeline import Beyond, in_zone, moment, of_latest_question
from citewatch.server.serving import served_apis
from citewatch.settings import Settings
from citewatch.settings.last_good import read_broken_file
from citewatch.settings.load import load_settings
from citewatch.storage.database import Store
from citewatch.storage.runs import is_table, load_reports
from citewatch.storage.stopped_runs import list_all_runs, stopped_runs
from citewatch.storage.tables import load_table
from citewatch.storage.watches import load_baseline, watch_questions

Name = Annotated[str, Parameter(help="The watch's name in the settings.")]
_BY_HAND = "by hand"


def watch_list(*, format: options.ListFormat = "text") -> None:
    try:
        settings = load_settings()
    except InputError:
        # Every run fails while the settings do not load, so this is when the list is wanted most.
        with suppress(StoreError):
            if (readable := _readable_settings()) and readable.watch:
                _list_watches(readable, format, unscheduled="unknown")
        raise
    _list_watches(settings, format, unscheduled=_BY_HAND)


def _readable_settings() -> Settings | None:
    if not (broken := read_broken_file()):
        return None
    with Store(broken.home).reading() as db:
        return Settings().model_copy(
            update={"home": broken.home, "watch": broken.watches(watch_questions(db))}
        )


def _list_watches(settings: Settings, format: str, unscheduled: str) -> None:
    listed = health_of_watches(settings)
    if format == "json":
        print_json([each.model_dump(mode="json") for each in listed])
        return
    print_watches(settings, listed, unscheduled)
    for each in listed:
        if notes := [*each.cures, *filter(None, [each.advice])]:
            tell(f"{each.name}: {' '.join(notes)}", "yellow")
    if any(watch.schedule for watch in settings.watch) and not served_apis(settings.home):
        tell("`citewatch serve` is not running for this store. Schedules fire only while it does.", "yellow")


def print_watches(
    settings: Settings, listed: Sequence[WatchHealth] = (), unscheduled: str = _BY_HAND
) -> None:
    """Each watch's times are in its own zone."""
    listed = listed or health_of_watches(settings)
    zones = {each.name: ZoneInfo(each.timezone) for each in settings.watch}
    rows = [
        (
            each.name,
            Text(
                each.state,
                "bold red" if each.faults else "yellow" if each.doubt or each.disputed else "green",
            ),
            clip(each.answer, 40),
            moment(each.next_run) if each.next_run else unscheduled,
            moment(each.last_success.astimezone(zones[each.name])) if each.last_success else "never",
            each.searches,
            clip(each.question, 200),
        )
        for each in listed
    ]
    if rows:
        print_table(["Watch", "State", "Answer", "Next run", "Last success", "Searches", "Question"], rows)
    else:
        tell(
            "There are no watches. Add a [[watch]] table with a name, a question and a schedule to citewatch.toml."
        )


def watch_run(
    name: Name,
    /,
    *,
    output: options.Output = None,
    format: options.AnyFormat = "text",
    verbose: options.Verbose = False,
) -> int:
    from citewatch.flows.steps.watch_preflight import check_watch

    with recording_failure(name):
        settings = load_settings()
    standing = settings.watch_named(name)
    to = destination(format, output, options.TableFormat if standing.rows else options.ReportFormat)
    with recording_failure(name):
        check_watch(standing, settings)
        with running(verbose=verbose):
            from citewatch.api import run_for_report
            from citewatch.flows.watch import watch

            result = run_for_report(settings, cast("Callable[[], Any]", lambda: watch(name)))
    return print_report(result, to) if isinstance(result, Report) else print_cells(result, to)


def watch_history(
    name: Name,
    /,
    *,
    limit: options.MostRuns = 200,
    output: options.Output = None,
    format: options.HistoryFormat = "text",
) -> None:
    settings = load_settings()
    store, to = Store(settings.home), destination(format, output, options.HistoryFormat)
    with store.reading() as db:
        latest = list_all_runs(store, db, limit=limit + 1, watch=name)
        stored = load_reports(db, [run.run_id for run in latest[:limit]])
    found = {each.run_id: each for each in [*(run.report for run in stopped_runs(store, name)), *stored]}
    if not latest:
        settings.watch_named(name)  # A watch that has left the settings keeps its history.
    if to.format != "json":
        found = {run_id: with_own_findings(report) for run_id, report in found.items()}
        found = {run.run_id: _as_failed(run) for run in latest if run.status == "interrupted"} | found
    reports = [found[run.run_id] for run in reversed(latest[:limit]) if run.run_id in found]
    zone = ZoneInfo(next((each.timezone for each in settings.watch if each.name == name), "UTC"))
    beyond = _beyond(store, name, reports, zone)._replace(is_cut=len(latest) > limit)
    print_history(name, reports if to.format == "json" else in_zone(reports, zone), beyond, to)
    if beyond.is_cut:
        tell(f"Earlier runs are left out. --limit shows more than the latest {limit:,}.")


def _beyond(store: Store, name: str, reports: Sequence[Report], zone: ZoneInfo) -> Beyond:
    with store.reading() as db:
        baseline = load_baseline(db, name, reports[-1].question) if reports else None
        # A run may have ended since the reports were read.
        known = [report for report in of_latest_question(reports) if report.changes]
        compared = known[-1:] or load_reports(db, [baseline.run_id] if baseline else [])
        if not compared:
            return Beyond()
        [last] = in_zone(compared, zone)
        run_ids = tables_needed(reports, last) if is_table(db, last.run_id) else set()
        tables = in_zone([load_table(store, db, run_id) for run_id in run_ids if is_table(db, run_id)], zone)
    listed = baseline.listed if baseline and baseline.run_id == last.run_id else {}
    return Beyond(last_compared=last, listed=listed, tables=tables)


def _as_failed(run: RunSummary) -> Report:
    shared = run.model_dump(include={"run_id", "question", "started_at"})
    return Report(status="failed", finished_at=run.started_at, gaps=[INTERRUPTED], **shared)


def watch_test(name: Name, /) -> int:
    from citewatch.tasks.notify.targets import check_targets, targets_of

    watch = load_settings().watch_named(name)
    if not watch.notify:
        raise InputError(
            f'The watch {name} has no one to tell. Add notify = ["ntfy://my-topic"] to its table.'
        )
    check_targets(watch)
    body = f"{clip(watch.question, 300)}\n\nThis is a test. When the evidence changes, the news comes here."
    failures = []
    for number, target in enumerate(targets_of(watch), 1):
        failures.append(cause := target.send(f"{name}: a test from citewatch", body).failure)
        ending = f"not delivered: {cause}. Check the URL, its token and the network" if cause else "sent"
        print(f"{number}. {target.service}: {ending}")
    return FAILED if any(failures) else 0
