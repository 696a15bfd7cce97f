"""A client for a server that the user chose, such as an engine or a language model."""

from collections.abc import Mapping

import httpx
from ada_url import URL

from citewatch.causes import Cause
from citewatch.http.errors import TransferError
from citewatch.http.proxies import proxy_for
from citewatch.http.tls import tls_context


def client_for(url: str, headers: Mapping[str, str]) -> httpx.Client:
    """It serves that URL's origin only. Raises TransferError."""
    target = URL(url)
    address = proxy_for(target)
    # Loading certificates is slow, and wasted on a server without TLS.
    verify = tls_context() if target.protocol == "https:" else False
    try:
        proxy_tls = tls_context() if address and address.startswith("https:") else None
        proxy = httpx.Proxy(address, ssl_context=proxy_tls) if address else None
        return httpx.Client(headers=headers, transport=httpx.HTTPTransport(verify=verify, proxy=proxy))
    except (ImportError, ValueError, httpx.InvalidURL):
        # The error's own text can hold the proxy's password.
        raise TransferError(Cause.of("proxy_unusable")) from None
