"""What every record shares."""

from datetime import UTC, datetime
from typing import Any, Self

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    # Deferred, so that a command pays only for the records that it uses.
    model_config = ConfigDict(frozen=True, defer_build=True)

    def replace(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


def now() -> datetime:
    return datetime.now(UTC)
