"""The files of a run that is resumed. It answers from its stored copies, and names those that differ by now."""

import hashlib
import os
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote_to_bytes, urlsplit
from urllib.request import url2pathname

from citewatch.models.answer import Gap
from citewatch.models.retrieval import Retrieval
from citewatch.tasks.fetch.folders import printable

_MOST_NAMED = 20


class ChangedFile(NamedTuple):
    retrieval_id: str
    description: str


def file_path(url: str) -> Path | None:
    """The path whose `as_uri()` is `url`, or None for a page."""
    if not url.startswith("file:"):
        return None
    if os.name == "nt":
        return Path(url2pathname(url.removeprefix("file:")))
    return Path(os.fsdecode(unquote_to_bytes(urlsplit(url).path)))


def changed_files(retrievals: Iterable[Retrieval], pruned: Collection[str]) -> list[ChangedFile]:
    """Those that were read, and whose bytes on the disk are no longer the same. `pruned` has retrieval ids."""
    changed = []
    for retrieval in {retrieval.requested_url: retrieval for retrieval in retrievals}.values():
        path = file_path(retrieval.requested_url)
        if path and retrieval.outcome == "ok" and (fate := _fate(path, retrieval.content_sha256)):
            lost = ", and its stored copy was pruned" if retrieval.retrieval_id in pruned else ""
            changed.append(ChangedFile(retrieval.retrieval_id, f"{printable(path.name)} {fate}{lost}"))
    return changed


def changed_files_gaps(changed: Collection[ChangedFile]) -> list[Gap]:
    """One, or none if no file has changed."""
    named = [file.description for file in changed][:_MOST_NAMED]
    if len(changed) > _MOST_NAMED:
        named.append(f"{len(changed) - _MOST_NAMED:,} more files have changed or gone")
    return [Gap.of("files_changed", files="; ".join(named))] if changed else []


def _fate(path: Path, sha256: str | None) -> str | None:
    try:
        if path.exists() and not path.is_file():
            return None  # A pipe has nothing to compare, and opening it would wait.
        with path.open("rb") as file:
            return None if hashlib.file_digest(file, "sha256").hexdigest() == sha256 else "has changed"
    except (FileNotFoundError, NotADirectoryError):
        return "is gone"
    except OSError:
        return "cannot be opened"
