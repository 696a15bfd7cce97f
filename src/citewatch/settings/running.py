"""Settings of where a run happens and how much it may spend."""

from datetime import timedelta

from pydantic import PositiveInt

from citewatch.models.units import Duration, TimeLimit
from citewatch.settings.section import Section


class LimitSettings(Section):
    """`[limits]`: caps on a whole run, all its rounds together. The cap on pages is `fetch.max_pages`."""

    searches: PositiveInt = 60
    tokens: PositiveInt = 100_000
    time: TimeLimit = timedelta(minutes=15)


class PrefectSettings(Section):
    """`[prefect]`"""

    keep_server: Duration = timedelta(minutes=2)
    """How long a temporary server waits for the next command."""
    max_runs: PositiveInt = 4
    """How many runs `serve` has going at once."""
    dask: str | None = None
    """`local`, or a scheduler's address: fetch and convert there."""
