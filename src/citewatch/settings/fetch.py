"""Settings of retrieval."""

from datetime import timedelta
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, ByteSize, Field, PositiveInt

from citewatch.models.units import Duration, Host, Size
from citewatch.settings.section import Section


def _network(value: object) -> IPv4Network | IPv6Network:
    try:
        # Not strict, so that an interface's 192.168.1.20/24 can be pasted.
        return ip_network(str(value).strip(), strict=False)
    except ValueError:
        raise ValueError(
            f"{value!r} is not an IP address or network. Write it as 127.0.0.1, 10.0.0.0/8 or fd00::/8"
        ) from None


def _timeout(value: timedelta) -> timedelta:
    if not timedelta(0) < value <= timedelta(days=1):
        raise ValueError("a fetch needs more than 0s and may have at most 24h. Write a timeout such as 30s")
    return value


class FetchSettings(Section):
    """`[fetch]`"""

    allow_networks: list[Annotated[IPv4Network | IPv6Network, BeforeValidator(_network)]] = []
    allow_names: list[Host] = []
    """Names that cannot be public, such as `wiki.internal`, for which a proxy may still be asked."""
    allow_hosts: list[Host] = []
    deny_hosts: list[Host] = []
    prefer_hosts: list[Host] = []
    max_pages: PositiveInt = 30
    max_bytes: Size = ByteSize(50_000_000)
    timeout: Annotated[Duration, AfterValidator(_timeout)] = timedelta(seconds=30)
    per_host: PositiveInt = 4
    per_second: Annotated[float, Field(ge=0.001, le=10_000)] | None = None
    """Requests to one host. If unset, 5, and no limit for this machine's own servers."""
    robots: bool = True
    cache_control: bool = True
    """Ask again for a stored page once its own headers say that it is stale."""
    render: bool = False
    """Open empty script shells, and addresses with a `#/route`, in Chromium."""
    browser: Path | None = None
    """Chromium's program, if it is not on PATH."""
    browser_sandbox: bool = True
    """Turn off only in a container that cannot give Chromium its sandbox."""
