"""Settings of retrieval."""

from datetime import timedelta

from pydantic import ByteSize, IPvAnyNetwork, PositiveInt

from citewatch.models.units import Duration, Host
from citewatch.settings.section import Section


class FetchSettings(Section):
    """`[fetch]`"""

    allow_networks: list[IPvAnyNetwork] = []
    allow_hosts: list[Host] = []
    deny_hosts: list[Host] = []
    prefer_hosts: list[Host] = []
    max_pages: PositiveInt = 30
    max_bytes: ByteSize = ByteSize(50_000_000)
    timeout: Duration = timedelta(seconds=30)
    per_host: PositiveInt = 4
    robots: bool = True
    render: bool = False
    """Open empty script shells in Chromium."""
