"""Runs, their reports and their retrievals."""

import secrets
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import datetime

from citewatch.errors import InputError
from citewatch.models.check import CheckReport
from citewatch.models.inquiry import Inquiry
from citewatch.models.report import Report
from citewatch.models.retrieval import Retrieval
from citewatch.models.runs import RunSummary
from citewatch.storage.database import Database, Store, utc
from citewatch.storage.leases import Leases
from citewatch.storage.packed_runs import report_texts


def new_run_id() -> str:
    return secrets.token_hex(5)


def run_leases(store: Store) -> Leases:
    return Leases(store.home / "locks" / "runs")


@contextmanager
def working_on(store: Store, run_id: str) -> Iterator[None]:
    """A run is `running` while this is held, and `interrupted` if it was let go with no report."""
    leases = run_leases(store)
    with ExitStack() as stack:
        with store.locked():
            leases.sweep()
            if leases.is_held(run_id):
                raise InputError(f"Run {run_id} is in progress. Let it finish.")
            stack.enter_context(leases.hold(run_id))
        yield


def begin_run(
    db: Database,
    run_id: str,
    started_at: datetime,
    inquiry: Inquiry,
    watch: str | None,
    flow_run_id: str | None,
) -> None:
    # Only the options of `ask`: a watch also holds its notification URLs, which are secrets.
    options = inquiry.model_dump_json(include=set(Inquiry.model_fields), exclude_defaults=True)
    db.insert(
        "runs",
        [(run_id, "research", inquiry.question, watch, flow_run_id, "running", started_at, None, 0, options)],
    )


def save_report(db: Database, report: Report) -> None:
    end_run(db, report)
    _save_json(db, report.run_id, report.model_dump_json())


def end_run(db: Database, report: Report) -> None:
    db.rows(
        "UPDATE runs SET status = ?, finished_at = ?, searches = ? WHERE run_id = ?",
        *(report.status, report.finished_at, report.usage.searches, report.run_id),
    )
    cited = {citation.retrieval_id for claim in report.claims for citation in claim.citations}
    save_retrievals(db, report.run_id, report.retrievals, cited)


def save_check(db: Database, report: CheckReport, subject: str) -> None:
    db.insert(
        "runs",
        [
            (
                report.run_id,
                "check",
                subject,
                None,
                None,
                "checked",
                report.started_at,
                report.finished_at,
                0,
                None,
            )
        ],
    )
    citations = [citation for statement in report.statements for citation in statement.citations]
    cited = {citation.retrieval_id for citation in citations if citation.quote}
    _save_json(db, report.run_id, report.model_dump_json())
    save_retrievals(db, report.run_id, report.retrievals, cited)


def _save_json(db: Database, run_id: str, report: str) -> None:
    db.delete("reports", "run_id", [run_id])
    db.insert("reports", [(run_id, report)])


def save_retrievals(
    db: Database, run_id: str, retrievals: Sequence[Retrieval], cited: Collection[str | None]
) -> None:
    known = {
        retrieval_id
        for (retrieval_id,) in db.rows("SELECT retrieval_id FROM retrievals WHERE run_id = ?", run_id)
    }
    db.insert(
        "retrievals",
        [
            (
                each.retrieval_id,
                run_id,
                each.url,
                each.outcome,
                each.retrieved_at,
                each.content_sha256,
                each.document_id,
                each.retrieval_id in cited,
                False,
            )
            for each in retrievals
            if each.retrieval_id not in known
        ],
    )
    # What an earlier answer of a resumed run cited stays cited.
    if newly_cited := [each for each in cited if each in known]:
        db.rows("UPDATE retrievals SET cited = true WHERE retrieval_id IN (SELECT unnest(?))", newly_cited)


def list_runs(store: Store, db: Database, *, limit: int, watch: str | None = None) -> list[RunSummary]:
    """Newest first."""
    rows = db.rows(
        "SELECT run_id, question, status, started_at, finished_at, watch, searches, kind FROM runs"
        " WHERE kind <> 'check' AND ($1 IS NULL OR watch = $1) ORDER BY started_at DESC LIMIT $2",
        *(watch, limit),
    )
    leases = run_leases(store)
    return [
        RunSummary(
            run_id=run_id,
            question=question,
            status="interrupted" if status == "running" and not leases.is_held(run_id) else status,
            started_at=utc(started_at),
            finished_at=finished_at and utc(finished_at),
            watch=watch,
            searches=searches,
            kind=kind,
        )
        for run_id, question, status, started_at, finished_at, watch, searches, kind in rows
    ]


def find_run(db: Database, name: str) -> str:
    """The id of the run that `name` means: an id, the start of one, or `last`."""
    name = name.strip().lower()
    rows = db.rows(
        "SELECT run_id FROM runs WHERE ($1 = 'last' AND kind <> 'check') OR ($1 <> '' AND starts_with(run_id, $1))"
        " ORDER BY started_at DESC LIMIT 2",
        name,
    )
    if not rows:
        raise InputError(f"There is no run {name!r}. `citewatch runs` lists them.")
    if len(rows) > 1 and name != "last":
        raise InputError(f"More than one run starts with {name!r}. Type more of the id.")
    return str(rows[0][0])


def run_of_flow_run(db: Database, flow_run_id: str) -> str | None:
    rows = db.rows(
        "SELECT run_id FROM runs WHERE flow_run_id = ? ORDER BY started_at DESC LIMIT 1", flow_run_id
    )
    return rows[0][0] if rows else None


def flow_run_of(db: Database, run_id: str) -> str | None:
    ((flow_run_id,),) = db.rows("SELECT flow_run_id FROM runs WHERE run_id = ?", run_id)
    return str(flow_run_id) if flow_run_id else None


def flow_runs_awaiting_review(db: Database) -> dict[str, str]:
    """Each flow run's id, to its run's. A watch never waits in Prefect."""
    rows = db.rows(
        "SELECT flow_run_id, run_id FROM runs"
        " WHERE status = 'awaiting_review' AND watch IS NULL AND flow_run_id IS NOT NULL"
    )
    return {str(flow_run_id): run_id for flow_run_id, run_id in rows}


def reviews_in_prefect(db: Database) -> dict[str, bool]:
    """The id of each flow run that stopped for review, to whether it is known to be cancelled."""
    rows = db.rows(
        "SELECT flow_run_id, status = 'cancelled' FROM runs"
        " WHERE status IN ('awaiting_review', 'cancelled') AND flow_run_id IS NOT NULL"
    )
    return {str(flow_run_id): bool(is_cancelled) for flow_run_id, is_cancelled in rows}


def mark_cancelled(db: Database, flow_run_id: str, *, is_cancelled: bool) -> None:
    """Of a run that stopped for review. Its report stays, so a review can still finish it."""
    db.rows(
        "UPDATE runs SET status = ? WHERE flow_run_id = ? AND status IN ('awaiting_review', 'cancelled')",
        *("cancelled" if is_cancelled else "awaiting_review", flow_run_id),
    )


def has_report(db: Database, run_id: str) -> bool:
    return bool(report_texts(db, [run_id]))


def is_table(db: Database, run_id: str) -> bool:
    return bool(db.rows("SELECT 1 FROM table_runs WHERE run_id = ?", run_id))


def load_any_report(db: Database, run_id: str) -> Report | CheckReport:
    rows = report_texts(db, [run_id])
    if not rows and is_table(db, run_id):
        raise InputError(f"Run {run_id} is a table, not one question. `citewatch show {run_id}` prints it.")
    if not rows:
        raise InputError(
            f"Run {run_id} has no report: it is still running, or was interrupted. "
            "Asking again reuses the searches and pages that it stored."
        )
    ((kind,),) = db.rows("SELECT kind FROM runs WHERE run_id = ?", run_id)
    return (CheckReport if kind == "check" else Report).model_validate_json(rows[0])


def load_report(db: Database, run_id: str) -> Report:
    report = load_any_report(db, run_id)
    if isinstance(report, CheckReport):
        raise InputError(
            f"Run {run_id} audited a text and asked no question. `citewatch show {run_id}` prints it."
        )
    return report


def load_reports(db: Database, run_ids: Sequence[str]) -> list[Report]:
    """Those of the research runs that have one, oldest first."""
    reports = map(Report.model_validate_json, report_texts(db, run_ids))
    return sorted(reports, key=lambda report: report.started_at)


def load_inquiry(db: Database, run_id: str) -> tuple[Inquiry, str | None]:
    """What the run was asked, and the name of its watch."""
    ((options, watch),) = db.rows("SELECT options, watch FROM runs WHERE run_id = ?", run_id)
    return Inquiry.model_validate_json(options), watch


def started_at(db: Database, run_id: str) -> datetime:
    return utc(db.rows("SELECT started_at FROM runs WHERE run_id = ?", run_id)[0][0])


def pruned_retrievals(db: Database, run_id: str) -> set[str]:
    return {
        each for (each,) in db.rows("SELECT retrieval_id FROM retrievals WHERE run_id = ? AND pruned", run_id)
    }


def retrieval_url(db: Database, retrieval_id: str) -> str:
    return str(db.rows("SELECT url FROM retrievals WHERE retrieval_id = ?", retrieval_id)[0][0])


def retrieval_text(db: Database, retrieval_id: str) -> str:
    rows = db.rows("SELECT outcome, document_id, pruned FROM retrievals WHERE retrieval_id = ?", retrieval_id)
    if not rows:
        raise InputError(
            f"There is no retrieval {retrieval_id!r}. `citewatch show RUN --format json` lists a run's."
        )
    outcome, document_id, pruned = rows[0]
    if document_id is None:
        raise InputError(
            f"Retrieval {retrieval_id} has no text: it ended as {outcome}. Choose one that is ok."
        )
    if texts := db.lookup("documents", "text", "document_id", [document_id]):
        return str(texts[0][0])
    cause = "nothing cited it, so `prune` removed it" if pruned else "the store is damaged"
    raise InputError(f"The text of {retrieval_id} is gone: {cause}. Ask again to fetch the page anew.")
