"""The figures that a question may mean."""

from collections.abc import Callable, Iterator, Sequence

from citewatch.inference.embedder import Embedder
from citewatch.judge.naming import as_signed, matches, naming_of, section_of
from citewatch.judge.owner import other_party
from citewatch.models.document import Source
from citewatch.tasks.answer.figures.asked import AskedFigure
from citewatch.tasks.answer.figures.features import add_meaning, add_standing, cell_features
from citewatch.tasks.answer.figures.prose import figures_called, is_among
from citewatch.tasks.answer.figures.tables import (
    FigureCandidate,
    Tables,
    name_key,
    tables_of,
    years_of,
)
from citewatch.tasks.answer.figures.terms import of_term, with_term_placed
from citewatch.values.cells import CellFigure, FigureRow, figures_of
from citewatch.values.periods import Period, period_in

MOST_ROWS = 60


def gather_figures(
    asked: AskedFigure, source: Source, embedder: Callable[[], Embedder | None]
) -> list[FigureCandidate]:
    """Those of the rows that share most with the question. None is for another period than it gives."""
    tables = tables_of(figures_of(source.document))
    asked = with_term_placed(asked, tables.rows)
    fits = [(_promise(asked, tables, row), row) for row in tables.rows]
    rows = [row for fit, row in sorted(fits, key=lambda each: -each[0])[:MOST_ROWS] if fit]
    called = figures_called(asked.naming.words, source.document) if tables.rows else []
    if called:
        spoken_of = (
            row for row in tables.rows if any(is_among(each, called) for each in tables.figures.of(row))
        )
        rows += [row for row in spoken_of if row not in rows][:MOST_ROWS]
    rows = [row for row in rows if not other_party(row.labels[-3:], source, asked.text)]
    operations = frozenset(word.text for word in asked.operations)
    candidates = [
        FigureCandidate(
            source, row, figure, cell_features(asked, tables, row, figure) | time, operations, asked.is_owners
        )
        for row in rows
        for figure, time in _in_period(asked, tables, row)
    ]
    # Beside a row that has the period, its namesake that does not say is for another.
    dated = {name_key(each.row) for each in candidates if _has_the_period(each)}
    candidates = [each for each in candidates if _has_the_period(each) or name_key(each.row) not in dated]
    for each in candidates:
        is_called = is_among(each.figure, called)
        each.features.update(
            called_so=float(is_called), only_called_so=is_called * (1 - each.features["recall"])
        )
    if candidates and (model := embedder()):
        add_meaning(asked, candidates, model)
    add_standing(candidates, is_per_share=asked.is_per_share)
    return candidates


def _has_the_period(candidate: FigureCandidate) -> bool:
    """The question's or, if that gives none, the report's."""
    features = candidate.features
    return bool(features.get("period_same", not features.get("other_span") and candidate.figure.period))


def _promise(asked: AskedFigure, tables: Tables, row: FigureRow) -> float:
    words = asked.naming.words
    name = naming_of(as_signed(row.name, words, is_negative=tables.has_a_negative(row)))
    mine, theirs = matches(words, name.words)
    if not any(mine) and name.words and not (asked.naming.is_whole and name.is_whole):
        return 0.0
    headers = dict.fromkeys(header for cell in row.cells for header in cell.headers)
    near = [matches(words, naming_of(text).words)[0] for text in (section_of(row), *headers)]
    found = [max(fits) for fits in zip(mine, *near, strict=True)]
    is_total = asked.naming.is_whole and name.is_whole
    recall = tables.share(words, found)
    return recall + tables.share(name.words, theirs) + 0.1 * name.is_whole if any(found) or is_total else 0.0


def _in_period(
    asked: AskedFigure, tables: Tables, row: FigureRow
) -> Iterator[tuple[CellFigure, dict[str, float]]]:
    figures = tables.figures
    own, wanted = of_term(asked, row, figures.of(row)), asked.period
    reported = period_in(figures.document.period or "") or Period("")
    for figure in own if wanted and wanted.years else _latest(own, wanted):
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
                    "years_unasked": float(len(said) > max(1, len(wanted.years))),
                },
            )


def _latest(figures: Sequence[CellFigure], wanted: Period | None) -> list[CellFigure]:
    """Without those that have a later column of the same kind."""
    if wanted and wanted.days:
        return list(figures)
    last: dict[object, tuple[int, int, int]] = {}
    kinds = [(naming_of(" ".join(each.headers)).words, each.period and each.period.part) for each in figures]
    ends = [each.period.end if each.period else (0, 0, 0) for each in figures]
    for kind, end in zip(kinds, ends, strict=True):
        last[kind] = max(end, last.get(kind, end))
    return [figure for figure, kind, end in zip(figures, kinds, ends, strict=True) if end == last[kind]]
