"""What a watch tells its owner."""

from typing import Literal

from citewatch.models.base import Record


class Change(Record):
    kind: Literal["added", "revised", "withdrawn", "unreachable"]
    before: str | None = None
    after: str | None = None
    url: str
    before_link: str | None = None
    after_link: str | None = None


class Changes(Record):
    previous_run_id: str | None
    """None in the run that sets the baseline."""
    changed: bool
    items: list[Change] = []
