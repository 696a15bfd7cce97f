"""What a watch knows between runs: its standing claims, and the notices that it still owes."""

from collections.abc import Sequence
from datetime import datetime

from citewatch.models.changes import Baseline, Notice
from citewatch.storage.database import Database, Store, utc
from citewatch.storage.leases import Leases


def watch_leases(store: Store) -> Leases:
    return Leases(store.home / "locks" / "watches")


def load_baseline(db: Database, watch: str, question: str) -> Baseline | None:
    """A watch whose question was changed starts afresh."""
    rows = db.rows("SELECT baseline FROM baselines WHERE watch = ? AND question = ?", watch, question)
    return Baseline.model_validate_json(rows[0][0]) if rows else None


def save_baseline(db: Database, watch: str, question: str, baseline: Baseline) -> None:
    db.delete("baselines", "watch", [watch])
    db.insert("baselines", [(watch, question, baseline.model_dump_json())])


def queue_notices(db: Database, notices: Sequence[Notice]) -> None:
    db.insert(
        "notices",
        [
            (each.notice_id, each.watch, each.kind, each.title, each.body, each.created_at, [], False)
            for each in notices
        ],
    )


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


def was_told(db: Database, notice_id: str) -> bool:
    return bool(db.rows("SELECT 1 FROM notices WHERE notice_id = ?", notice_id))


def failure_streak(db: Database, watch: str) -> list[str]:
    """The runs since the watch last could look, oldest first. An interrupted one counts."""
    rows = db.rows(
        "SELECT run_id FROM runs WHERE watch = $1 AND started_at > (SELECT coalesce(max(started_at), '-infinity')"
        " FROM runs WHERE watch = $1 AND status NOT IN ('failed', 'running')) ORDER BY started_at",
        watch,
    )
    return [run_id for (run_id,) in rows]


def watch_totals(db: Database) -> dict[str, tuple[datetime | None, int]]:
    """For each watch, its last success and the searches that it has paid for."""
    rows = db.rows(
        "SELECT watch, max(finished_at) FILTER (status IN ('answered', 'conflicting', 'no_evidence')), sum(searches)"
        " FROM runs WHERE watch IS NOT NULL GROUP BY watch"
    )
    return {watch: (success and utc(success), int(searches)) for watch, success, searches in rows}
