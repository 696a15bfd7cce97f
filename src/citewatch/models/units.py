"""Durations, sizes and host names as people type them."""

import re
from contextlib import suppress
from datetime import timedelta
from typing import Annotated

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ByteSize,
    PlainSerializer,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from citewatch.models.urls import hostname

_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_PART = re.compile(r"(\d+(?:\.\d+)?)\s*(ms|s|m|h|d|w)\s*")
_LONGEST = timedelta(days=36_500)


def parse_duration(value: object) -> timedelta:
    """Read `90s`, `24h`, `1h30m`, a number of seconds or a timedelta."""
    text = f"{value.total_seconds():f}" if isinstance(value, timedelta) else str(value).strip().lower()
    if re.fullmatch(r"\d+(\.\d+)?", text):
        text += "s"
    if not text or _PART.sub("", text):
        raise ValueError(f"{value!r} is not a duration. Write a number and a unit: 30s, 15m, 24h, 7d or 2w")
    seconds = sum(float(number) * _SECONDS[unit] for number, unit in _PART.findall(text))
    if seconds > _LONGEST.total_seconds():
        raise ValueError(f"{value!r} is more than 100 years. Write a shorter duration")
    return timedelta(seconds=seconds)


def format_duration(duration: timedelta) -> str:
    seconds = duration.total_seconds()
    unit = next((unit for unit in "dhm" if seconds and seconds % _SECONDS[unit] == 0), "s")
    return f"{seconds / _SECONDS[unit]:.3f}".rstrip("0").rstrip(".") + unit


def _above_zero(duration: timedelta) -> timedelta:
    if not duration:
        raise ValueError("0s leaves no time, and does not turn the limit off. Write a duration such as 30s")
    return duration


def _size(value: object, parse: ValidatorFunctionWrapHandler) -> ByteSize:
    size = ByteSize(0)
    # pydantic alone stops at the first character it does not know, and reads 1,5MB as one byte.
    if re.fullmatch(r"\s*\d+(\.\d+)?\s*([kmgt]i?)?b?\s*", str(value), re.IGNORECASE):
        with suppress(ValidationError, OverflowError):
            size = parse(value)
    if size <= 0:
        raise ValueError(f"{value!r} is not a size above zero. Write a number and a unit: 500kB or 50MB")
    return size


def parse_host(value: str) -> str:
    """Read `example.org`, and also `*.example.org` or a pasted `https://example.org/`."""
    name = value.strip().removeprefix("*").removeprefix(".")
    host = hostname(name if "://" in name else f"http://{name}")
    if not host or "*" in host or name.split("://")[-1].partition("/")[2]:
        raise ValueError(f"{value!r} is not a host name. Write it as example.org; subdomains are included")
    return host.rstrip(".")


Duration = Annotated[
    timedelta, BeforeValidator(parse_duration), PlainSerializer(format_duration, when_used="json")
]
TimeLimit = Annotated[Duration, AfterValidator(_above_zero)]
Size = Annotated[ByteSize, WrapValidator(_size)]
Host = Annotated[str, AfterValidator(parse_host)]
