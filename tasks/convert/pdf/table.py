"""A table as it was found on a page, and what its cells hold."""

import re
from dataclasses import dataclass

from citewatch import lang
from citewatch.tasks.convert.currency import SIGNS
from citewatch.tasks.convert.grid.cells import GridCell
from citewatch.tasks.convert.pdf.geometry import Extent, Line, overlap
from citewatch.tasks.convert.pdf.text import without_raised
from citewatch.values.scale import scale_note

Row = list[Line]
"""A line of the page, cut into its cells."""

CAPTION = lang.pattern(
    r"(?:(?P<table><tables.caption>)|<tables.figure_caption>)"
    r" ?(?:[A-Z]{0,3}[-.]?\d+(?:[-–.]\d+)*[a-z]?|(?-i:[IVX]+|[A-Z]))(?:[.:：—–](?!\d)|$| (?-i:[^a-z]))",
    re.IGNORECASE,
)
_FIGURE = lang.pattern(
    rf"[-–−+±<>≤≥~(\[{SIGNS}△▲* ]*\.?\d[\d.,'’ ()\[\]±–−%*†‡-]*(?:[a-zA-Z€]|<ja money.after_price>){{0,2}}"
)
# A date may be wrapped after its month, and after its day.
_YEAR = re.compile(r"\d\d?,|(?:\d\d?, )?(?:19|20)\d\d(?:[-–/]\d{2,4})?[a-zA-Z*]?")
_NIL = re.compile(rf"[{SIGNS}]? ?[-–—―－]+ ?%?")
_MOST_BESIDE_NOTE = 12
LEADER = re.compile(r"(?: ?[.·…]){4,}|…{2,}")


@dataclass(slots=True, eq=False)
class Table:
    rows: list[list[GridCell]]
    """As in HTML: a cell that spans is listed once."""
    columns: list[Extent]
    top: float
    bottom: float
    header_rows: int
    is_header_marked: bool
    """By type or a rule. Otherwise it is only the first row, which on a later page may be data."""
    page: int = 0
    rest_of: "Table | None" = None
    """On the page before, if this goes on with its figures."""
    running_note: str | None = None
    """The scale that its page's header or footer sets."""


def is_figure(text: str) -> bool:
    return bool(_FIGURE.fullmatch(without_raised(text)))


def is_value(text: str) -> bool:
    """A figure, or the dash that stands for none."""
    return is_figure(text) or bool(_NIL.fullmatch(text))


def is_amount(text: str) -> bool:
    """A figure that is unlikely to head a column."""
    return is_figure(text) and not _YEAR.fullmatch(without_raised(text))


def is_data(texts: list[str]) -> bool:
    """Of a row's cells after the first."""
    filled = [text for text in texts if any(map(str.isalnum, text))]
    amounts = sum(map(is_amount, filled))
    return amounts > 0 and 3 * amounts >= len(filled)


def is_scale_note(text: str) -> bool:
    """It sets the scale of figures, and says little else."""
    note = scale_note(without_raised(text))
    return note is not None and (text.startswith(("(", "（")) or len(note.rest) < _MOST_BESIDE_NOTE)


def values_start(rows: list[Row]) -> float:
    """Where the columns after the rows' names begin."""
    full = [row for row in rows if len(row) > 1]
    stub = min(row[0].right for row in full)
    return min(row[1].left if row[0].left < stub else row[0].left for row in full)


def spanned_columns(cell: Line, columns: list[Extent]) -> list[int]:
    """Those that it overlaps, or else the nearest."""
    shared = [overlap(column, (cell.left, cell.right)) for column in columns]
    return [index for index, each in enumerate(shared) if each > 0] or [shared.index(max(shared))]
