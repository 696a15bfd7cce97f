"""Where a fetch may go. Pure judgement: nothing here resolves a name or connects."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from itertools import chain

from ada_url import idna_to_unicode

from citewatch.causes import Cause
from citewatch.http.errors import excerpt
from citewatch.models.urls import host_in, hostname, parse_url
from citewatch.settings.fetch import FetchSettings

MAX_URL_LENGTH = 16_000

# Listed here because what `ipaddress` calls global differs between Python's patch releases.
_NOT_PUBLIC = [
    ip_network(network)
    for network in (
        "0.0.0.0/8",  # "this host"
        "10.0.0.0/8",
        "100.64.0.0/10",  # carrier NAT and many VPNs
        "127.0.0.0/8",
        "168.63.129.16/32",  # Azure's host agent
        "169.254.0.0/16",  # link-local, with most clouds' metadata
        "172.16.0.0/12",
        "192.0.0.0/24",
        "192.0.2.0/24",
        "192.88.99.0/24",
        "192.168.0.0/16",
        "198.18.0.0/15",
        "198.51.100.0/24",
        "203.0.113.0/24",
        "224.0.0.0/3",  # multicast, reserved and broadcast
        "::/3",  # this and the next two are all that lies outside global unicast
        "4000::/2",
        "8000::/1",
        "2001::/23",  # protocol assignments, with Teredo
        "2001:db8::/32",
        "3fff::/20",
    )
]
_FAKE_IPS = ip_network("198.18.0.0/15")
_NAT64 = ip_network("64:ff9b::/96")


class Policy:
    def __init__(self, fetch: FetchSettings) -> None:
        self._fetch = fetch

    def refusal(self, urls: Iterable[str], addresses: Iterable[str]) -> Cause | None:
        """Why a fetch through these URLs and addresses is not allowed, or None if it is."""
        reasons = chain(map(self.url_refusal, urls), map(self.address_refusal, addresses))
        return next(filter(None, reasons), None)

    def copy_refusal(self, urls: Sequence[str], addresses: Sequence[str]) -> Cause | None:
        """Why a stored copy may not be used, or None if it may. One with no address came through a proxy."""
        hosts = [] if addresses else [hostname(url) or "" for url in urls]
        reasons = chain([self.refusal(urls, addresses)], (self.proxied_refusal(host, []) for host in hosts))
        return next(filter(None, reasons), None)

    def proxied_refusal(self, host: str, addresses: Sequence[str]) -> Cause | None:
        """Why a proxy may not be asked for `host`, or None if it may. `addresses` are those it has here, if any."""
        if refusal := self.refusal([], addresses):
            return refusal
        # An address that passed and is not public is one that the user allowed.
        is_allowed = host_in(host, [*self._fetch.allow_names, *self._fetch.allow_hosts]) or any(
            not _is_public(ip) for ip in map(literal_address, addresses) if ip
        )
        if is_allowed or literal_address(host) or _can_be_public(host):
            return None
        return Cause.of("private_name", host=excerpt(host.rstrip(".")))

    def url_refusal(self, url: str) -> Cause | None:
        parsed = parse_url(url)
        if parsed is None:
            return Cause.of("invalid_url")
        if parsed.protocol not in ("http:", "https:"):
            return Cause.of("other_scheme", scheme=excerpt(parsed.protocol))
        if parsed.username or parsed.password:
            return Cause.of("login_in_url")
        if len(parsed.href) > MAX_URL_LENGTH:
            return Cause.of("url_too_long", limit=MAX_URL_LENGTH)
        return self._host_refusal(parsed.hostname)

    def address_refusal(self, address: str) -> Cause | None:
        ip = literal_address(address)
        if ip is None:
            return Cause.of("invalid_address", address=excerpt(address))
        if _is_public(ip) or any(ip in network for network in self._fetch.allow_networks):
            return None
        if ip in _FAKE_IPS:
            return Cause.of("fake_address", address=str(ip), network=str(_FAKE_IPS))
        return Cause.of("private_address", address=str(ip))

    def _host_refusal(self, host: str) -> Cause | None:
        if host_in(host, self._fetch.deny_hosts):
            return Cause.of("host_denied", host=excerpt(host))
        if self._fetch.allow_hosts and not host_in(host, self._fetch.allow_hosts):
            return Cause.of("host_not_allowed", host=excerpt(host))
        return self.address_refusal(host) if literal_address(host) else None


def literal_address(host: str) -> IPv4Address | IPv6Address | None:
    """The address that `host` spells, with a mapped one as its IPv4 self; None for a name."""
    with suppress(ValueError):
        ip = ip_address(host.strip("[]").partition("%")[0])
        return (ip.ipv4_mapped or ip) if isinstance(ip, IPv6Address) else ip
    return None


def _can_be_public(host: str) -> bool:
    from tld import get_tld

    name = idna_to_unicode(host.rstrip("."))
    # The list of public suffixes has `arpa`, though its only web sites are those of home networks.
    if "." not in name or host_in(name, ["arpa"]):
        return False
    return get_tld(f"http://{name}", fail_silently=True) is not None


def _is_public(ip: IPv4Address | IPv6Address) -> bool:
    if isinstance(ip, IPv6Address):
        # NAT64 and 6to4 deliver to the IPv4 address inside.
        ip = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.sixtofour or ip
    return not any(ip in network for network in _NOT_PUBLIC)
