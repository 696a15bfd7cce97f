"""What an agent's run needs of the store: its question comes last, and it names its pages by their ids."""

from collections.abc import Sequence
from typing import NamedTuple

from citewatch.models.inquiry import Inquiry
from citewatch.storage.database import Database


class StoredRetrieval(NamedTuple):
    run_id: str
    url: str
    document_id: str | None


def set_question(db: Database, run_id: str, inquiry: Inquiry) -> None:
    options = inquiry.model_dump_json(exclude_defaults=True)
    db.rows("UPDATE runs SET question = ?, options = ? WHERE run_id = ?", inquiry.question, options, run_id)


def stored_retrievals(db: Database, retrieval_ids: Sequence[str]) -> dict[str, StoredRetrieval]:
    """By id, those that there are."""
    rows = db.lookup("retrievals", "retrieval_id, run_id, url, document_id", "retrieval_id", retrieval_ids)
    return {retrieval_id: StoredRetrieval(*rest) for retrieval_id, *rest in rows}
