"""Folders and files that only their owner can read. A folder that is already there keeps its mode."""

import os
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

FILE_MODE = 0o600


def make_folder(path: Path) -> None:
    """With its missing parents, which `Path.mkdir` would leave open to all."""
    if not path.parent.exists():
        make_folder(path.parent)
    path.mkdir(mode=0o700, exist_ok=True)


def create_file(path: Path) -> BinaryIO:
    return open(path, "wb", opener=lambda name, flags: os.open(name, flags, FILE_MODE))


def close_to_others(*paths: Path) -> None:
    """Those that are there, and that this user may change."""
    for path in paths:
        with suppress(OSError):
            path.chmod(path.stat().st_mode & ~0o077)


def others_can_read(path: Path) -> bool:
    return path.exists() and bool(path.stat().st_mode & 0o055)
