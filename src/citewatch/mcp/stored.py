"""What an agent may read of the store. Of local files, only those that `open` read, in today's folders."""

from collections.abc import Iterable

from citewatch.errors import InputError
from citewatch.flows.steps.agent_run import AnyReport, is_an_agents
from citewatch.flows.steps.stored_files import file_path
from citewatch.mcp.folders import Folders
from citewatch.models.document import Source
from citewatch.models.report import Report
from citewatch.models.retrieval import Retrieval
from citewatch.settings.load import current_settings
from citewatch.storage.agent_runs import stored_retrievals
from citewatch.storage.database import Store
from citewatch.storage.pages import load_documents
from citewatch.storage.runs import has_report, is_table, retrieval_text
from citewatch.storage.tables import load_result

_PRIVATE = (
    "rests on a local file, which is served over MCP only if `open` read it, in a folder that --folder names. "
    "Read it with the citewatch command."
)


def served_report(run_id: str, folders: Folders) -> AnyReport:
    """Only by its whole id, which cannot be guessed, so that a caller cannot browse the user's own runs."""
    report = _report(run_id)
    leads = [lead.url for lead in report.candidates] if isinstance(report, Report) else []
    urls = [*leads, *(page.requested_url for page in report.retrievals)]
    if not _may_serve(map(str, urls), report, folders):
        raise InputError(f"Run {report.run_id} {_PRIVATE}")
    return report


def served_source(retrieval_id: str, folders: Folders) -> tuple[str, Source]:
    """Its run's id, and the source."""
    with _store().reading() as db:
        retrieval_text(db, retrieval_id)  # Says why, if it has none.
        stored = stored_retrievals(db, [retrieval_id])[retrieval_id]
    report = _report(stored.run_id)
    if not _may_serve([stored.url], report, folders):
        raise InputError(f"Retrieval {retrieval_id} {_PRIVATE}")
    return stored.run_id, sources_of(report, retrieval_id)[0]


def sources_of(report: AnyReport, retrieval_id: str | None = None) -> list[Source]:
    """Its pages that have text, or the one with that id, but none that a person turned down. Raises if that is none."""
    leads = report.candidates if isinstance(report, Report) else []
    turned_down = {lead.retrieval_id for lead in leads if lead.reviewed_at and lead.is_turned_down}
    if retrieval_id in turned_down:
        raise InputError(f"A reviewer turned down {retrieval_id}. Use the run's other sources.")
    pages = (page for page in report.retrievals if retrieval_id in (None, page.retrieval_id))
    if sources := with_text([page for page in pages if page.retrieval_id not in turned_down]):
        return sources
    what = f"no text of {retrieval_id!r}" if retrieval_id else "no source with text"
    raise InputError(f"Run {report.run_id} has {what}. `open` with only its run_id lists its sources.")


def with_text(pages: list[Retrieval]) -> list[Source]:
    with _store().reading() as db:
        documents = load_documents(db, [page.document_id for page in pages if page.document_id])
    return [
        Source(candidate_id=page.retrieval_id, retrieval=page, document=documents[page.document_id])
        for page in pages
        if page.document_id in documents
    ]


def _report(run_id: str) -> AnyReport:
    store = _store()
    with store.reading() as db:
        if not (has_report(db, run_id) or is_table(db, run_id)):
            raise InputError(
                f"There is no report {run_id!r}. Give the whole run_id of an earlier result; "
                "if that was still `running`, wait for it with get_report."
            )
        return load_result(store, db, run_id)


def _may_serve(urls: Iterable[str], report: AnyReport, folders: Folders) -> bool:
    """The user's own copy may be of a file that has since changed, or of a link that led elsewhere."""
    if not is_an_agents(report):
        return not any(url.startswith("file:") for url in urls)
    return all(folders.holds(path) for url in urls if (path := file_path(url)))


def _store() -> Store:
    return Store(current_settings().home)
