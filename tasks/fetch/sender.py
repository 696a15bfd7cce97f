"""One request and its reply, on the shared client."""

import ssl
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.cookiejar import CookieJar, DefaultCookiePolicy
from urllib.parse import quote_from_bytes

import httpcore
import httpx
from ada_url import URL

from citewatch.causes import Cause
from citewatch.http.deadline import Deadline
from citewatch.http.decompress import ACCEPT_ENCODING
from citewatch.http.errors import TransferError, excerpt
from citewatch.tasks.fetch.destinations import Destinations
from citewatch.tasks.fetch.transport import GuardedTransport

_ACCEPT = "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8"
_ASCII = bytes(range(0x20, 0x7F))
_DRAIN_SECONDS = 0.05
_DRAIN_BYTES = 1 << 16
_NETWORK_ERRORS = (httpcore.TimeoutException, httpcore.NetworkError, httpcore.ProtocolError)

BodyReader = Callable[[httpx.Response, Deadline], bytes | None]
"""Reads as much of a reply as the caller wants, or nothing."""


@dataclass(frozen=True)
class PageRequest:
    url: str
    method: str = "GET"
    headers: Mapping[str, str] = field(default_factory=dict)
    content: bytes | None = None


@dataclass(frozen=True)
class Response:
    status: int
    headers: httpx.Headers
    location: str | None
    addresses: list[str]
    body: bytes | None
    conditional: bool

    @property
    def is_html(self) -> bool:
        return "html" in self.headers.get("Content-Type", "text/html").lower()


class Sender:
    def __init__(self, destinations: Destinations, user_agent: str) -> None:
        self._headers = {
            "User-Agent": user_agent,
            "Accept": _ACCEPT,
            "Accept-Encoding": ACCEPT_ENCODING,
        }
        # The client is shared, so its own jar takes nothing; each chain brings one.
        no_cookies = CookieJar(DefaultCookiePolicy(allowed_domains=[]))
        self._client = httpx.Client(transport=GuardedTransport(destinations), cookies=no_cookies)

    def send(
        self, request: PageRequest, cookies: httpx.Cookies, deadline: Deadline, read: BodyReader
    ) -> Response:
        with _named_errors(URL(request.url).host, deadline):
            outgoing = self._build(request, cookies, deadline)
            with closing(self._client.send(outgoing, stream=True)) as response:
                # Header bytes are opaque. This reading gives an ETag back exactly as it came.
                response.headers.encoding = "latin-1"
                cookies.extract_cookies(response)
                body = read(response, deadline)
                if not response.is_stream_consumed:
                    _drain(response, deadline)
        location = response.extensions["location"]
        return Response(
            status=response.status_code,
            headers=response.headers,
            location=quote_from_bytes(location, _ASCII) if location else None,
            addresses=response.extensions["addresses"],
            body=body,
            conditional=any(name.startswith("If-") for name in request.headers),
        )

    def close(self) -> None:
        self._client.close()

    def _build(self, request: PageRequest, cookies: httpx.Cookies, deadline: Deadline) -> httpx.Request:
        url = URL(request.url)
        headers = httpx.Headers({"Host": url.host, **self._headers}, encoding="latin-1")
        headers.update(httpx.Headers(request.headers, encoding="latin-1"))
        outgoing = httpx.Request(
            request.method,
            request.url,
            headers=headers,
            content=request.content,
            extensions={"url": url, "deadline": deadline},
        )
        if cookies:
            outgoing.headers.encoding = "latin-1"
            cookies.set_cookie_header(outgoing)
        return outgoing


def _drain(response: httpx.Response, deadline: Deadline) -> None:
    """A connection can be used again only once its reply is read, and a new one costs a handshake."""
    with suppress(TransferError, *_NETWORK_ERRORS), deadline.at_most(_DRAIN_SECONDS):
        for _ in response.iter_raw():
            if response.num_bytes_downloaded > _DRAIN_BYTES:
                return


@contextmanager
def _named_errors(host: str, deadline: Deadline) -> Iterator[None]:
    try:
        yield
    except _NETWORK_ERRORS as error:
        deadline.check()
        raise _explain(error, excerpt(host)) from error
    except httpcore.ProxyError as error:
        raise TransferError(Cause.of("proxy_refused", error=excerpt(error))) from error


def _explain(error: Exception, host: str) -> TransferError:
    origin = error.args[0] if error.args else error
    if isinstance(error, httpcore.TimeoutException):
        return TransferError(Cause.of("silent_host", host=host))
    if isinstance(origin, ssl.SSLCertVerificationError):
        said = excerpt(getattr(origin, "verify_message", origin)).rstrip(".")
        return TransferError(Cause.of("invalid_certificate", host=host, error=said))
    said = excerpt(getattr(origin, "strerror", None) or origin)
    if isinstance(error, httpcore.ConnectError):
        code = "no_tls" if isinstance(origin, ssl.SSLError) else "no_connection"
        transient = isinstance(origin, ConnectionResetError | ssl.SSLEOFError)
        return TransferError(Cause.of(code, host=host, error=said), transient=transient)
    code = "truncated" if "complete message body" in said else "broken_off"
    return TransferError(Cause.of(code, host=host, error=said), transient=True)
