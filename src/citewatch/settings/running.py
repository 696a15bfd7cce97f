"""Settings of where a run happens and how much it may spend."""

import re
from datetime import timedelta
from typing import Annotated

from pydantic import AfterValidator, NonNegativeInt, PositiveInt

from citewatch.models.units import Duration, TimeLimit
from citewatch.settings.section import Section


def _host_and_port(text: str) -> str:
    if not re.fullmatch(r"([\w-]+(\.[\w-]+)*|\[[\da-f:]+\])(:\d{1,5})?", text.lower(), re.ASCII):
        raise ValueError(
            'write a host as "prefect.example.org" or "prefect.example.org:8443", with no scheme or *'
        )
    return text.lower()


class LimitSettings(Section):
    """`[limits]`: caps on one question or cell, all its rounds together. The cap on pages is `fetch.max_pages`."""

    searches: PositiveInt = 60
    tokens: PositiveInt = 100_000
    time: TimeLimit = timedelta(minutes=15)
    looks: NonNegativeInt = 4
    """The turns in which a language model may look further before it answers."""
    table_searches: PositiveInt = 1000
    """For a whole table, each time that it is started or resumed."""


class PrefectSettings(Section):
    """`[prefect]`"""

    keep_server: Duration = timedelta(minutes=2)
    """How long a temporary server waits for the next command."""
    keep_runs: TimeLimit = timedelta(days=7)
    """How long the servers that we start keep citewatch's finished flow runs."""
    max_runs: PositiveInt = 4
    """How many runs `serve` has going at once."""
    allow_hosts: list[Annotated[str, AfterValidator(_host_and_port)]] = []
    """The names under which a proxy offers `serve`, besides loopback's."""
    share_files: bool = False
    """Show the text of the user's own files, drafts and rows on a server that is not on this machine."""
    dask: str | None = None
    """`local`, or a scheduler's address: fetch and convert there."""
