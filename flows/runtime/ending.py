"""How a result ends its flow run: in its artifacts, and in its name, log and state, which an open page keeps up."""

import logging
from typing import TypeVar, cast
from uuid import UUID

from prefect import State, get_run_logger
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import FlowRunFilter, FlowRunFilterId, FlowRunFilterName
from prefect.client.schemas.objects import FlowRun
from prefect.states import Completed, Failed
from rich.cells import cell_len

from citewatch.flows.runtime.artifacts import show_audit, show_report, show_table
from citewatch.flows.runtime.context import RunContext
from citewatch.flows.runtime.dashboard import Dashboard, this_flow_run, this_flow_run_id
from citewatch.models.check import CheckReport
from citewatch.models.report import Report
from citewatch.models.table import Table
from citewatch.orchestration.internals.logs import LoggedError
from citewatch.orchestration.internals.pending_logs import send_pending_logs
from citewatch.orchestration.withholding import WITHHELD, is_withheld
from citewatch.report.changes import outcome
from citewatch.report.escape import clip, plain
from citewatch.report.summary import Summary, summary_of
from citewatch.storage.runs import flow_run_of

Result = Report | Table | CheckReport
R = TypeVar("R", Report, Table, CheckReport)

# By the first parameter of each flow.
_TITLES = {
    "question": "{question:.100}",
    "topic": "brief {topic:.100}",
    "rows": "table {name:.100}",
    "run_id": "resume {run_id}",
    "name": "watch {name}",
}
_LONGEST_NAME = 100
# In Latin letters: what the heading of a run's page shows in a window of 1,280 pixels.
_HEADING_WIDTH = 75
_NARROWEST_TITLE = 32
_LONGEST_MESSAGE = 1000


class UnfinishedError(LoggedError):
    """Carries the result of a run that is Failed in Prefect. The Python API returns that result."""

    def __init__(self, report: Result, message: str) -> None:
        super().__init__(report, message)
        self.report, self._message = report, message

    def __str__(self) -> str:
        return self._message


def finish(run: RunContext, result: R) -> R:
    """Returns the state for the flow to return. To the flow's caller, Prefect hands the result that it holds."""
    summary = summary_of(result)
    if is_withheld():
        summary = Summary(summary.status, notes=[WITHHELD], stopped_at=summary.stopped_at)
    _show(run.dashboard, result, summary)
    get_run_logger().log(_level(summary), _log_entry(summary, run.run_id))
    send_pending_logs()  # An open page stops asking for the log once the run has ended.
    # The state of a run that waits says so, and its name stays true if the wait is cancelled.
    if not (isinstance(result, Report) and result.status == "awaiting_review"):
        flow_run = this_flow_run().flow_run
        if flow_run and not run.watch:  # A watch is named by what changed.
            run.dashboard.rename_run(_name(flow_run.name, summary))
        _replace_earlier_results(run, result, summary)
    state = _state(summary, run.run_id)
    state.data = UnfinishedError(result, state.message or "") if state.is_failed() else result
    return cast(R, state)


def _show(dashboard: Dashboard, result: Result, summary: Summary) -> None:
    if isinstance(result, Table):
        show_table(dashboard, result, summary)
    elif isinstance(result, Report):
        show_report(dashboard, result)
    else:
        show_audit(dashboard, result)
    if summary.stopped_at is not None:
        dashboard.stop_progress(summary.stopped_at)


def _name(title: str, summary: Summary) -> str:
    """A long title loses its middle, so that the UI does not cut off how sure the answer is."""
    title, result = plain(title), f" — {clip(summary.headline, _LONGEST_NAME)}"
    room = max(_NARROWEST_TITLE, _HEADING_WIDTH - cell_len(result))
    if cell_len(title) > room:
        half = len(title) * (room - 1) // cell_len(title) // 2
        title = f"{title[:half].rstrip()}…{title[-half:].lstrip()}"
    return title + result


def name_of_watch_run(watch: str, report: Report) -> str:
    return f"watch {watch}: {outcome(report)}"


def _state(summary: Summary, run_id: str) -> State:
    """With Prefect's own names, on which users' automations wait."""
    message = f"{clip(summary.message, _LONGEST_MESSAGE)} `citewatch show {run_id}` prints it all."
    return Completed(message=message) if summary.stopped_at is None else Failed(message=message)


def _level(summary: Summary) -> int:
    return logging.INFO if summary.stopped_at is None else logging.ERROR


def _log_entry(summary: Summary, run_id: str) -> str:
    rest = f"For the rest, reload this page and open Artifacts, or run: citewatch show {run_id}"
    lines = [summary.headline, *summary.quotes, *map(str, summary.notes), rest]
    return "\n".join(filter(None, map(plain, lines)))


def _replace_earlier_results(run: RunContext, result: Result, summary: Summary) -> None:
    """A resumed run has a new flow run. The one that began it, and earlier resumes, must not show an old answer."""
    if isinstance(result, CheckReport):
        return
    with run.store.reading() as db:
        first = flow_run_of(db, run.run_id)
    if first in (None, str(this_flow_run_id())):
        return
    client = cast(SyncPrefectClient, this_flow_run().client)
    began = client.read_flow_runs(flow_run_filter=FlowRunFilter(id=FlowRunFilterId(any_=[UUID(first)])))
    resumed = client.read_flow_runs(flow_run_filter=FlowRunFilter(name=FlowRunFilterName(like_=run.run_id)))
    entry = f"The run was resumed, and this is its result now.\n{_log_entry(summary, run.run_id)}"
    for flow_run in [*began, *(each for each in resumed if each.parameters.get("run_id") == run.run_id)]:
        if (title := _title(flow_run)) and flow_run.state and flow_run.state.is_final():
            if is_withheld():
                name = title
            elif run.watch and isinstance(result, Report):
                name = name_of_watch_run(run.watch, result)
            else:
                name = _name(title, summary)
            with Dashboard(run.watch, flow_run.id) as dashboard:
                dashboard.clear()
                _show(dashboard, result, summary)
                dashboard.end_again(name, _state(summary, run.run_id), _level(summary), entry)


def _title(flow_run: FlowRun) -> str | None:
    """Its name without a result, from what the server has already. None if it never showed a result."""
    for parameter, title in _TITLES.items():
        if parameter in flow_run.parameters:
            return title.format_map({"name": "a table"} | flow_run.parameters)
    return None
