"""Haystack's own virtual environment, so that the baseline shares no packages with citewatch."""

import os
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "build" / "haystack"
PACKAGES = ("haystack-ai", "trafilatura", "lxml_html_clean", "pypdf")


def haystack_python() -> Path:
    """The environment's interpreter. It is made on first use, and again if `PACKAGES` changes."""
    python = FOLDER / ("Scripts" if os.name == "nt" else "bin") / "python"
    stamp = FOLDER / "packages.txt"
    if not stamp.exists() or stamp.read_text() != " ".join(PACKAGES):
        print(f"Installing Haystack in {FOLDER}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--clear", FOLDER], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *PACKAGES], check=True, stdout=sys.stderr)
        stamp.write_text(" ".join(PACKAGES))
    return python


def haystack_environment() -> dict[str, str]:
    """The variables to run it with: ours, and telemetry off."""
    return os.environ | {"HAYSTACK_TELEMETRY_ENABLED": "False", "DO_NOT_TRACK": "1"}
