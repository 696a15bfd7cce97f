"""The one home of URL rules: parsing as browsers do, sameness, and host lists."""

import re
from collections.abc import Iterable
from urllib.parse import parse_qs, unquote

from ada_url import URL

_TRACKING = frozenset(
    {"gclid", "gclsrc", "dclid", "gbraid", "wbraid", "fbclid", "msclkid", "yclid", "twclid", "ttclid"}
    | {"igshid", "mc_cid", "mc_eid", "srsltid", "mkt_tok", "_hsenc", "_hsmi", "_ga", "_gl"}
)
_ROUTE = re.compile(r"#(?:!/?|/)[^/]")
_FILING_VIEWER = re.compile(r"/ix(?:\.x?html)?$")


def parse_url(url: object, base: str | None = None) -> URL | None:
    """The WHATWG reading of `url`, or None if it has none."""
    if not isinstance(url, str):
        return None
    try:
        return URL(url, base)
    except ValueError:
        return None


def web_url(url: object, base: str | None = None) -> URL | None:
    """`url` parsed, if it is http or https with a host and no credentials."""
    parsed = parse_url(url, base)
    if parsed is None or parsed.protocol not in ("http:", "https:") or parsed.username or parsed.password:
        return None
    return parsed


def hostname(url: object) -> str | None:
    parsed = web_url(url)
    return parsed.hostname if parsed else None


def without_fragment(url: str) -> str:
    return url.partition("#")[0]


def route_of(url: str) -> str:
    """A fragment such as `#/prices` or `#!prices`, by which an app tells its views apart. Empty for any other."""
    fragment = url[len(without_fragment(url)) :].partition(":~:")[0]
    return fragment if _ROUTE.match(fragment) else ""


def without_viewer(url: URL) -> URL:
    """EDGAR's `/ix?doc=` is a script that shows the filing which it names."""
    if not _FILING_VIEWER.search(url.pathname):
        return url
    filing = parse_qs(url.search.removeprefix("?")).get("doc", [""])[0]
    return (filing.lower().startswith("/archives/") and parse_url(filing, url.origin)) or url


def page_url(url: str) -> str:
    """What is fetched, and the cache's key: `url` without tracking parameters, or a fragment that is no route."""
    parsed = web_url(url)
    if parsed is None:
        return url
    href = without_viewer(parsed).href
    address, _, query = without_fragment(href).partition("?")
    # Split by hand: re-encoding the pairs that stay could change what the server reads.
    kept = "&".join(pair for pair in query.split("&") if not _is_tracking(pair))
    return (f"{address}?{kept}" if kept else address) + route_of(href)


def _is_tracking(pair: str) -> bool:
    name = unquote(pair.partition("=")[0]).lower()
    return name.startswith("utm_") or name in _TRACKING


def host_in(host: str, listed: Iterable[str]) -> bool:
    """Whether `host` is one of `listed` or a subdomain of one."""
    host = host.rstrip(".")
    return any(host == name or host.endswith(f".{name}") for name in listed)
