"""Which figures are for the time asked: by their dates, or by a period's place, as `prior year` gives it."""

from collections.abc import Iterator, Sequence
from operator import itemgetter

from citewatch import lang
from citewatch.judge.naming import naming_of, section_of
from citewatch.tasks.answer.figures.asked import AskedFigure
from citewatch.tasks.answer.figures.tables import FigureCandidate, Tables, years_of
from citewatch.values.cells import CellFigure, FigureRow
from citewatch.values.periods import Period, period_in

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


def _of_term(asked: AskedFigure, row: FigureRow, figures: Sequence[CellFigure]) -> Sequence[CellFigure]:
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


def in_period(
    asked: AskedFigure, tables: Tables, row: FigureRow
) -> Iterator[tuple[CellFigure, dict[str, float]]]:
    figures = tables.figures
    own, wanted = _of_term(asked, row, figures.of(row)), asked.period
    reported = period_in(figures.document.period or "") or Period("")
    for figure in own:
        period = figure.period
        if wanted is None:
            # A quarterly report is asked about its quarter, and any other about its year.
            is_longer = period and period.is_a_year and reported.part
            is_other_part = period and period.part and period.part[0] != reported.part[:1]
            yield figure, {"other_span": float(bool(is_longer or is_other_part))}
        elif (fit := wanted.fit(period, figures.calendar)) != "other":
            said = years_of(period) | years_of(period_in(row.name))
            is_in_labels = any(wanted.fit(period_in(label)) == "same" for label in row.labels)
            is_uncovered = wanted.years and tables.years and wanted.years.isdisjoint(tables.years)
            if fit == "unsaid" and is_uncovered and not is_in_labels:
                continue
            yield (
                figure,
                {
                    "period_same": float(fit == "same"),
                    "period_unsaid": float(fit == "unsaid" and not is_in_labels),
                    "years_unmatched": float(len(wanted.years) > 1 and not wanted.years <= said),
                },
            )


def without_superseded(asked: AskedFigure, cells: Sequence[FigureCandidate]) -> list[FigureCandidate]:
    """Where no year or day is asked for, without those that have a later one of the same kind."""
    if asked.period and (asked.period.years or asked.period.days):
        return list(cells)

    def kind(each: FigureCandidate) -> object:
        texts = (section_of(each.row), each.row.name, " ".join(each.figure.headers))
        return *(naming_of(text).words for text in texts), each.figure.period and each.figure.period.part

    ends = [each.figure.period.end if each.figure.period else (0, 0, 0) for each in cells]
    last = {kind(each): end for end, each in sorted(zip(ends, cells, strict=True), key=itemgetter(0))}
    return [each for each, end in zip(cells, ends, strict=True) if end == last[kind(each)]]


def is_said_in_period(asked: AskedFigure, tables: Tables, figure: CellFigure) -> bool:
    """A sentence that gives no year speaks of its report's, and so does a question."""
    reported = period_in(tables.figures.document.period or "")
    period = figure.period if figure.period and figure.period.years else reported
    if asked.period:
        return asked.period.fit(period, tables.figures.calendar) != "other"
    return not (period and reported and period.end < reported.end and period.years.isdisjoint(reported.years))
