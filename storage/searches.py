"""Each search with its captures, which double as the search cache."""

from collections.abc import Sequence
from datetime import datetime

from citewatch.models.base import now
from citewatch.models.search import Discovery
from citewatch.storage.database import Database


def save_searches(db: Database, run_id: str, searches: Sequence[tuple[Discovery, str | None]]) -> None:
    """Each comes with the key under which later runs may reuse it, or None."""
    ids = [discovery.search.search_id for discovery, _ in searches]
    db.rows("DELETE FROM searches WHERE run_id = ? AND search_id IN (SELECT unnest(?))", run_id, ids)
    db.insert(
        "searches",
        [(run_id, each.search.search_id, key, now(), each.model_dump_json()) for each, key in searches],
    )


def cached_searches(db: Database, keys: Sequence[str], newer_than: datetime) -> dict[str, Discovery]:
    rows = db.rows(
        "SELECT cache_key, discovery FROM searches WHERE searched_at > ? AND cache_key IN (SELECT unnest(?))"
        " ORDER BY searched_at",
        newer_than,
        list(keys),
    )
    return {key: Discovery.model_validate_json(discovery) for key, discovery in rows}


def searches_of(db: Database, run_id: str) -> dict[str, Discovery]:
    rows = db.lookup("searches", "search_id, discovery", "run_id", [run_id])
    return {search_id: Discovery.model_validate_json(discovery) for search_id, discovery in rows}
