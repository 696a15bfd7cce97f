"""How long a reply says that it may be used again, per RFC 9111."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from urllib.request import parse_http_list

import httpx

_LONGEST = 2**31


def fresh_for(headers: httpx.Headers) -> float | None:
    """Seconds from its arrival. None if it does not say. What it garbles counts as 0."""
    stated = headers.get("Cache-Control") or headers.get("Pragma", "")
    directives = [each.lower().partition("=") for each in parse_http_list(stated)]
    # `no-cache="Set-Cookie"` speaks only of that header.
    if any(name.strip() in ("no-store", "no-cache") and not value for name, _, value in directives):
        return 0.0
    if ages := [_seconds(value) for name, _, value in directives if name.strip() == "max-age"]:
        lifetime = min(ages)
    elif "Expires" in headers:
        expires, sent = _moment(headers["Expires"]), _moment(headers.get("Date", "")) or datetime.now(UTC)
        lifetime = (expires - sent).total_seconds() if expires else 0.0
    else:
        return None
    return max(0.0, lifetime - _seconds(headers.get("Age", "")))


def _seconds(value: str) -> float:
    digits = value.strip('" ')
    return min(float(digits), _LONGEST) if digits.isdecimal() else 0.0


def _moment(value: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
