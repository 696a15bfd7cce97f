"""What a watch knows between runs: its standing claims, and the notices that it still owes."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from citewatch.models.changes import Baseline, Notice
from citewatch.models.report import Report
from citewatch.models.search import Discovery
from citewatch.storage.database import Database, Store, utc
from citewatch.storage.leases import Leases
from citewatch.storage.packed_runs import RunTexts, pack_run
from citewatch.storage.runs import end_run, has_report, save_report
from citewatch.storage.searches import save_searches


def watch_leases(store: Store) -> Leases:
    return Leases(store.home / "locks" / "watches")


def load_baseline(db: Database, watch: str, question: str) -> Baseline | None:
    """A watch whose question was changed starts afresh."""
    rows = db.rows("SELECT baseline FROM baselines WHERE watch = ? AND question = ?", watch, question)
    return Baseline.model_validate_json(rows[0][0]) if rows else None


def save_baseline(db: Database, watch: str, question: str, baseline: Baseline) -> None:
    """In place: the space of a deleted row is given back only much later."""
    row = (watch, question, baseline.model_dump_json())
    if not db.rows("UPDATE baselines SET question = $2, baseline = $3 WHERE watch = $1", *row)[0][0]:
        db.insert("baselines", [row])


def load_kept_replies(db: Database, watch: str) -> dict[str, str]:
    return dict(db.rows("SELECT key, reply FROM kept_replies WHERE watch = ?", watch))


def replace_kept_replies(db: Database, watch: str, stale: Sequence[str], new: Mapping[str, str]) -> None:
    if stale:
        db.rows("DELETE FROM kept_replies WHERE watch = ? AND key IN (SELECT unnest(?))", watch, list(stale))
    db.insert("kept_replies", [(watch, key, reply) for key, reply in new.items()])


def assign_run(db: Database, run_id: str, watch: str) -> None:
    db.rows("UPDATE runs SET watch = ? WHERE run_id = ?", watch, run_id)


def save_watch_run(db: Database, watch: str, report: Report, searches: Sequence[Discovery]) -> None:
    """A run with nothing to tell is packed, since a year has thousands of them."""
    changes = report.changes
    is_quiet = bool(changes.previous_run_id and not changes.changed) if changes else report.status == "failed"
    if is_quiet and not has_report(db, report.run_id):
        texts = RunTexts(report.model_dump_json(), [each.model_dump_json() for each in searches])
        pack_run(db, watch, report.run_id, texts)
        end_run(db, report)
        return
    save_report(db, report)
    save_searches(db, report.run_id, [(each, None) for each in searches])
    # A change's receipts must outlive `prune`, though no claim of the report cites them.
    told = changes.news if changes else []
    urls, earlier = {each.url for each in told}, [each.before_retrieval_id for each in told]
    kept = [*filter(None, earlier), *(each.retrieval_id for each in report.retrievals if each.url in urls)]
    if kept:
        db.rows("UPDATE retrievals SET cited = true WHERE retrieval_id IN (SELECT unnest(?))", kept)


def queue_notices(db: Database, notices: Sequence[Notice]) -> None:
    for each in notices:
        row = (
            each.notice_id,
            each.watch,
            each.kind,
            each.title,
            each.body,
            each.created_at,
            each.delivered_to,
        )
        db.rows("INSERT INTO notices VALUES (?, ?, ?, ?, ?, ?, ?, false)", *row)


def owed_notices(db: Database, watch: str) -> list[Notice]:
    rows = db.rows(
        "SELECT notice_id, kind, title, body, created_at, delivered_to FROM notices"
        " WHERE watch = ? AND NOT done ORDER BY created_at",
        watch,
    )
    return [
        Notice(
            notice_id=notice_id,
            watch=watch,
            kind=kind,
            title=title,
            body=body,
            created_at=utc(at),
            delivered_to=to,
        )
        for notice_id, kind, title, body, at, to in rows
    ]


def record_delivery(db: Database, notice: Notice, *, done: bool) -> None:
    db.rows(
        "UPDATE notices SET delivered_to = ?, done = ? WHERE notice_id = ?",
        notice.delivered_to,
        done,
        notice.notice_id,
    )


def untold(db: Database, notices: Sequence[Notice]) -> list[Notice]:
    """Those that were never queued."""
    return [each for each in notices if not db.lookup("notices", "1", "notice_id", [each.notice_id])]


def failure_streak(db: Database, watch: str) -> list[str]:
    """The runs since the watch last could look, oldest first. An interrupted one counts."""
    rows = db.rows(
        "SELECT run_id FROM runs WHERE watch = $1 AND started_at > (SELECT coalesce(max(started_at), '-infinity')"
        " FROM runs WHERE watch = $1 AND status NOT IN ('failed', 'running')) ORDER BY started_at",
        watch,
    )
    return [run_id for (run_id,) in rows]


def watch_questions(db: Database) -> dict[str, str]:
    """For each watch that has run, the question of its baseline, or else of its latest run."""
    asked = "SELECT watch, arg_max(question, started_at) FROM runs WHERE watch IS NOT NULL GROUP BY watch"
    return dict(db.rows(f"{asked} ORDER BY watch")) | dict(db.rows("SELECT watch, question FROM baselines"))


def watch_totals(db: Database) -> dict[str, tuple[datetime | None, int]]:
    """For each watch, its last success and the searches that it has paid for."""
    rows = db.rows(
        "SELECT watch, max(finished_at) FILTER (status IN ('answered', 'conflicting', 'no_evidence')), sum(searches)"
        " FROM runs WHERE watch IS NOT NULL GROUP BY watch"
    )
    return {watch: (success and utc(success), int(searches)) for watch, success, searches in rows}
