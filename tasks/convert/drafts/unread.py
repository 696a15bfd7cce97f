"""What an audit must say of the parts of its text that were not read."""

from citewatch.models.answer import Gap
from citewatch.models.check import CheckReport
from citewatch.models.draft import Draft


def with_unread_parts(report: CheckReport, text: str | Draft) -> CheckReport:
    """Returns the report with a gap for each."""
    caveats = () if isinstance(text, str) else text.caveats
    gaps = [Gap(reason=caveat.kind, detail=caveat.detail, cause=caveat) for caveat in caveats]
    return report.replace(gaps=[*gaps, *report.gaps]) if gaps else report
