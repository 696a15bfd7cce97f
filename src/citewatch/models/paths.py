"""Paths as users type them."""

import os
from pathlib import Path


def expanded(path: Path | str) -> Path:
    """With `~` as the home folder. `Path.expanduser` raises on a name such as Word's `~$report.docx`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
