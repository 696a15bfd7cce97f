"""Tables. Each cell is stored as it finishes, so a table can be read at any moment, and resumed."""

import json
from collections.abc import Mapping, Sequence
from datetime import date, datetime

from citewatch.models.answer import Gap
from citewatch.models.base import now
from citewatch.models.check import CheckReport
from citewatch.models.report import Report, Usage
from citewatch.models.retrieval import Retrieval
from citewatch.models.search import Discovery, Query, Search
from citewatch.models.table import Cell, Place, Table, TableRequest, rows_with
from citewatch.storage.database import Database, Store, utc
from citewatch.storage.packed_runs import report_texts
from citewatch.storage.runs import is_table, load_any_report, run_leases, save_retrievals

_STATUSES = ("answered", "conflicting", "no_evidence")


def begin_table(
    db: Database, run_id: str, started_at: datetime, as_of: date, request: TableRequest, flow_run_id: str
) -> None:
    options = json.dumps(request.options)
    db.insert(
        "runs", [(run_id, "table", request.name, None, flow_run_id, "running", started_at, None, 0, options)]
    )
    db.insert("table_runs", [(run_id, as_of, request.model_dump_json(), Usage().model_dump_json(), None)])


def reopen_table(db: Database, run_id: str) -> None:
    db.rows("UPDATE runs SET status = 'running', finished_at = NULL WHERE run_id = ?", run_id)
    db.rows("UPDATE table_runs SET stopped_by = NULL WHERE run_id = ?", run_id)


def save_cells(
    db: Database, run_id: str, cells: Mapping[Place, Cell], retrievals: Sequence[Retrieval], usage: Usage
) -> None:
    """`retrievals` are those that no earlier call had. A cell replaces an earlier one in its place."""
    db.rows(
        "DELETE FROM cells WHERE run_id = ? AND (row_number, column_name) IN (SELECT (unnest(?), unnest(?)))",
        *(run_id, [number for number, _ in cells], [name for _, name in cells]),
    )
    db.insert(
        "cells", [(run_id, *place, cell.status, cell.model_dump_json()) for place, cell in cells.items()]
    )
    db.insert("table_retrievals", [(run_id, each.model_dump_json()) for each in retrievals])
    cited = {
        each.retrieval_id for cell in cells.values() for claim in cell.claims for each in claim.citations
    }
    save_retrievals(db, run_id, retrievals, cited)
    db.rows("UPDATE table_runs SET usage = ? WHERE run_id = ?", usage.model_dump_json(), run_id)


def end_table(db: Database, run_id: str, usage: Usage, stopped_by: Gap | None) -> None:
    """A table has the best status of its cells."""
    found = {status for (status,) in db.rows("SELECT DISTINCT status FROM cells WHERE run_id = ?", run_id)}
    status = next((each for each in _STATUSES if each in found), "failed")
    db.rows(
        "UPDATE runs SET status = ?, finished_at = ?, searches = ? WHERE run_id = ?",
        *(status, now(), usage.searches, run_id),
    )
    db.rows(
        "UPDATE table_runs SET usage = ?, stopped_by = ? WHERE run_id = ?",
        *(usage.model_dump_json(), stopped_by and stopped_by.model_dump_json(), run_id),
    )


def load_request(db: Database, run_id: str) -> TableRequest:
    return TableRequest.model_validate_json(db.lookup("table_runs", "request", "run_id", [run_id])[0][0])


def load_table(store: Store, db: Database, run_id: str) -> Table:
    """As far as it has come."""
    ((status, started_at, finished_at),) = db.rows(
        "SELECT status, started_at, finished_at FROM runs WHERE run_id = ?", run_id
    )
    ((as_of, usage, stopped_by),) = db.lookup("table_runs", "as_of, usage, stopped_by", "run_id", [run_id])
    if status == "running" and not run_leases(store).is_held(run_id):
        status = "interrupted"
    gaps = [Gap.model_validate_json(stopped_by)] if stopped_by else []
    if status == "interrupted":
        gaps = [Gap.of("interrupted")]
    request = load_request(db, run_id)
    cells = {
        (number, name): Cell.model_validate_json(cell)
        for number, name, cell in db.lookup("cells", "row_number, column_name, cell", "run_id", [run_id])
    }
    searches = db.rows("SELECT discovery->'search' FROM searches WHERE run_id = ?", run_id)
    return Table(
        run_id=run_id,
        name=request.name,
        status=status,
        started_at=utc(started_at),
        finished_at=finished_at and utc(finished_at),
        as_of=as_of,
        columns=request.columns,
        rows=rows_with(request, cells, Gap.of("not_asked")),
        gaps=gaps,
        searches=sorted((Search.model_validate_json(each) for (each,) in searches), key=_in_order),
        retrievals=table_retrievals(db, run_id),
        usage=Usage.model_validate_json(usage).replace(searches=paid_searches(db, run_id)),
        changes=next((Report.model_validate_json(text).changes for text in report_texts(db, [run_id])), None),
    )


def table_retrievals(db: Database, run_id: str) -> list[Retrieval]:
    rows = db.rows("SELECT retrieval FROM table_retrievals WHERE run_id = ? ORDER BY rowid", run_id)
    return [Retrieval.model_validate_json(retrieval) for (retrieval,) in rows]


def load_result(store: Store, db: Database, run_id: str) -> Report | CheckReport | Table:
    """Of a run of any kind."""
    return load_table(store, db, run_id) if is_table(db, run_id) else load_any_report(db, run_id)


def paid_searches(db: Database, run_id: str) -> int:
    """From the searches themselves, which are stored before the cells that they serve."""
    paid = "SELECT coalesce(sum((discovery->>'paid_requests')::INTEGER), 0) FROM searches WHERE run_id = ?"
    return int(db.rows(paid, run_id)[0][0])


def searched_queries(db: Database, run_id: str) -> dict[Query, Search]:
    """The latest search for each."""
    rows = db.rows(
        "SELECT discovery->'query', discovery->'search' FROM searches"
        " WHERE run_id = ? AND (discovery->>'query') IS NOT NULL ORDER BY searched_at",
        run_id,
    )
    return {Query.model_validate_json(query): Search.model_validate_json(search) for query, search in rows}


def load_discoveries(db: Database, run_id: str, search_ids: Sequence[str]) -> dict[str, Discovery]:
    rows = db.rows(
        "SELECT search_id, discovery FROM searches WHERE rowid IN"
        " (SELECT rowid FROM searches WHERE run_id = ? AND search_id IN (SELECT unnest(?)))",
        *(run_id, list(search_ids)),
    )
    return {search_id: Discovery.model_validate_json(discovery) for search_id, discovery in rows}


def _in_order(search: Search) -> tuple[int, str]:
    return len(search.search_id), search.search_id
