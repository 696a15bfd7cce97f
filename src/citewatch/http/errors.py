"""How a request gives up. The cures name the settings of `fetch`, so other clients word their own."""

from datetime import timedelta

from pydantic import ByteSize

from citewatch.causes import Cause
from citewatch.models.units import format_duration


class TransferError(Exception):
    """Ends a request with a named cause. Each client turns it into a record, so no caller sees it."""

    def __init__(self, cause: Cause, *, transient: bool = False) -> None:
        super().__init__(cause.detail)
        self.cause = cause
        self.transient = transient


class TimedOutError(TransferError):
    def __init__(self, allowance: timedelta) -> None:
        super().__init__(Cause.of("fetch_timeout", limit=format_duration(allowance)))


class StoppedError(TransferError):
    def __init__(self) -> None:
        super().__init__(Cause.of("stopped"))


class TooLargeError(TransferError):
    def __init__(self, limit: int, what: str = "body") -> None:
        size = ByteSize(limit).human_readable(decimal=True).replace(".0", "")
        super().__init__(Cause.of("over_max_bytes", what=what, limit=size))


def excerpt(text: object) -> str:
    """Someone else's words, made short and printable for a detail."""
    line = "".join(char if char.isprintable() else " " for char in str(text)[:201])
    return line if len(line) <= 200 else f"{line[:200]}…"
