"""A user's own file, in the shape of a fetched page."""

import mimetypes
from pathlib import Path

from citewatch.causes import Cause
from citewatch.http.errors import TooLargeError, TransferError
from citewatch.models.base import now
from citewatch.models.retrieval import Fetched
from citewatch.settings import Settings

# Python's own table, not the machine's, so that a file is read the same way everywhere.
_TYPES = mimetypes.MimeTypes().types_map[True] | {
    ".md": "text/markdown",
    ".markdown": "text/markdown",
    ".xhtml": "application/xhtml+xml",
    ".rss": "application/rss+xml",
    ".atom": "application/atom+xml",
    ".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}


def read_file(path: Path, settings: Settings) -> Fetched:
    """The file's bytes, typed by its suffix, or why there are none."""
    url = path.absolute().as_uri()
    fetched = Fetched(requested_url=url, final_url=url, retrieved_at=now(), outcome="ok")
    try:
        body = _read(path, settings.fetch.max_bytes)
    except TransferError as error:
        return fetched.failed(error.cause)
    return fetched.replace(body=body, content_type=_TYPES.get(path.suffix.lower()))


def _read(path: Path, limit: int) -> bytes:
    body = bytearray()
    try:
        with path.open("rb") as file:
            # Counted as it comes, because a pipe has no size to look at.
            while piece := file.read(1 << 20):
                body += piece
                if len(body) > limit:
                    raise TooLargeError(limit, "file")
    except OSError as error:
        raise TransferError(Cause.of("file_unread", error=str(error.strerror))) from error
    return bytes(body)
