"""Runs as the store lists them."""

from datetime import datetime
from typing import Literal

from citewatch.models.base import Record
from citewatch.models.report import Status

EXPIRING_TAG = "citewatch-expires"
"""Marks the flow runs that a server of ours may delete once they are old."""

RunStatus = Status | Literal["running", "interrupted"]


class RunSummary(Record):
    run_id: str
    question: str
    status: RunStatus | Literal["cancelled"]
    started_at: datetime
    finished_at: datetime | None
    watch: str | None
    searches: int
    kind: Literal["research", "table"] = "research"
