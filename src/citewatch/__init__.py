"""Web research that shows its receipts: every sentence traces to an exact quote in a stored page."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from citewatch.errors import CitewatchError, InputError, ServerError, StoreError
from citewatch.version import VERSION as __version__

if TYPE_CHECKING:
    from citewatch.api import brief, check, research, table
    from citewatch.models.check import CheckReport
    from citewatch.models.report import Report
    from citewatch.models.table import Table
    from citewatch.server.trigger import TriggeredRun, trigger

__all__ = [
    "CheckReport",
    "CitewatchError",
    "InputError",
    "Report",
    "ServerError",
    "StoreError",
    "Table",
    "TriggeredRun",
    "__version__",
    "brief",
    "check",
    "research",
    "table",
    "trigger",
]

# Prefect and the model hub both honour this.
os.environ.setdefault("DO_NOT_TRACK", "1")

# Loaded on first use: Prefect takes a second to import, and most commands never need it.
_HOMES = {
    "CheckReport": "models.check",
    "Report": "models.report",
    "Table": "models.table",
    "TriggeredRun": "server.trigger",
    "brief": "api",
    "check": "api",
    "research": "api",
    "table": "api",
    "trigger": "server.trigger",
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'citewatch' has no attribute {name!r}")
        return getattr(import_module(f"citewatch.{_HOMES[name]}"), name)
