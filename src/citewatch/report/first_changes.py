"""A watch's changes as Prefect gets them: how many there are, and the first few. The report has them all."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeVar, get_args

from citewatch.models.base import Record
from citewatch.models.changes import ChangeKind, Changes
from citewatch.models.report import Report

R = TypeVar("R", bound=Record)

_MOST_IN_EVENT = 20
_BYTES_EACH = 2_000
"""On average, as JSON."""


def first_changes(changes: Changes, most: int) -> Changes:
    """The same with at most so many in each list, and the news before the pages that were unreachable."""
    items = sorted(changes.items, key=lambda change: change.kind == "unreachable")
    return changes.replace(
        items=_first(items, most),
        answer_changes=_first(changes.answer_changes, most),
        answers=_first(changes.answers, most),
        page_outages=_first(changes.page_outages, most),
        row_changes=_first(changes.row_changes, most),
    )


def event_payload(report: Report) -> dict[str, Any]:
    """That of a run with changes, in under 250 kB."""
    changes = report.changes
    assert changes
    kinds = Counter(change.kind for change in changes.items)
    counts = {kind: kinds[kind] for kind in get_args(ChangeKind)}
    return {
        "run_id": report.run_id,
        "question": report.question,
        "counts": counts | {"answer_changes": len(changes.answer_changes), "answers": len(changes.answers)},
        "changes": first_changes(changes, _MOST_IN_EVENT).model_dump(mode="json"),
    }


def _first(records: Sequence[R], most: int) -> list[R]:
    """Those of the first that fit. Each is whole or left out, since a quote that was cut is no longer exact."""
    room, fitting = most * _BYTES_EACH, []
    for record in records[:most]:
        if (size := len(record.model_dump_json().encode())) <= room:
            room -= size
            fitting.append(record)
    return fitting
