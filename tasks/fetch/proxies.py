"""A page's proxy, in the form that the guarded transport needs."""

from urllib.parse import unquote

import httpcore
from ada_url import URL

from citewatch.causes import Cause
from citewatch.http.errors import TransferError
from citewatch.http.proxies import proxy_for
from citewatch.http.tls import tls_context
from citewatch.models.urls import parse_url


def page_proxy(url: URL) -> httpcore.Proxy | None:
    if (address := proxy_for(url)) is None:
        return None
    proxy = parse_url(address)
    if proxy is None or proxy.protocol not in ("http:", "https:"):
        raise TransferError(Cause.of("proxy_not_http"))
    login = (unquote(proxy.username).encode(), unquote(proxy.password).encode())
    return httpcore.Proxy(
        proxy.origin,
        auth=login if proxy.username else None,
        ssl_context=tls_context() if proxy.protocol == "https:" else None,
    )
