"""Where a fetch may go. Pure judgement: nothing here resolves a name or connects."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from itertools import chain

from ada_url import idna_to_unicode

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

    def refusal(self, urls: Iterable[str], addresses: Iterable[str]) -> str | None:
        """Why a fetch through these URLs and addresses is not allowed, or None if it is."""
        reasons = chain(map(self.url_refusal, urls), map(self.address_refusal, addresses))
        return next(filter(None, reasons), None)

    def copy_refusal(self, urls: Sequence[str], addresses: Sequence[str]) -> str | None:
        """Why a stored copy may not be used, or None if it may. One with no address came through a proxy."""
        hosts = [] if addresses else [hostname(url) or "" for url in urls]
        reasons = chain([self.refusal(urls, addresses)], (self.proxied_refusal(host, []) for host in hosts))
        return next(filter(None, reasons), None)

    def proxied_refusal(self, host: str, addresses: Sequence[str]) -> str | None:
        """Why a proxy may not be asked for `host`, or None if it may. `addresses` are those it has here, if any."""
        if refusal := self.refusal([], addresses):
            return refusal
        # An address that passed and is not public is one that the user allowed.
        is_allowed = host_in(host, [*self._fetch.allow_names, *self._fetch.allow_hosts]) or any(
            not _is_public(ip) for ip in map(literal_address, addresses) if ip
        )
        if is_allowed or literal_address(host) or _can_be_public(host):
            return None
        return (
            "The name cannot be a public one, and the proxy may find it on a private network. "
            f'To allow it, add "{excerpt(host.rstrip("."))}" to fetch.allow_names'
        )

    def url_refusal(self, url: str) -> str | None:
        parsed = parse_url(url)
        if parsed is None:
            return "Not a valid URL. Write it in full, as https://example.org/page"
        if parsed.protocol not in ("http:", "https:"):
            return f"Only http and https are fetched, not {excerpt(parsed.protocol)}"
        if parsed.username or parsed.password:
            return "A URL with a user name or password in it is not fetched"
        if len(parsed.href) > MAX_URL_LENGTH:
            return f"The URL is longer than {MAX_URL_LENGTH:,} characters"
        return self._host_refusal(parsed.hostname)

    def address_refusal(self, address: str) -> str | None:
        ip = literal_address(address)
        if ip is None:
            return f"{excerpt(address)} is not an IP address"
        if _is_public(ip) or any(ip in network for network in self._fetch.allow_networks):
            return None
        if ip in _FAKE_IPS:
            return (
                f"{ip} is not a public address. A VPN or proxy app in fake-IP mode gives every name an address in "
                f'{_FAKE_IPS}. If you use one, turn that mode off, or add "{_FAKE_IPS}" to fetch.allow_networks'
            )
        return f'{ip} is not a public address. To allow it, add "{ip}" to fetch.allow_networks'

    def _host_refusal(self, host: str) -> str | None:
        if host_in(host, self._fetch.deny_hosts):
            return f"{excerpt(host)} is in fetch.deny_hosts"
        if self._fetch.allow_hosts and not host_in(host, self._fetch.allow_hosts):
            return f"{excerpt(host)} is not in fetch.allow_hosts"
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
