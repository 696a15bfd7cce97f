"""What the fitted score knows of each figure. Each feature is about 1 at its largest."""

import math
from collections.abc import Mapping, Sequence
from decimal import Decimal

from citewatch import lang
from citewatch.inference.embedder import Embedder
from citewatch.judge.naming import CALCULATION, SYNONYM, Word, as_signed, matches, naming_of, section_of
from citewatch.judge.support.row_context import is_consolidated
from citewatch.tasks.answer.figures.asked import AskedFigure
from citewatch.tasks.answer.figures.tables import (
    FigureCandidate,
    Tables,
    digits_of,
    name_key,
    years_of,
)
from citewatch.values.cells import CellFigure, FigureRow
from citewatch.values.units import currencies

_OF_THE_GROUP = lang.pattern("<figures.of_the_group>")
_UNNEEDED = frozenset(lang.words("figures.unneeded"))
_NEARLY = 0.5
_WELL_NAMED = 0.45
# By the embedder, `stockholders` is so near to `shareholders`, and `short-term` is not to `long-term`.
_SAME_WORDS, _SAME_NAME = 0.8, 0.85
_LONGEST_SECTION = 4
_LONGEST_TITLE = 8
_LARGEST_PER_SHARE = 100_000


def cell_features(asked: AskedFigure, tables: Tables, row: FigureRow, figure: CellFigure) -> dict[str, float]:
    words, section = asked.naming.words, naming_of(section_of(row))
    name = naming_of(as_signed(row.name, words, is_negative=figure.number < 0))
    is_short_section = len(section.words) <= _LONGEST_SECTION
    if not name.words and is_short_section:
        name = section._replace(is_whole=name.is_whole)  # A row that says only `Total` goes by its section.
    column = naming_of(" ".join(naming_of(header).text for header in figure.headers))
    if is_groups := _OF_THE_GROUP.search(section_of(row)):
        column = column._replace(is_whole=True)
    of_name, of_column, of_section = (
        matches(asked.all_words, each.words)[1] for each in (name, column, section)
    )
    of_name = [
        fit or _NEARLY * (word.text in _UNNEEDED) for word, fit in zip(name.words, of_name, strict=True)
    ]
    asides = [word for text in (row.name, *figure.headers) for word in naming_of(text).asides]
    # An abbreviation may take its letters from two: `Diluted`, under `Earnings per share`.
    own = _best_fits(words, [name.words, column.words, section.words, (*section.words, *name.words), asides])
    labels = [naming_of(label).words for label in row.labels]
    in_labels, in_name = _best_fits(words, labels), matches(words, name.words)[0]
    nearby = list(
        map(max, own, _best_fits(words, [label for label in labels if len(label) <= _LONGEST_TITLE]))
    )
    in_place = _best_fits(words, [name.words, column.words, section.words * is_short_section])
    anywhere = list(map(max, own, in_labels))
    lacking = [word for word, fit in zip(words, anywhere, strict=True) if not fit]
    unfound = {word.text for word, fit in zip(words, own, strict=True) if not fit}
    is_percentage, is_main = figure.unit == "%", is_consolidated(row)
    has_total, document = name.is_whole or column.is_whole, tables.figures.document
    return {
        "recall": tables.share(words, own),
        "recall_anywhere": tables.share(words, anywhere),
        "recall_in_name": tables.share(words, in_name),
        "words_lacking": min(3, len(lacking)) / 2,
        "lacking_nearby": min(3, nearby.count(0)) / 2,
        # A word that names other rows was chosen to tell them from this one. Any other may be the asker's own.
        "lacks_a_rows_word": float(any(tables.holders[word.stem] for word in lacking)),
        "lacks_a_rare_word": max((tables.weight(word) - 1 for word in lacking), default=0),
        "lacks_more_than_it_has": float(bool(lacking) and all(of_name)),
        "precision": tables.share(name.words, of_name),
        "name_unasked": min(4, of_name.count(0)) / 2,
        "mostly_unasked": float(2 * sum(of_name) < len(of_name)),
        "is_exact": float(all(own) and all(of_name) and all(of_column)),
        "same_name": float(bool(of_name) and all(in_name) and all(of_name)),
        "both_differ": float(not all(nearby) and not all(of_name)),
        "differs_in_its_name": float(not all(in_place) and not all(of_name)),
        "change_unasked": float(
            not asked.operations
            and bool(CALCULATION.search(f"{name.text} {column.text} {section.text[:60]}"))
        ),
        "of_the_whole": float(
            (name_key(row), digits_of(document.text[figure.start : figure.end])) in tables.of_the_whole
        ),
        "in_main_table": float(is_main),
        "table_of_another_topic": float(bool(tables.main_rows) and not is_main and not any(in_labels)),
        # A note's row that says more than was asked is some part of it: `Operating cash flows of leases`.
        "narrower_in_a_note": float(bool(tables.main_rows) and not is_main and not all(of_name)),
        "section_unasked": (1 - tables.share(section.words, of_section))
        * (is_short_section and not (is_main or is_groups)),
        # `Net income`, under `Cash flows from operating activities`, is no operating income.
        "named_by_a_stray_word": float(
            is_main
            and own != _best_fits(words, [name.words, column.words, asides])
            and 2 * sum(of_section) < len(of_section)
        ),
        "unnamed_and_unasked": float(not name.words and not all(of_section)),
        "column_unasked": 1 - tables.share(column.words, of_column),
        "aside_unasked": float(not all(matches(asked.all_words, name.asides)[1])),
        "total": float(name.is_whole),
        "total_asked": float(asked.naming.is_whole and has_total),
        "total_lacking": float(asked.naming.is_whole and not has_total),
        "part_for_total": float(asked.naming.is_whole and not (has_total or all(of_name))),
        "total_column": float(column.is_whole),
        "percentage_unasked": float(is_percentage and not asked.wants_percentage),
        "share_unasked": float("%" in row.name and is_percentage and not asked.wants_percentage),
        "percentage_lacking": float(asked.wants_percentage and not is_percentage),
        "per_share_mismatch": float(asked.is_per_share and abs(figure.number) >= _LARGEST_PER_SHARE),
        "money_for_a_count": float(asked.wants_count and figure.unit in currencies()),
        # Its scale was lost, and another table may have it.
        "unscaled": float(figure.step == 1 and figure.unit in currencies() and tables.is_scaled),
        # A page's number, in a list of contents.
        "bare": float(bool(document.subject) and not (figure.unit or figure.period or figure.headers)),
        "long_table": math.log(tables.lengths[row.table]) / 3,
        "stranger": float(any(word.text in asked.strangers for word in lacking)),
        "operation": float(any(word.text in unfound for word in asked.operations)),
    }


def may_be_another_line(features: Mapping[str, float]) -> bool:
    """Whether a cell's row is only named much like what was asked. The score cannot know that a report lacks a line."""
    if features.get("said") or features["called_so"]:
        return False
    if features["name_unasked"]:
        is_reworded = features.get("reworded", 0) >= _SAME_WORDS
    else:
        is_reworded = features.get("meaning", 0) >= _SAME_NAME
    return bool(
        ((features["words_lacking"] or features["named_by_a_stray_word"]) and not is_reworded)
        or (features["total_asked"] and features["name_unasked"])
        or (features["mostly_unasked"] and not features["in_main_table"])
    )


def _best_fits(words: Sequence[Word], texts: Sequence[Sequence[Word]]) -> list[float]:
    """For each word, how well the best of the texts has it."""
    fits = [matches(words, text)[0] for text in texts]
    return [max((own[index] for own in fits), default=0.0) for index in range(len(words))]


def add_meaning(asked: AskedFigure, candidates: Sequence[FigureCandidate], model: Embedder) -> None:
    """The embedder's view of each row's name, alone and after its section, and of the words that differ."""
    names = [naming_of(each.row.name).text for each in candidates]
    placed = [
        f"{naming_of(section_of(each.row)).text[-60:]} {name}".strip()
        for each, name in zip(candidates, names, strict=True)
    ]
    alone, in_place = (model.similarities(asked.naming.text, texts) for texts in (names, placed))
    best = max([*alone, *in_place], default=0.0)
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
            meaning_if_lacking=max(own, with_section) * bool(each.features["words_lacking"]),
            reworded=max(0.0, swapped - 0.3) * 2,
        )


def add_standing(candidates: Sequence[FigureCandidate], *, is_per_share: bool) -> None:
    """Of the figures that go by one name, the whole is the largest."""

    def kind(each: FigureCandidate) -> object:
        return name_key(each.row), each.figure.unit == "%", years_of(each.figure.period)

    largest: dict[object, Decimal] = {}
    for each in candidates:
        largest[kind(each)] = max(abs(each.figure.number), largest.get(kind(each), Decimal(0)))
    greatest = max(largest.values(), default=Decimal(0))
    is_dated = any(each.features.get("period_same") for each in candidates)
    most_recall = max((each.features["recall_anywhere"] for each in candidates), default=0.0)
    totals = {
        (each.row.table, each.row.labels): each.features["recall"]
        for each in candidates
        if each.features["total"]
    }
    named = [each for each in candidates if each.features["precision"] >= _WELL_NAMED]
    for each in candidates:
        features, size = each.features, abs(each.figure.number)
        features["smaller_namesake"] = float(size < largest[kind(each)] and not features["of_the_whole"])
        rivals = [other for other in named if _is_named_as_well(other, each)]
        features["larger_rival"] = float(
            not features["of_the_whole"] and any(abs(other.figure.number) > size for other in rivals)
        )
        features["whole_elsewhere"] = float(
            not features["of_the_whole"] and any(other.features["of_the_whole"] for other in rivals)
        )
        features["namesake_in_a_note"] = features["whole_elsewhere"] * features["table_of_another_topic"]
        features["undated"] = float(is_dated and not features.get("period_same"))
        features["recall_gap"] = features["recall_anywhere"] - most_recall
        fits_its_total = totals.get((each.row.table, each.row.labels), -1.0) >= features["recall"]
        features["part_beside_total"] = float(
            fits_its_total and not features["total"] and features["precision"] < 0.6
        )
        # Where the words leave a choice, the larger figure is more often the one that people ask for.
        smallness = min(3.0, math.log10((greatest + 1) / (size + 1))) / 3
        features["small_and_inexact"] = smallness * (1 - features["is_exact"]) * (not is_per_share)


def _is_named_as_well(other: FigureCandidate, one: FigureCandidate) -> bool:
    """Another figure of the same kind and period, which has as much of the question and no unasked column."""
    mine, theirs = one.features, other.features
    return (
        abs(abs(other.figure.number) - abs(one.figure.number)) > max(other.figure.step, one.figure.step)
        and theirs["recall_anywhere"] >= mine["recall_anywhere"] - (1 - SYNONYM) / 2
        and theirs["recall_in_name"] >= mine["recall_in_name"] - (1 - SYNONYM)
        and theirs["column_unasked"] <= mine["column_unasked"]
        and other.figure.unit == one.figure.unit
        and years_of(other.figure.period) == years_of(one.figure.period)
    )
