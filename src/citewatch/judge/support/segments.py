"""The segments, regions and products of a report's owner, known by the tables that split its revenue."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from citewatch.judge.naming import Word, is_plain, naming_of
from citewatch.judge.support.row_context import column_of, stems_of
from citewatch.values.cells import CellFigure, FigureRow, Figures
from citewatch.values.units import currencies

Segment = frozenset[str]
"""The stems of its name."""

_REVENUE = "#revenue"
_LONGEST_NAME = 5
# A table may leave out some of the revenue, such as that of no segment.
_NEARLY_ALL = 0.8


def segments_in(texts: Iterable[Sequence[Word]], figures: Figures) -> frozenset[Segment]:
    """Those whose whole name stands in one of the texts."""
    stems = [{word.stem for word in words} for words in texts]
    return frozenset(segment for segment in _segments(figures) if any(segment <= own for own in stems))


def has_unsaid_segment(texts: Iterable[Sequence[Word]], said: Sequence[Word], figures: Figures) -> bool:
    stems = {word.stem for word in said}
    return any(map(stems.isdisjoint, segments_in(texts, figures)))


@lru_cache(maxsize=32)
def _segments(figures: Figures) -> frozenset[Segment]:
    rows = figures.rows if figures.document.subject else []
    amounts = [(row, cell) for row in rows for cell in figures.of(row) if cell.unit in currencies()]
    revenues = {cell.number for row, cell in amounts if _has_revenue(row.name)}
    least = _NEARLY_ALL * float(max(revenues, default=0))
    # A total is known by its figure, since its row may say only `Worldwide`.
    totals = (each for each in amounts if each[1].number in revenues and each[1].number >= least)
    wholes = {
        row.start: (row, cell) for row, cell in sorted(totals, key=lambda each: each[1].number)
    }.values()
    names = {name for row, cell in wholes for name in _split_into(row, cell, figures)}
    named = ([word for word in naming_of(name).words if word.concept != _REVENUE] for name in names)
    segments = (
        frozenset(word.stem for word in words)
        for words in named
        if len(words) <= _LONGEST_NAME and not all(map(is_plain, words))
    )
    # One that is named after the owner would be found wherever the owner is.
    return frozenset(
        segment for segment in segments if not segment <= stems_of(figures.document.subject or "")
    )


def _has_revenue(text: str) -> bool:
    """`Operating revenues` and `Sales to customers` do, and `Cost of sales` does not."""
    return any(word.concept == _REVENUE and not word.follows for word in naming_of(text).words)


def _split_into(row: FigureRow, whole: CellFigure, figures: Figures) -> Iterator[str]:
    """The names of the columns beside it and of the rows over it."""

    def is_part(cell: CellFigure) -> bool:
        return cell.unit == whole.unit and cell.period == whole.period and 0 < cell.number < whole.number

    if _has_revenue(row.name):
        yield from (column_of(cell) for cell in figures.of(row) if is_part(cell))
    if row.table:
        above = figures.within(row.table.start, row.start - 1)
        yield from (own.name for own, cell in above if cell.headers == whole.headers and is_part(cell))
