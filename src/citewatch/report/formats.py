"""Each kind of result in each format. A format's libraries are imported only when it is asked for."""

from collections.abc import Sequence
from typing import Any, Literal

from citewatch.models.check import CheckReport
from citewatch.models.report import Report
from citewatch.report.escape import json_text
from citewatch.report.local_files import Result, without_folders
from citewatch.report.markdown import markdown
from citewatch.report.outline import Outline
from citewatch.report.outlines.check import check_outline
from citewatch.report.outlines.document import document_outline
from citewatch.report.outlines.history import history_outline
from citewatch.report.outlines.research import report_outline
from citewatch.report.timeline import Beyond, in_zone

Format = Literal["text", "json", "markdown", "html", "prov"]
FormatWithoutProv = Literal["text", "json", "markdown", "html"]


def render(report: Report, format: Format) -> str:
    if format == "json":
        return json_text(report.model_dump(mode="json"))
    if format == "prov":
        from citewatch.report.prov import provenance

        return json_text(provenance(report))
    [report] = _as_shown(format, report)
    return _drawn(report_outline(report), format)


def render_docx(report: Report) -> bytes:
    from citewatch.report.docx import word_document

    return word_document(document_outline(*without_folders(report)))


def render_check(report: CheckReport, format: FormatWithoutProv) -> str:
    if format == "json":
        return json_text(report.model_dump(mode="json"))
    [report] = _as_shown(format, report)
    return _drawn(check_outline(report), format, "check.css")


def render_history(
    name: str, reports: Sequence[Report], format: FormatWithoutProv, beyond: Beyond | None = None
) -> str:
    """`reports` are oldest first."""
    if format == "json":
        return json_text([report.model_dump(mode="json") for report in reports])
    beyond = beyond or Beyond()
    if reports and format != "text":
        reports, beyond = _handed_on(reports, beyond)
    return _drawn(history_outline(name, reports, beyond), format, *(["table.css"] if beyond.tables else []))


def _handed_on(reports: Sequence[Report], beyond: Beyond) -> tuple[list[Report], Beyond]:
    """All at once, so that a file has one name throughout."""
    earlier = [beyond.last_compared] if beyond.last_compared else []
    results: Sequence[Any] = without_folders(*reports, *earlier, *beyond.tables)
    results = in_zone(results, reports[0].started_at.tzinfo)
    shown, rest = list(results[: len(reports)]), results[len(reports) :]
    return shown, beyond._replace(last_compared=rest[0] if earlier else None, tables=rest[len(earlier) :])


def _as_shown(format: Format, *results: Result) -> Sequence[Result]:
    """Plain text is for the user, who needs the paths. The other formats are handed on."""
    return results if format == "text" else without_folders(*results)


def _drawn(outline: Outline, format: Literal["text", "markdown", "html"], *own_sheets: str) -> str:
    if format == "html":
        from citewatch.report.html.page import page

        return page(outline, *own_sheets)
    if format == "markdown":
        return markdown(outline)
    from citewatch.report.terminal import plain_text

    return plain_text(outline)
