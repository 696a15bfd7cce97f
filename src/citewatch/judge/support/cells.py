"""Whether a table's cell gives a figure of a claim: its size, unit, sign and period. Code alone decides."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from citewatch.judge.naming import CALCULATION, NEGATIVE, PAID_OUT, POSITIVE, naming_of
from citewatch.judge.support.row_context import column_of
from citewatch.judge.support.signs import is_a_change, is_a_fall, is_below_zero, names_a_negative
from citewatch.judge.support.stated import StatedFigure
from citewatch.models.parts import Group
from citewatch.text.concepts import key_terms, of_family
from citewatch.values.cells import CellFigure, FigureRow, Figures
from citewatch.values.numerals import Number
from citewatch.values.periods import Period, period_in, year_ranges
from citewatch.values.quantities import Quantity
from citewatch.values.units import currencies, unit_named

_SHARES = {"percent", "percentage points"}
_OTHER_SCALES = [10.0**power for power in (-9, -8, -6, -4, -3, -2, 2, 3, 4, 6, 8, 9)]


def gives(stated: StatedFigure, figures: Figures, row: FigureRow, cell: CellFigure) -> bool:
    return (
        has_size(stated, cell)
        and has_sign(stated, figures, row, cell)
        and has_period(stated, figures, row, cell)
    )


def denies(stated: StatedFigure, figures: Figures, row: FigureRow, cell: CellFigure) -> bool:
    """It does not give the figure, and not merely because its table leaves the period unsaid."""
    if not (has_size(stated, cell) and has_sign(stated, figures, row, cell)):
        return True
    is_dated = bool(cell.period and cell.period.years) or _is_one_of_several(figures, row, cell)
    return is_dated and not has_period(stated, figures, row, cell)


def goes_as_said(stated: StatedFigure, figures: Figures, row: FigureRow, cell: CellFigure) -> bool | None:
    """Whether it rose or fell from the year before as its clause says. None if its row does not show that."""
    ways = of_family(key_terms(stated.clause) - key_terms(" ".join([row.name, *cell.headers])), "trend")
    if not ways or is_a_change(stated):
        return None if ways and not CALCULATION.search(" ".join([row.name, *cell.headers])) else True
    year = max(cell.period.years, default=0) if cell.period else 0
    earlier = [
        each.number
        for each in figures.of(row)
        if each.period and each.period.years == {year - 1} and column_of(each) == column_of(cell)
    ]
    if len(ways) > 1 or len(earlier) != 1 or (earlier[0] < 0) != (cell.number < 0):
        return None
    # A loss or an outlay rises as its size does.
    is_signed = stated.quantity.readings[0].value < 0
    before, now = (earlier[0], cell.number) if is_signed else (abs(earlier[0]), abs(cell.number))
    return now != before and (now > before) == ("#rise" in ways)


def has_unit(stated: StatedFigure, cell: CellFigure) -> bool:
    """A table may leave its currency or measure unsaid, and so may a claim. Neither leaves out a `%`."""
    mine, theirs = stated.quantity.unit, unit_named(cell.unit or "")
    if mine and theirs:
        return mine.dimension == theirs.dimension
    is_scaled = cell.step >= 100
    return not (theirs and theirs.dimension in _SHARES) and not (
        stated.quantity.kind in _SHARES and is_scaled
    )


def has_size(stated: StatedFigure, cell: CellFigure, factor: float = 1.0) -> bool:
    """At the claim's own rounding, whatever the signs."""
    if not has_unit(stated, cell):
        return False
    size = Number(abs(float(cell.number)) * factor, float(cell.step) * factor)
    given = Quantity(cell.text, 0, 0, (size,), unit_named(cell.unit or ""))
    return stated.quantity.unsigned.supported_by(given)


def has_digits(stated: StatedFigure, cell: CellFigure) -> bool:
    """It has the size, perhaps in another scale or currency."""
    if stated.quantity.kind in currencies() and cell.unit in currencies():
        cell = cell._replace(unit=None)
    value, number = abs(stated.quantity.readings[0].value), abs(float(cell.number))
    factors = (each for each in _OTHER_SCALES if math.isclose(number * each, value, rel_tol=0.15))
    return has_size(stated, cell) or any(has_size(stated, cell, factor) for factor in factors)


def has_sign(stated: StatedFigure, figures: Figures, row: FigureRow, cell: CellFigure) -> bool:
    words = " ".join([*row.labels[-1:], row.name, *cell.headers])
    if not cell.number:
        return True
    if cell.number > 0:
        if is_a_fall(stated):
            return "#fall" in key_terms(words) and "#rise" not in key_terms(words)
        is_named_so = any(map(names_a_negative, [*row.labels[-1:], row.name, *cell.headers]))
        is_paid = stated.quantity.readings[0].value > 0 and PAID_OUT.search(row.name)
        return not is_below_zero(stated) or is_named_so or bool(is_paid)
    if is_below_zero(stated):
        return True
    if POSITIVE.search(stated.clause) or is_a_change(stated):
        return False
    if PAID_OUT.search(stated.clause):
        return True
    # A row that is printed in brackets in every column is taken away, unless it is a result.
    is_result = POSITIVE.search(row.name) or NEGATIVE.search(row.name) or naming_of(row.name).is_whole
    alike = [
        each for each in figures.of(row) if each.unit == cell.unit and (each.step < 1) == (cell.step < 1)
    ]
    is_a_count = not cell.unit and cell.step >= 1
    is_taken_away = (
        (len(alike) > 1 or is_a_count) and all(each.number <= 0 for each in alike) and cell.unit != "%"
    )
    return not is_result and (bool(PAID_OUT.search(row.name)) or is_taken_away)


def has_period(stated: StatedFigure, figures: Figures, row: FigureRow, cell: CellFigure) -> bool:
    mine, theirs = naming_of(stated.clause).term, naming_of(" ".join(cell.headers)).term
    if mine and theirs and mine != theirs and mine.isdecimal() == theirs.isdecimal():
        return False  # `The prior year`, against a column for the current one.
    if stated.is_for_a_year and cell.period and cell.period.part:
        return False
    if any(period.part for period in stated.periods) and _has_lost_its_part(figures, row, cell):
        return False
    # The years of `2020 – 2024` are that row's name.
    ends = frozenset[int]().union(*year_ranges(row.name) & year_ranges(stated.clause))
    periods = [
        each for each in stated.periods if not (each.years and each.years <= ends) or each.days or each.part
    ]
    return not periods or any(_is_for(period, figures, row, cell) for period in periods)


def _is_for(period: Period, figures: Figures, row: FigureRow, cell: CellFigure) -> bool:
    fit = period.fit(cell.period, figures.calendar)
    if fit != "unsaid":
        return fit == "same"
    if later := _changed_to(figures.of(row), cell):
        return period.fit(later, figures.calendar) == "same"
    if _is_one_of_several(figures, row, cell):
        return False
    document = figures.document
    around = filter(
        None, map(period_in, [*reversed(row.labels), document.period or "", document.title or ""])
    )
    fits = (period.fit(each, figures.calendar) for each in around)
    return next((each for each in fits if each != "unsaid"), None) == "same"


def _has_lost_its_part(figures: Figures, row: FigureRow, cell: CellFigure) -> bool:
    """Its row has parts of years, and two figures for its year that nothing tells apart."""
    if not cell.period or cell.period.part:
        return False
    periods = [each.period for each in figures.of(row) if each.period and column_of(each) == column_of(cell)]
    twins = [each for each in periods if each.years == cell.period.years and not each.part]
    return len(twins) > 1 and any(each.part for each in periods)


def _changed_to(cells: Sequence[CellFigure], cell: CellFigure) -> Period | None:
    """A change that stands between two years is the later one's."""
    if cell not in cells:
        return None
    at = cells.index(cell)
    beside = [each.period for each in cells[max(0, at - 1) : at + 2] if each.period and each.period.years]
    is_between = len(beside) == 2 and not cell.period and CALCULATION.search(" ".join(cell.headers))
    return max(beside, key=lambda period: max(period.years)) if is_between else None


def _is_one_of_several(figures: Figures, row: FigureRow, cell: CellFigure) -> bool:
    """Of figures that neither a header nor their rows' names tell apart, none is known to be for a period."""
    if sum(each.headers == cell.headers for each in figures.of(row)) > 1:
        return True
    return not cell.period and _names_in(figures, row.table)[row.name, row.labels] > 1


@lru_cache(maxsize=64)
def _names_in(figures: Figures, table: Group | None) -> Counter[tuple[str, tuple[str, ...]]]:
    lines = figures.document.lines(table.start, table.end) if table else ()
    return Counter((row.name, row.labels) for start, _ in lines if (row := figures.row_at(start)))
