"""How a report ends its flow run."""

from typing import TypeVar, cast

from prefect.states import Failed

from citewatch.errors import CitewatchError
from citewatch.flows.runtime.artifacts import show_report, show_table
from citewatch.flows.runtime.context import RunContext
from citewatch.models.report import Report
from citewatch.models.table import Table
from citewatch.orchestration.withholding import WITHHELD, is_withheld
from citewatch.report.escape import clip
from citewatch.report.reasons import gap_reason

R = TypeVar("R", Report, Table)


class CouldNotLookError(CitewatchError):
    """Carries the report of a run that is Failed in Prefect. The Python API returns that report."""

    def __init__(self, report: Report | Table) -> None:
        super().__init__(report)
        self.report = report
        self._is_withheld = is_withheld()

    def __str__(self) -> str:
        if self._is_withheld:
            return f"Nothing could be read. {WITHHELD}"
        gaps = self.report.gaps
        if not gaps and isinstance(self.report, Table):
            gaps = next(cell.gaps for _, cell in self.report.placed_cells())
        return clip(f"Nothing could be read. {' '.join(str(gap_reason(gap)) for gap in gaps)}", 500)


def finish(run: RunContext, report: Report) -> Report:
    """Shows the report in the UI, where a run that could not look is Failed."""
    show_report(run.dashboard, report)
    return _ending(report)


def finish_table(run: RunContext, table: Table) -> Table:
    show_table(run.dashboard, table)
    return _ending(table)


def _ending(report: R) -> R:
    if report.status != "failed":
        return report
    error = CouldNotLookError(report)
    return cast(R, Failed(message=str(error), data=error))
