"""Where a report goes, and in which format. Both are settled before anything is paid for."""

import os
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple, get_args

from citewatch.errors import InputError
from citewatch.models.paths import expanded

_OF_SUFFIX = {
    ".txt": "text",
    ".json": "json",
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".csv": "csv",
    ".xlsx": "xlsx",
    ".docx": "docx",
}


class Destination(NamedTuple):
    format: Any
    path: Path | None = None

    @property
    def is_for_a_person(self) -> bool:
        return self.format == "text" and self.path is None and sys.stdout.isatty()

    def write(self, data: str | bytes) -> None:
        if self.path:
            _replace(self.path, data.encode() if isinstance(data, str) else data)
        elif isinstance(data, str):
            sys.stdout.write(data)
        else:
            sys.stdout.flush()
            sys.stdout.buffer.write(data)


def destination(
    format: str, output: Path | None, choices: Any, *, keep: Collection[Path] = ()
) -> Destination:
    """`choices` is the `Literal` of this report's formats, and `keep` are the files that the command reads."""
    formats = get_args(get_args(choices)[0])
    path = expanded(output) if output else None
    if path:
        format = _format_of(path, format, formats)
        _check_writable(path, keep)
    if format not in formats:
        raise InputError(f"This report has no {format.upper()} form. Choose one of {', '.join(formats)}.")
    if format == "xlsx" and not path and sys.stdout.isatty():
        raise InputError("A workbook cannot be shown in a terminal. Write it with: --output table.xlsx")
    if format == "docx" and not path and sys.stdout.isatty():
        raise InputError("A Word document cannot be shown in a terminal. Write it with: --output report.docx")
    return Destination(format, path)


def _format_of(path: Path, asked: str, formats: Collection[str]) -> str:
    """`text` is the default, and so no choice."""
    implied = _OF_SUFFIX.get(path.suffix.lower())
    if asked == "text" and implied is None:
        suffixes = ", ".join(suffix for suffix, each in _OF_SUFFIX.items() if each in formats)
        raise InputError(
            f"The name {path.name!r} shows no format. End it in one of {suffixes}, or add --format."
        )
    if asked != "text" and implied not in (None, asked) and (asked, implied) != ("prov", "json"):
        raise InputError(f"{path.name} would hold {asked}, against its name. Leave --format out.")
    return implied if implied and asked == "text" else asked


def _check_writable(path: Path, keep: Collection[Path]) -> None:
    if os.path.isdir(path) or not os.path.isdir(path.parent):  # noqa: PTH112  # These never raise.
        cause = "it is a folder" if os.path.isdir(path) else "its folder does not exist"  # noqa: PTH112
        raise InputError(f"Cannot write to {path}: {cause}. Choose another --output.")
    if not os.access(path if os.access(path, os.F_OK) else path.parent, os.W_OK):
        raise InputError(f"Cannot write to {path}: permission denied. Choose another --output.")
    if path.resolve() in {expanded(each).resolve() for each in keep}:
        raise InputError(f"{path} is read by this command, and would be lost. Choose another --output.")


def _replace(path: Path, data: bytes) -> None:
    """A file that is there stays whole until the new one is."""
    target = path.resolve()
    draft = target.with_name(f".citewatch-{os.getpid()}.draft")
    try:
        if target.exists() and not target.is_file():
            path.write_bytes(data)
            return
        draft.write_bytes(data)
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise InputError(
            f"Cannot write to {path} ({error.strerror}). The run is stored: `citewatch show` takes --output too."
        ) from None
