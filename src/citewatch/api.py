"""The flows as a caller meets them: checked first, then run on whichever Prefect server is at hand."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

from prefect import Flow
from prefect.context import FlowRunContext

from citewatch.flows import research as researching
from citewatch.flows.runtime.ending import UnfinishedError
from citewatch.flows.steps.preflight import check_inquiry, read_inquiry, read_statements
from citewatch.models.check import CheckReport
from citewatch.models.draft import Draft
from citewatch.models.report import Report
from citewatch.models.table import Table
from citewatch.orchestration.flow import PlainFlow
from citewatch.orchestration.internals.client import copy_flow_as
from citewatch.orchestration.task import opaque
from citewatch.server.connect import connected
from citewatch.settings import Settings
from citewatch.settings.load import current_settings

P = ParamSpec("P")
R = TypeVar("R", Report, Table)


def run_for_report(settings: Settings, call: Callable[[], R]) -> R:
    """A run that could read nothing, or not finish, is Failed in Prefect, and still has a report to give."""
    with connected(settings):
        try:
            return call()
        except UnfinishedError as error:
            return cast(R, error.report)


class _ConnectedFlow(PlainFlow[..., Report]):
    def __call__(self, *args: Any, return_state: bool = False, wait_for: Any = None, **options: Any) -> Any:
        settings = current_settings()
        # In a user's flow an argument may be a future, so there the flow's own check has to do.
        if FlowRunContext.get() is None:
            check_inquiry(read_inquiry(dict(zip(["question"], args, strict=False)) | options), settings)
        call: Any = super().__call__
        return run_for_report(
            settings, lambda: call(*args, return_state=return_state, wait_for=wait_for, **options)
        )

    def with_options(self, **options: Any) -> Flow[..., Report]:
        return _connecting(super().with_options(**options))


def _connecting(flow: Flow[P, Report]) -> Flow[P, Report]:
    return cast("Flow[P, Report]", copy_flow_as(_ConnectedFlow, flow))


research = _connecting(researching.research)


def table(
    rows: Iterable[Mapping[str, Any] | str] | str | Path,
    columns: Mapping[str, str],
    *,
    name: str | None = None,
    **options: Any,
) -> Table:
    """Ask each column's question of each row. It takes the options of `research` too.

    Args:
        rows: Dicts from headers to values; or strings, under the header `subject`; or the path of a file;
            or that of a folder, in which each document is a row with the headers `file` and `title`.
        columns: From each new column's name to its question, in which `{header}` takes the row's value.
        name: What to call the table in lists of runs.
    """
    from citewatch.flows import table as filling
    from citewatch.flows.steps.table.plan import plan_table, read_table, read_table_file

    settings = current_settings()
    if isinstance(rows, str | Path):
        request = read_table_file(Path(rows), columns, name, options, settings)
    else:
        request = read_table(rows, columns, name or "a table", options)
    plan_table(request, settings)
    asked = {column.name: column.question for column in request.columns}

    def call() -> Table:
        return cast(Table, filling.table(opaque(request.rows), asked, name=request.name, **request.options))

    return run_for_report(settings, call)


def brief(topic: str, *, outline: Iterable[str] | str | Path | None = None, **options: Any) -> Report:
    """Write a brief in sections, each sentence with its quote. It takes the options of `research` too.

    Args:
        topic: What the brief is about.
        outline: A question for each section, or the path of a file with one a line. By default, a language
            model plans the sections.
    """
    from citewatch.flows import brief as briefing
    from citewatch.flows.steps.brief.request import check_brief, read_brief

    settings = current_settings()
    request = read_brief(topic, outline, options)
    check_brief(request, settings)
    given = request.inquiry.model_dump(mode="json", exclude_defaults=True, exclude={"question"})
    return run_for_report(
        settings, lambda: cast(Report, briefing.brief(topic, outline=request.outline, **given))
    )


def check(
    text: str | Path | Draft,
    *,
    name: str = "a text",
    llm: str | bool | None = None,
    files: Sequence[str | Path] = (),
) -> CheckReport:
    """Audit a text: judge each cited sentence against the sources that it cites.

    Args:
        text: The Markdown itself; or a `Path` to a Markdown, DOCX, PDF or HTML file; or the URL of one.
        name: What to call the text in the report and the Prefect UI. The text is not sent there.
        llm: A language model for a second opinion on doubtful sentences. True means `llm.model`.
        files: The local files, folders or globs that it may cite. No other is opened.
    """
    from citewatch.flows import check as checking
    from citewatch.flows.steps.check import read_text, with_second_opinion

    settings = with_second_opinion(current_settings(), llm)
    content, own_name = read_text(text, files)
    sentences = read_statements(content, settings)
    with connected(settings):
        return checking.check(
            own_name if name == "a text" else name, opaque(sentences), opaque(content.unread)
        )
