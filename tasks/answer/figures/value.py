"""A short answer as a figure, whole."""

from typing import NamedTuple

from citewatch.models.answer import FigureValue
from citewatch.models.document import Source
from citewatch.tasks.answer.figures.tables import digits_of
from citewatch.text.facts import read_values
from citewatch.values.cells import CellFigure, figures_of
from citewatch.values.dates import Date
from citewatch.values.printed import unit_of
from citewatch.values.quantities import Quantity


class ShortAnswer(NamedTuple):
    text: str | None = None
    value: FigureValue | None = None
    span: tuple[int, int] | None = None


def of_cell(figure: CellFigure) -> ShortAnswer:
    period = figure.period.text if figure.period else None
    value = FigureValue(number=float(figure.number), unit=figure.unit, period=period)
    return ShortAnswer(figure.text, value, (figure.start, figure.end))


def cell_holding(short: str, source: Source, start: int, end: int, at: int = 0) -> CellFigure | None:
    """The one cell between these offsets whose figure `short` is. It may lack its sign, or have its header."""
    text, digits = source.document.text, digits_of(short.rpartition(": ")[2])
    cells = figures_of(source.document).within(start, end)
    found = [figure for _, figure in cells if digits and digits == digits_of(text[figure.start : figure.end])]
    found.sort(key=lambda figure: figure.end <= at)  # Of two alike, the one where it was picked.
    return found[0] if len({figure.text for figure in found}) == 1 else None


def whole(
    short: str | None, source: Source, start: int, end: int, span: tuple[int, int] | None = None
) -> ShortAnswer:
    """`short`, which stands between these offsets, with its value if it is one figure."""
    if short and (figure := cell_holding(short, source, start, end, span[0] if span else 0)):
        return of_cell(figure)
    return ShortAnswer(short, value_in(short or "", source.document.text[start:end]), span)


def value_in(short: str, sentence: str) -> FigureValue | None:
    """None unless all of `short` is one figure, with no more than a hedge or what it counts."""
    values = read_values(short)
    if len(values) != 1 or not isinstance(figure := values[0], Quantity) or figure.ordinal:
        return None
    if len(short.replace(figure.text, "").split()) > 2:
        return None
    dates = [value.text for value in read_values(sentence) if isinstance(value, Date)]
    # Beside a second figure, the date may be that one's.
    period = dates[0] if len(dates) == 1 and len(read_values(sentence)) == 2 else None
    return FigureValue(number=float(f"{figure.readings[0].value:.15g}"), unit=unit_of(figure), period=period)
