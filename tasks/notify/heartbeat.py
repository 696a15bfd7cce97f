"""Telling an outside monitor that a watch is alive. The URL is a secret."""

import logging

import httpx
from pydantic import SecretStr

from citewatch.causes.wording import CERTIFICATE_CURE
from citewatch.http.errors import TransferError
from citewatch.http.tls import is_untrusted, tls_context

_TIMEOUT_SECONDS = 10


def send_heartbeat(url: SecretStr) -> str | None:
    """Returns why it failed, if it did."""

    def silence(_: logging.LogRecord) -> bool:
        return False

    # httpx logs each URL, and httpcore the headers of a redirect.
    logs = [logging.getLogger(name) for name in ("httpx", "httpcore.http11")]
    for log in logs:
        log.addFilter(silence)
    try:
        with httpx.stream(
            "GET",
            url.get_secret_value(),
            timeout=_TIMEOUT_SECONDS,
            follow_redirects=True,
            verify=tls_context(),
        ) as reply:
            return None if reply.is_success else f"HTTP {reply.status_code}"
    except TransferError as error:
        return error.cause.detail
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        if is_untrusted(error):
            return f"its certificate is not trusted. {CERTIFICATE_CURE}"
        return "it could not be reached"
    finally:
        for log in logs:
            log.removeFilter(silence)
