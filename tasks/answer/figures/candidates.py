"""The figures that a question may mean, each with what the fitted score weighs."""

import math
import weakref
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from citewatch.inference.embedder import Embedder
from citewatch.judge.naming import Word, matches, naming_of
from citewatch.models.document import Source
from citewatch.models.parts import Group
from citewatch.tasks.answer.figures.asked import AskedFigure
from citewatch.tasks.rank.bm25 import idf
from citewatch.values.cells import CellFigure, FigureRow, Figures, figures_of
from citewatch.values.periods import Period, period_in

MOST_ROWS = 60
# A sheet longer than this is looked up by its keys, which the sentences' picker does.
LARGEST_DOCUMENT = 40_000
_TELLING_DIGITS = 3
_MOST_REPEATS = 4
_LARGEST_PER_SHARE = 100_000


class FigureCandidate(NamedTuple):
    source: Source
    row: FigureRow
    figure: CellFigure
    features: dict[str, float]
    operations: frozenset[str]
    """The question's words, such as `change`, that ask for a calculation."""


class _Tables:
    """What is worked out once for a document."""

    def __init__(self, figures: Figures) -> None:
        self.figures = figures
        self.rows = figures.rows if len(figures.document.cells) <= LARGEST_DOCUMENT else []

    @cached_property
    def holders(self) -> Counter[str]:
        return Counter(word.stem for row in self.rows for word in naming_of(row.name).words)

    @cached_property
    def repeats(self) -> Counter[str]:
        """In how many tables each figure's digits stand. A report repeats its main figures."""
        text = self.figures.document.text
        places = {(_digits(text[c.start : c.end]), row.table) for row in self.rows for c in row.cells}
        return Counter(digits for digits, _ in places if len(digits.strip("0")) >= _TELLING_DIGITS)

    @cached_property
    def lengths(self) -> Counter[Group | None]:
        return Counter(row.table for row in self.rows)

    @cached_property
    def years(self) -> frozenset[int]:
        """Those that any column is for."""
        headers = {header for row in self.rows for cell in row.cells for header in cell.headers}
        return frozenset[int]().union(*(_years(period_in(text)) for text in headers))

    def weight(self, word: Word) -> float:
        return 1 + idf(max(1, self.holders[word.stem]), len(self.rows) + 1) / 4


_known: weakref.WeakKeyDictionary[Figures, _Tables] = weakref.WeakKeyDictionary()


def _tables(figures: Figures) -> _Tables:
    return _known.get(figures) or _known.setdefault(figures, _Tables(weakref.proxy(figures)))


def gather_figures(
    asked: AskedFigure, source: Source, embedder: Callable[[], Embedder | None]
) -> list[FigureCandidate]:
    """Those of the rows that share most with the question. None is for another period than it gives."""
    tables = _tables(figures_of(source.document))
    fits = [(_promise(asked, tables, row), row) for row in tables.rows]
    rows = [row for fit, row in sorted(fits, key=lambda each: -each[0])[:MOST_ROWS] if fit]
    operations = frozenset(word.text for word in asked.operations)
    candidates = [
        FigureCandidate(source, row, figure, _features(asked, tables, row, figure) | time, operations)
        for row in rows
        for figure, time in _in_period(asked, tables, row)
    ]
    # Beside a row that has the period, its namesake that does not say is for another.
    dated = {_name_key(each.row) for each in candidates if each.features.get("period_same")}
    candidates = [
        each for each in candidates if each.features.get("period_same") or _name_key(each.row) not in dated
    ]
    if candidates and (model := embedder()):
        _add_meaning(asked, candidates, model)
    _add_standing(candidates, is_per_share=asked.is_per_share)
    return candidates


def _name_key(row: FigureRow) -> frozenset[str]:
    return frozenset(word.concept or word.stem for word in naming_of(row.name).words)


def _section(row: FigureRow) -> str:
    """The innermost label that names anything."""
    return next((label for label in reversed(row.labels[-2:]) if naming_of(label).words), "")


def _promise(asked: AskedFigure, tables: _Tables, row: FigureRow) -> float:
    words, name = asked.naming.words, naming_of(row.name)
    mine, theirs = matches(words, name.words)
    headers = dict.fromkeys(header for cell in row.cells for header in cell.headers)
    near = [matches(words, naming_of(text).words)[0] for text in (_section(row), *headers)]
    if not any(mine) and name.words and not (asked.naming.is_whole and name.is_whole):
        return 0.0
    found = [max(fits) for fits in zip(mine, *near, strict=True)]
    is_total = asked.naming.is_whole and name.is_whole
    recall = _share(tables, words, found)
    return (
        recall + _share(tables, name.words, theirs) + 0.1 * name.is_whole if any(found) or is_total else 0.0
    )


def _in_period(
    asked: AskedFigure, tables: _Tables, row: FigureRow
) -> Iterator[tuple[CellFigure, dict[str, float]]]:
    figures = tables.figures
    own, wanted = figures.of(row), asked.period
    years = [year for figure in own if figure.period for year in figure.period.years]
    for figure in own:
        period = figure.period
        if wanted is None:
            is_old = bool(period and period.years and max(period.years) < max(years))
            yield figure, {"earlier": float(is_old), "part_of_year": float(bool(period and period.part))}
        elif (fit := wanted.fit(period, figures.fiscal_lag)) != "other":
            said = _years(period) | _years(period_in(row.name))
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


def _years(period: Period | None) -> frozenset[int]:
    return period.years if period else frozenset()


def _features(asked: AskedFigure, tables: _Tables, row: FigureRow, figure: CellFigure) -> dict[str, float]:
    words, name, section = asked.naming.words, naming_of(row.name), naming_of(_section(row))
    column = naming_of(" ".join(naming_of(header).text for header in figure.headers))
    in_name, in_column, in_section = (matches(words, each.words)[0] for each in (name, column, section))
    of_name, of_column, of_section = (
        matches(asked.all_words, each.words)[1] for each in (name, column, section)
    )
    # An abbreviation may take its letters from both: `Diluted`, under `Earnings per share`.
    in_section = list(map(max, in_section, matches(words, (*section.words, *name.words))[0]))
    asides = [word for text in (row.name, *figure.headers) for word in naming_of(text).asides]
    in_asides = matches(words, asides)[0]
    in_labels = matches(words, [word for label in row.labels for word in naming_of(label).words])[0]
    own = [max(fits) for fits in zip(in_name, in_column, in_section, in_asides, strict=True)]
    anywhere = [max(fits) for fits in zip(own, in_labels, strict=True)]
    lacking = {word.text for word, fit in zip(words, anywhere, strict=True) if not fit}
    is_percentage = figure.unit == "%"
    unexplained = [word for word, fit in zip(words, own, strict=True) if not fit and word in asked.operations]
    digits = _digits(tables.figures.document.text[figure.start : figure.end])
    return {
        "recall": _share(tables, words, own),
        "recall_anywhere": _share(tables, words, anywhere),
        "recall_in_name": _share(tables, words, in_name),
        "words_lacking": min(3, len(lacking)) / 2,
        "precision": _share(tables, name.words, of_name),
        "name_unasked": min(4, of_name.count(0)) / 2,
        "mostly_unasked": float(2 * sum(of_name) < len(of_name)),
        "head_unasked": float(bool(of_name) and not of_name[-1]),
        "is_exact": float(all(own) and all(of_name) and all(of_column)),
        "same_name": float(bool(of_name) and all(in_name) and all(of_name)),
        "both_differ": float(bool(lacking) and not all(of_name)),
        "head_lacking": float(bool(words) and not anywhere[-1]),
        "unnamed": float(not name.words),
        "column_unasked": 1 - _share(tables, column.words, of_column),
        "column_asked": float(any(of_column)),
        "section_unasked": (1 - _share(tables, section.words, of_section)) * (len(section.words) <= 4),
        "total": float(name.is_whole),
        "total_asked": float(asked.naming.is_whole and (name.is_whole or column.is_whole)),
        "total_lacking": float(asked.naming.is_whole and not (name.is_whole or column.is_whole)),
        "part_for_total": float(
            asked.naming.is_whole and not (name.is_whole or column.is_whole or all(of_name))
        ),
        "total_column": float(column.is_whole),
        "percentage_unasked": float(is_percentage and not asked.wants_percentage),
        "share_unasked": float("%" in row.name and is_percentage and not asked.wants_percentage),
        "percentage_lacking": float(asked.wants_percentage and not is_percentage),
        "per_share_mismatch": float(asked.is_per_share and abs(figure.number) >= _LARGEST_PER_SHARE),
        "aside_unasked": float(not all(matches(asked.all_words, name.asides)[1])),
        "repeats": math.log(max(1, min(_MOST_REPEATS, tables.repeats[digits]))),
        "long_table": math.log(tables.lengths[row.table]) / 3,
        "stranger": float(bool(asked.strangers & lacking)),
        "operation": float(bool(unexplained)),
    }


def _add_meaning(asked: AskedFigure, candidates: Sequence[FigureCandidate], model: Embedder) -> None:
    """The embedder's view of each row's name, alone and after its section, and of the words that differ."""
    names = [naming_of(each.row.name).text for each in candidates]
    placed = [
        f"{naming_of(_section(each.row)).text[-60:]} {name}".strip()
        for each, name in zip(candidates, names, strict=True)
    ]
    alone, in_place = (model.similarities(asked.naming.text, texts) for texts in (names, placed))
    best = max(*alone, *in_place)
    for each, own, with_section in zip(candidates, alone, in_place, strict=True):
        name = naming_of(each.row.name).words
        mine, theirs = matches(asked.naming.words, name)
        lacking = [word.text for word, fit in zip(asked.naming.words, mine, strict=True) if not fit]
        unasked = [word.text for word, fit in zip(name, theirs, strict=True) if not fit]
        swapped = model.similarities(" ".join(lacking), [" ".join(unasked)])[0] if lacking and unasked else 0
        each.features.update(
            meaning=own,
            meaning_in_section=with_section,
            meaning_gap=max(own, with_section) - best,
            reworded=max(0.0, swapped - 0.3) * 2,
        )


def _add_standing(candidates: Sequence[FigureCandidate], *, is_per_share: bool) -> None:
    """Of the figures that go by one name, the whole is the largest."""

    def kind(each: FigureCandidate) -> object:
        return _name_key(each.row), each.figure.unit == "%", _years(each.figure.period)

    largest: dict[object, Decimal] = {}
    for each in candidates:
        largest[kind(each)] = max(abs(each.figure.number), largest.get(kind(each), Decimal(0)))
    greatest = max(largest.values(), default=Decimal(0))
    is_dated = any(each.features.get("period_same") for each in candidates)
    most_recall = max((each.features["recall_anywhere"] for each in candidates), default=0.0)
    most_in_name = max((each.features["recall_in_name"] for each in candidates), default=0.0)
    totals = {
        (each.row.table, each.row.labels): each.features["recall"]
        for each in candidates
        if each.features["total"]
    }
    for each in candidates:
        features, size = each.features, abs(each.figure.number)
        features["smaller_namesake"] = float(size < largest[kind(each)])
        features["undated"] = float(is_dated and not features.get("period_same"))
        features["recall_gap"] = features["recall_anywhere"] - most_recall
        features["name_gap"] = features["recall_in_name"] - most_in_name
        fits_its_total = totals.get((each.row.table, each.row.labels), -1.0) >= features["recall"]
        features["part_beside_total"] = float(
            fits_its_total and not features["total"] and features["precision"] < 0.6
        )
        # Where the words leave a choice, the larger figure is more often the one that people ask for.
        smallness = min(3.0, math.log10((greatest + 1) / (size + 1))) / 3
        features["small_and_inexact"] = smallness * (1 - features["is_exact"]) * (not is_per_share)


def _share(tables: _Tables, words: Sequence[Word], fits: Sequence[float]) -> float:
    """1 if there are no words."""
    weights = [tables.weight(word) for word in words]
    return (
        sum(weight * fit for weight, fit in zip(weights, fits, strict=True)) / sum(weights) if words else 1.0
    )


def _digits(text: str) -> str:
    return "".join(filter(str.isdecimal, text))
