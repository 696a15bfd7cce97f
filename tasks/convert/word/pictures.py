"""Pictures are not read. Those that may be scanned pages are named."""

from typing import Any

from citewatch.causes import Cause

_UNITS_IN_A_CENTIMETRE = 360_000
# Two fifths of a sheet of A4.
_LARGE = 250 * _UNITS_IN_A_CENTIMETRE**2


def has_pictures(page: Any) -> bool:
    return next(page.iter("{*}blip", "{*}imagedata"), None) is not None


def unread_pictures(page: Any) -> list[Cause]:
    """Returns the caveat for the large ones, if there are any."""
    count = sum(
        _area(extent) >= _LARGE and has_pictures(extent.getparent()) for extent in page.iter("{*}extent")
    )
    return [Cause.of("large_pictures", count=count)] if count else []


def _area(extent: Any) -> int:
    width, height = extent.get("cx", ""), extent.get("cy", "")
    return int(width) * int(height) if width.isdecimal() and height.isdecimal() else 0
