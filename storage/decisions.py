"""People's review decisions. A later one overrides an earlier one, and both are kept."""

from collections.abc import Sequence
from uuid import UUID

from citewatch.models.evidence import Decision
from citewatch.storage.database import Database, utc

_COLUMNS = ("question", "url", "text_sha256", "state", "reason", "reviewed_by", "reviewed_at")


def save_decisions(db: Database, decisions: Sequence[Decision]) -> None:
    db.insert("decisions", [[getattr(each, column) for column in _COLUMNS] for each in decisions])


def load_decisions(db: Database, question: str) -> list[Decision]:
    """Oldest first."""
    rows = db.rows(
        f"SELECT {', '.join(_COLUMNS)} FROM decisions WHERE lower(question) = lower(?) ORDER BY reviewed_at",
        question,
    )
    return [Decision(**dict(zip(_COLUMNS, (*row[:-1], utc(row[-1])), strict=True))) for row in rows]


def watch_forms(db: Database, watch: str) -> dict[str, UUID]:
    """Each of its unfinished runs that has paused in Prefect, to the flow run that holds the form."""
    rows = db.rows(
        "SELECT run_id, flow_run_id FROM runs"
        " WHERE watch = ? AND status IN ('awaiting_review', 'cancelled') AND flow_run_id IS NOT NULL",
        watch,
    )
    return {run_id: UUID(str(flow_run_id)) for run_id, flow_run_id in rows}


def set_form(db: Database, run_id: str, flow_run_id: UUID | None) -> None:
    """A watch's run names a flow run only if that holds its form."""
    db.rows("UPDATE runs SET flow_run_id = ? WHERE run_id = ?", flow_run_id and str(flow_run_id), run_id)


def decided_questions(db: Database) -> set[str]:
    """In lower case."""
    return {question.lower() for (question,) in db.rows("SELECT DISTINCT question FROM decisions")}
