"""Pictures are not read. Those that may be scanned pages are named."""

from typing import Any

from citewatch.tasks.convert.word.document import WordDocument

_UNITS_IN_A_CENTIMETRE = 360_000
# Two fifths of a sheet of A4.
_LARGE = 250 * _UNITS_IN_A_CENTIMETRE**2


def is_only_pictures(document: WordDocument) -> bool:
    return _has_picture(document.page) and not any(
        run.text.strip() for run in document.runs_in(document.page)
    )


def large_pictures(document: WordDocument) -> int:
    """Returns how many there are."""
    extents = document.page.iter("{*}extent")
    return sum(_area(extent) >= _LARGE and _has_picture(extent.getparent()) for extent in extents)


def _has_picture(element: Any) -> bool:
    return next(element.iter("{*}blip", "{*}imagedata"), None) is not None


def _area(extent: Any) -> int:
    width, height = extent.get("cx", ""), extent.get("cy", "")
    return int(width) * int(height) if width.isdecimal() and height.isdecimal() else 0
