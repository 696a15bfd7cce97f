"""From a host name to the addresses that the policy lets us connect to."""

import socket
from collections.abc import Callable
from itertools import zip_longest

from citewatch.causes import Cause
from citewatch.http.deadline import Deadline
from citewatch.http.errors import TransferError, excerpt
from citewatch.tasks.fetch.policy import Policy, literal_address

Resolver = Callable[[str], list[str]]


def system_resolver(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


class Destinations:
    def __init__(self, policy: Policy, resolver: Resolver) -> None:
        self._policy = policy
        self._resolver = resolver

    def resolve(self, host: str, deadline: Deadline) -> list[str]:
        """Every address of `host`, unjudged."""
        if literal := literal_address(host):
            return [str(literal)]
        try:
            found = deadline.call(lambda: self._resolver(host))
        except (OSError, UnicodeError) as error:
            transient = isinstance(error, socket.gaierror) and error.errno == socket.EAI_AGAIN
            raise TransferError(Cause.of("unknown_host", host=excerpt(host)), transient=transient) from error
        return _alternate_families(list(dict.fromkeys(found)))

    def permitted(self, host: str, deadline: Deadline) -> list[str]:
        """Those addresses of `host` that may be connected to; at least one."""
        addresses = self.resolve(host, deadline)
        permitted = [address for address in addresses if not self._policy.address_refusal(address)]
        if not permitted:
            _block(host, self._policy.refusal([], addresses))
        return permitted

    def behind_proxy(self, host: str, deadline: Deadline) -> list[str]:
        """The addresses of `host` as far as we can see them. The proxy may pick any, so all must pass."""
        try:
            addresses = self.resolve(host, deadline)
        except TransferError:
            # On many networks only the proxy can resolve outside names.
            deadline.check()
            addresses = []
        _block(host, self._policy.proxied_refusal(host, addresses))
        return addresses


def _block(host: str, refusal: Cause | None) -> None:
    if refusal:
        raise TransferError(Cause.of("at_host", refusal, host=excerpt(host)))


def _alternate_families(addresses: list[str]) -> list[str]:
    """So that a network with broken IPv6, or none, costs one attempt."""
    first = [address for address in addresses if (":" in address) == (":" in addresses[0])]
    second = [address for address in addresses if address not in first]
    return [address for pair in zip_longest(first, second) for address in pair if address]
