"""Whose certificates are trusted: the system's authorities, unless SSL_CERT_FILE or SSL_CERT_DIR names others."""

import os
import ssl
import sys
import threading
from functools import cache

import httpx

from citewatch.causes import Cause
from citewatch.http.errors import TransferError

_HAS_OWN_VERIFIER = sys.platform in ("darwin", "win32")
_loading = threading.Lock()


def tls_context() -> ssl.SSLContext:
    named = os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR")
    if _HAS_OWN_VERIFIER and not named:
        import truststore

        # A new one each time: its handshakes take turns, so one slow server would hold up all the others.
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        with _loading:
            return _from_files(named)
    except OSError:
        raise TransferError(Cause.of("certificates_unread")) from None


def is_untrusted(error: BaseException | None) -> bool:
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


@cache
def _from_files(named: str | None) -> ssl.SSLContext:
    """On Linux, truststore would read these same files again for every connection."""
    context = httpx.create_ssl_context()
    if not named:
        # Beside certifi's authorities, which serve in a container that has none.
        context.load_default_certs()
    return context
