"""How soon one request to a site may follow others.

It holds across one process's runs, or one run's Dask workers, but not for a rendered page's own requests.
"""

import math
import time
from contextlib import suppress
from ipaddress import ip_address
from typing import NamedTuple

from ada_url import URL

from citewatch.causes import Cause
from citewatch.http.deadline import Deadline
from citewatch.http.errors import TransferError
from citewatch.http.sec import MOST_PER_SECOND, is_sec
from citewatch.tasks.fetch.gate import HostGate, Pace

PER_SECOND = 5


class Pacer(NamedTuple):
    gate: HostGate
    per_second: float | None
    last_turn: float = math.inf
    """On the wall clock. No Crawl-delay is waited out beyond it."""

    def wait(self, url: URL, crawl_delay: float, deadline: Deadline) -> None:
        """Returns when the request may go. The wait is our own doing, so the fetch's clock stops meanwhile."""
        while crawl_delay and (seconds := self.gate.take_turn(Pace(url.origin, 1, crawl_delay))):
            if time.time() + seconds > self.last_turn:
                raise TransferError(Cause.of("crawl_delay", seconds=f"{crawl_delay:g}"))
            deadline.pause(seconds)
        pace = pace_of(url.hostname, self.per_second)
        while pace and (seconds := self.gate.take_turn(pace)):
            deadline.pause(seconds)


def pace_of(host: str, per_second: float | None) -> Pace | None:
    """None for this machine's own servers, unless the user set a rate."""
    host = host.rstrip(".")
    if per_second is None and _is_loopback(host):
        return None
    rate = per_second or PER_SECOND
    if is_sec(host):
        host, rate = "sec.gov", min(rate, MOST_PER_SECOND)
    # A second's worth may go at once, so that a page or two of a site never wait.
    requests = max(1, int(rate))
    return Pace(host, requests, requests / rate)


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host.strip("[]")).is_loopback
    return host == "localhost"
