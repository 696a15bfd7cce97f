"""Choosing among a row's figures by a period's place, as `prior year`, `当期` and `第33期` give it."""

from collections.abc import Sequence

from citewatch import lang
from citewatch.judge.naming import naming_of
from citewatch.tasks.answer.figures.asked import AskedFigure
from citewatch.values.cells import CellFigure, FigureRow

_LAST = lang.pattern("(?i)<whole periods.last>")


def with_term_placed(asked: AskedFigure, rows: Sequence[FigureRow]) -> AskedFigure:
    """Its term stays a word to find only where it may name a row, as in `Prior year adjustment`."""
    naming = asked.naming
    if not naming.term:
        return asked
    own = tuple(word for word in naming.words if word.text == f"#{naming.term}")
    if any(word in naming_of(row.name).words for word in own for row in rows):
        return asked._replace(all_words=(*asked.all_words, *own))
    words = tuple(word for word in naming.words if word not in own)
    return asked._replace(naming=naming._replace(words=words), all_words=(*asked.all_words, *own))


def of_term(asked: AskedFigure, row: FigureRow, figures: Sequence[CellFigure]) -> Sequence[CellFigure]:
    """Those that may be for the term asked. Among dates alone, the prior year is the one before the latest."""
    wanted, name = asked.naming.term, naming_of(row.name)
    if not wanted or name.term == wanted:
        return figures
    terms = [naming_of(" ".join(figure.headers)).term or name.term for figure in figures]
    if any(term and term.isdecimal() == wanted.isdecimal() for term in terms):
        return [figure for figure, term in zip(figures, terms, strict=True) if term == wanted]
    if wanted == "current" or (asked.period and asked.period.years) or _LAST.search(asked.text):
        return figures
    years = [max(figure.period.years, default=0) if figure.period else 0 for figure in figures]
    if wanted == "prior":
        return [figure for figure, year in zip(figures, years, strict=True) if year == max(years) - 1]
    return []
