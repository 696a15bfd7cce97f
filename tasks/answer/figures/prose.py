"""The figures of a report's sentences. They give what no table has, and use everyday words for what one does."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from citewatch.judge.naming import Word, is_plain, matches, naming_of, words_in
from citewatch.judge.support.signs import is_a_change, is_below_zero
from citewatch.judge.support.stated import StatedFigure, stated_figures
from citewatch.tasks.answer.figures.asked import AskedFigure
from citewatch.tasks.answer.figures.tables import Tables
from citewatch.text.sentences import sentence_spans
from citewatch.values.cells import CellFigure, FigureRow
from citewatch.values.periods import without_period
from citewatch.values.printed import unit_of
from citewatch.values.units import currencies

_MOST_LINES = 25
_MOST_SENTENCES = 12
_LONGEST_SENTENCE = 700
_WORDS_AFTER = 4
_LEAST_COUNT = 100


class SaidFigure(NamedTuple):
    row: FigureRow
    """Its sentence, named by the words that speak of it."""
    figure: CellFigure
    features: dict[str, float]


def figures_said(asked: AskedFigure, tables: Tables) -> Iterator[SaidFigure]:
    """Those of the sentences that share most with the question."""
    words, document = asked.naming.words, tables.figures.document
    lines = defaultdict[tuple[int, int], float](float)
    for word in words:
        for line in (holding := tables.prose.get(word.concept or word.stem, ())):
            lines[line] += 1 + 1 / len(holding)
    recalls = {
        (start, end): tables.share(words, matches(words, words_in(text))[0])
        for line in sorted(lines, key=lambda line: -lines[line])[:_MOST_LINES]
        for start, end in sentence_spans(document.text, *line)
        if len(text := document.text[start:end]) <= _LONGEST_SENTENCE and any(map(str.isdecimal, text))
    }
    for start, end in sorted((span for span in recalls if recalls[span]), key=lambda span: -recalls[span])[
        :_MOST_SENTENCES
    ]:
        yield from _of_sentence(
            asked, tables, FigureRow(start, end, "", tuple(document.context_at(start)), (), None)
        )


def _of_sentence(asked: AskedFigure, tables: Tables, sentence: FigureRow) -> Iterator[SaidFigure]:
    words, lead, spoken_of = asked.naming.words, list[Word](), []
    for stated in stated_figures(tables.figures.document.text[sentence.start : sentence.end]):
        # In `were $5, $4 and $3`, the first one's words are the others' too.
        lead = _telling(stated.lead, words) or lead
        rest = stated.clause[len(stated.lead) + len(stated.quantity.text) :]
        after = [] if rest.startswith((")", ".")) else _telling(rest, words)[:_WORDS_AFTER]
        spoken_of.append((stated, lead, after))
        if len(spoken_of) == 1 and not stated.quantity.unit:
            lead = [*lead, *after[:1]]  # And so is what it counts.
    followed_by = [matches(words, after)[0] for _, _, after in spoken_of]
    for stated, lead, after in spoken_of:
        row, quantity = (
            sentence._replace(name=" ".join(word.text for word in (*lead, *after))),
            stated.quantity,
        )
        features, own = _features(asked, tables, row, stated, lead, after), matches(words, [*lead, *after])[0]
        # `221,000 people, 120,000 in the U.S.` gives the second for the U.S.
        is_anothers = any(
            fit and not mine for fits in followed_by for fit, mine in zip(fits, own, strict=True)
        )
        # A note's number and a `five-year` term are no amounts.
        is_a_mark = features["said_bare"] and quantity.readings[0].value < _LEAST_COUNT
        if not (is_a_mark or quantity.ordinal or quantity.kind == "duration"):
            yield SaidFigure(
                row, _figure(stated, row.start), features | {"said_of_another": float(is_anothers)}
            )


def _telling(text: str, asked: Sequence[Word]) -> list[Word]:
    stems = {word.stem for word in asked}
    words = words_in(without_period(text))
    return [word for word in words if word.stem in stems or not (is_plain(word) or word.text[0].isdigit())]


def _figure(stated: StatedFigure, offset: int) -> CellFigure:
    quantity = stated.quantity
    number, step = (Decimal(f"{each:.15g}") for each in quantity.readings[0])
    minus = "-" if number > 0 and is_below_zero(stated) else ""
    period = stated.periods[0] if stated.periods else None
    start, end = offset + quantity.start, offset + quantity.end
    return CellFigure(
        start, end, -number if minus else number, step, unit_of(quantity), minus + quantity.text, period, ()
    )


def _features(
    asked: AskedFigure,
    tables: Tables,
    row: FigureRow,
    stated: StatedFigure,
    lead: Sequence[Word],
    after: Sequence[Word],
) -> dict[str, float]:
    words, text = asked.naming.words, tables.figures.document.text[row.start : row.end]
    own, of_own = matches(words, [*lead, *after])[0], matches(asked.all_words, [*lead, *after])[1]
    around = [*words_in(text), *(word for label in row.labels[-2:] for word in naming_of(label[:80]).words)]
    anywhere = matches(words, around)[0]
    lacking = {word.text for word, fit in zip(words, anywhere, strict=True) if not fit}
    of_lead, is_counted = of_own[: len(lead)], bool(after) and bool(of_own[len(lead)])
    asked_at = [index for index, fit in enumerate(matches(words, lead)[1]) if fit]
    between = 0 if is_counted else of_lead[asked_at[0] :].count(0) if asked_at else 4
    is_percentage = stated.quantity.kind == "percent"
    return {
        "said": 1.0,
        "said_recall": tables.share(words, own),
        "said_all": float(all(own)),
        "said_anywhere": tables.share(words, anywhere),
        "said_lacking": min(3, len(lacking)) / 2,
        "said_between": min(4, between) / 2,
        "said_qualified": float(bool(asked_at and asked_at[0]) and not of_lead[asked_at[0] - 1]),
        "said_unasked": min(8, of_own.count(0)) / 4,
        "said_counted": float(is_counted and asked.wants_count),
        "said_bare": float(not (stated.quantity.unit or is_counted)),
        "said_change": float(is_a_change(stated) != bool(asked.operations)),
        "said_for_several": float(len(stated.periods) > 1),
        "said_undated": float(not stated.periods),
        "said_later": float(stated is not stated_figures(text)[0] and not stated.periods),
        "percentage_unasked": float(is_percentage and not (asked.wants_percentage or asked.operations)),
        "percentage_lacking": float(asked.wants_percentage and not is_percentage),
        "money_for_a_count": float(asked.wants_count and stated.quantity.kind in currencies()),
        "stranger": float(bool(asked.strangers & lacking)),
        "operation": float(
            any(word.text in lacking for word in asked.operations) and not is_a_change(stated)
        ),
    }
