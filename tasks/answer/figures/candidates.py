"""The figures that a question may mean."""

from collections.abc import Callable, Mapping, Sequence
from itertools import islice

from citewatch.inference.embedder import Embedder
from citewatch.judge.naming import as_signed, matches, naming_of, section_of
from citewatch.judge.owner import other_party
from citewatch.judge.support.tables import LEAST_STEPS
from citewatch.models.document import Source
from citewatch.tasks.answer.figures.asked import AskedFigure
from citewatch.tasks.answer.figures.features import add_meaning, add_standing, cell_features
from citewatch.tasks.answer.figures.prose import figures_said
from citewatch.tasks.answer.figures.tables import (
    FigureCandidate,
    Tables,
    is_same_figure,
    name_key,
    tables_of,
)
from citewatch.tasks.answer.figures.timing import (
    in_period,
    is_said_in_period,
    with_term_placed,
    without_superseded,
)
from citewatch.values.cells import CellFigure, FigureRow, figures_of

MOST_ROWS = 40
_BY_MEANING = 6
_FULLY_NAMED = 2


def gather_figures(
    asked: AskedFigure, source: Source, embedder: Callable[[], Embedder | None]
) -> list[FigureCandidate]:
    """Those of the rows and sentences that share most with the question. None is for another period than it gives."""
    tables = tables_of(figures_of(source.document))
    asked = with_term_placed(asked, tables.rows)
    operations = frozenset(word.text for word in asked.operations)
    said = [
        FigureCandidate(source, row, figure, features, operations, asked.is_owners)
        for row, figure, features in figures_said(asked, tables)
        if is_said_in_period(asked, tables, figure)
    ]
    called = [each.figure for each in said if _is_called_so(each)]
    promises = {row.start: _promise(asked, tables, row) for row in tables.rows}
    cells = [
        FigureCandidate(
            source, row, figure, cell_features(asked, tables, row, figure) | time, operations, asked.is_owners
        )
        for row in _shortlist(asked, tables, promises, called, embedder)
        if not other_party(row.labels[-3:], source, asked.text)
        for figure, time in in_period(asked, tables, row)
    ]
    cells = without_superseded(asked, cells)
    # Beside a row that has the period, its namesake that does not say is for another.
    dated = {name_key(each.row) for each in cells if _has_the_period(each)}
    cells = [each for each in cells if _has_the_period(each) or name_key(each.row) not in dated]
    for each in cells:
        is_called = any(_is_finer(each.figure, figure) for figure in called)
        each.features.update(
            called_so=float(is_called), only_called_so=is_called * (1 - each.features["recall"])
        )
    in_cells = [figure for figure in called if any(_is_finer(each.figure, figure) for each in cells)]
    said = [each for each in said if each.figure not in in_cells]
    best_in_period = max((promises[each.row.start] for each in cells), default=0)
    for each in (*cells, *said):
        each.features["named_for_another_time"] = float(
            best_in_period < _FULLY_NAMED <= max(promises.values(), default=0)
        )
    if (cells or said) and (model := embedder()):
        add_meaning(asked, cells, model)
        meanings = model.similarities(asked.naming.text, [each.row.name for each in said])
        for each, meaning in zip(said, meanings, strict=True):
            each.features["said_meaning"] = meaning
    add_standing(cells, is_per_share=asked.is_per_share)
    return cells + said


def _shortlist(
    asked: AskedFigure,
    tables: Tables,
    promises: Mapping[int, float],
    called: Sequence[CellFigure],
    embedder: Callable[[], Embedder | None],
) -> list[FigureRow]:
    """The best by their words, the main tables' nearest in meaning, and those that a sentence calls so."""
    promising = (row for row in tables.rows if promises[row.start])
    rows = sorted(promising, key=lambda row: -promises[row.start])[:MOST_ROWS]
    if tables.main_rows and max(promises.values()) < _FULLY_NAMED and (model := embedder()):
        meanings = model.similarities(
            asked.naming.text, [naming_of(row.name).text for row in tables.main_rows]
        )
        nearest = sorted(zip(meanings, tables.main_rows, strict=True), key=lambda each: -each[0])
        rows += [row for _, row in nearest[:_BY_MEANING]]
    spoken_of = (
        row
        for row in (tables.rows if called else ())
        if any(_is_finer(cell, figure) for cell in tables.figures.of(row) for figure in called)
    )
    return list({row.start: row for row in (*rows, *islice(spoken_of, MOST_ROWS))}.values())


def _is_called_so(said: FigureCandidate) -> bool:
    """A sentence gives it under the question's words, with digits enough to find its cell by."""
    features, figure = said.features, said.figure
    is_named = (
        features["said_all"]
        and features["said_between"] < 1
        and not (features["said_change"] or features["said_qualified"])
    )
    return bool(is_named and figure.unit and abs(figure.number) >= LEAST_STEPS * figure.step)


def _is_finer(cell: CellFigure, said: CellFigure) -> bool:
    return cell.step <= said.step and is_same_figure(cell, said)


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
