"""Runs and tables, as all Office formats have them."""

import re
from collections.abc import Iterable

from citewatch.tasks.convert.rows import GridCell

_POWER = re.compile(r"[-−]?\d")
_FIGURE = re.compile(r"\W?(?!(?:19|20)\d\d\b)\d")
_LONGEST_PAGE_WORDS = len("Seite von ")
_MARGIN_PARTS = re.compile(r"\t+| [|·•–—-] |\s{3,}")

PAGE_NUMBER = "\ue0ff"
"""Stands for a field that counts pages."""


def without_page_numbers(line: str) -> str:
    """A line of a header or footer, less any part such as `Page 1 of 9`. It would be true of only one page."""
    parts = [part.strip() for part in _MARGIN_PARTS.split(line)]
    kept = (
        part.replace(PAGE_NUMBER, "")
        for part in parts
        if PAGE_NUMBER not in part or sum(map(str.isalnum, part)) > _LONGEST_PAGE_WORDS
    )
    return " | ".join(filter(None, kept))


def join_runs(runs: Iterable[tuple[str, bool]]) -> str:
    """Each run is its text, and whether it is raised."""
    return "".join(f"^{text}" if is_raised and _POWER.match(text) else text for text, is_raised in runs)


def guess_header(rows: list[list[GridCell]]) -> None:
    """Few authors mark the header row. A first row is one, unless it holds figures other than years."""
    # A title across the whole table comes before it, and a header over several columns has theirs below.
    headers = rows[1:3] if len(rows) > 2 and len(rows[0]) == 1 < len(rows[1]) else rows[:2]
    if headers and not (len(rows) > 2 and any(cell.columns > 1 for cell in headers[0])):
        headers = headers[:1]
    for row in headers:
        if any(_FIGURE.match(cell.text) for cell in row):
            return
        for cell in row:
            cell.is_header = True
