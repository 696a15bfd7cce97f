"""How a fetch gives up."""

from pydantic import ByteSize

from citewatch.models.retrieval import Outcome


class FetchError(Exception):
    """Ends a fetch with a named outcome. The fetcher turns it into a record, so no caller sees it."""

    def __init__(self, outcome: Outcome, detail: str, *, transient: bool = False) -> None:
        super().__init__(detail)
        self.outcome = outcome
        self.detail = detail
        self.transient = transient


def too_large(limit: int, subject: str = "The body") -> FetchError:
    size = ByteSize(limit).human_readable(decimal=True).replace(".0", "")
    return FetchError("too_large", f"{subject} is larger than {size}. To read it, raise fetch.max_bytes")


def excerpt(text: object) -> str:
    """Someone else's words, made short and printable for a detail."""
    line = "".join(char if char.isprintable() else " " for char in str(text)[:201])
    return line if len(line) <= 200 else f"{line[:200]}…"
