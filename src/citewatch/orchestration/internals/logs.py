"""Keeping Prefect's log of a failure to the one line that names its cause, and its UI's free of filler."""

import logging

from prefect.context import TaskRunContext

from citewatch.errors import CitewatchError
from citewatch.orchestration.stopping import is_in_a_run

_COMPLETED = "Finished in state Completed()"
_LOGGERS = ("prefect.engine", "prefect.flow_runs", "prefect.task_runs")


class LoggedError(CitewatchError):
    """The run's log has told it already."""


def shorten_failure_logs() -> None:
    for name in _LOGGERS:
        logging.getLogger(name).addFilter(_as_one_line)


def _as_one_line(record: logging.LogRecord) -> bool:
    # An error that we raise on purpose names its cause and cure, and needs no traceback.
    if record.exc_info and isinstance(error := record.exc_info[1], CitewatchError):
        record.msg, record.args, record.exc_info = str(error), None, None
        if isinstance(error, LoggedError):
            record.send_to_api = False
    # One for each task would bury the run's answer. The UI lists the tasks' states anyway.
    if record.name == "prefect.task_runs" and record.msg == _COMPLETED and is_in_a_run():
        record.send_to_api = False
    # Prefect prints a Failed state with its whole result, and then logs the state's message anyway.
    return not (str(record.msg).startswith("Task run failed with state: ") and _is_our_task())


def _is_our_task() -> bool:
    context = TaskRunContext.get()
    return bool(context and context.task.fn.__module__.startswith("citewatch."))
