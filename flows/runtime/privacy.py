"""The text of the user's own files, drafts and rows goes only to a Prefect server on this machine.

What is made from such text cannot be told from the rest: a query, a link that was followed, an error. So once a
run holds any, it withholds all of its text, and whatever speaks to Prefect asks `is_withheld`.
"""

from collections.abc import Iterable

from citewatch.flows.runtime.dashboard import this_flow_run
from citewatch.http.proxies import is_loopback
from citewatch.models.changes import Baseline
from citewatch.models.report import Report
from citewatch.models.urls import parse_url
from citewatch.orchestration.withholding import withhold
from citewatch.settings import Settings


def may_share(settings: Settings, api_url: object) -> bool:
    """Whether private text may go to the server at `api_url`."""
    server = parse_url(str(api_url))
    return settings.prefect.share_files or bool(server and is_loopback(server.hostname))


def has_files(report: Report) -> bool:
    changes = report.changes.items if report.changes else []
    return _any_file([*(lead.url for lead in report.candidates), *(change.url for change in changes)])


def keep_private(settings: Settings) -> None:
    """Call it before the run makes anything of a private text."""
    if not may_share(settings, this_flow_run().client.api_url):
        withhold()


def keep_files_private(settings: Settings, urls: Iterable[object]) -> None:
    """Call it wherever sources enter a run."""
    if _any_file(urls):
        keep_private(settings)


def keep_report_private(settings: Settings, report: Report) -> None:
    """For a stored run that goes on."""
    if has_files(report):
        keep_private(settings)


def keep_baseline_private(settings: Settings, baseline: Baseline | None) -> None:
    """A change quotes the earlier text, even of a file that the watch no longer reads."""
    if baseline:
        answered_from = [answer.claim.url for answer in baseline.answers]
        keep_files_private(settings, [*baseline.pages, *baseline.cited_urls, *answered_from])


def _any_file(urls: Iterable[object]) -> bool:
    return any(str(url).startswith("file:") for url in urls)
