"""A picked figure as the answer to a part of a question, and when it goes before the best sentence."""

from collections.abc import Iterable

from citewatch.judge.naming import only_resembles
from citewatch.models.document import Source
from citewatch.tasks.answer.assemble import PartResult
from citewatch.tasks.answer.figures.features import may_be_another_line
from citewatch.tasks.answer.figures.pick import FigurePick, may_want_a_figure
from citewatch.tasks.answer.figures.tables import FigureCandidate
from citewatch.tasks.answer.figures.value import of_cell
from citewatch.tasks.answer.quotes import Quote, quote_at
from citewatch.text.concepts import key_terms
from citewatch.text.facts import missing_values
from citewatch.text.questions import Question
from citewatch.values.cells import figures_of
from citewatch.values.units import currencies

_LEAST_SHOWN = 0.25
# Under "likely", and too little to fill a cell.
_OF_A_LOOK_ALIKE = 0.45


def as_result(part: Question, pick: FigurePick) -> PartResult:
    if pick.names_its_inputs:
        return PartResult(part, nearest=list(map(_quote, pick.inputs)), needs_calculation=True)
    if not pick.answers:
        return PartResult(part, nearest=list(map(_quote, pick.nearest)))
    return PartResult(
        part,
        [_quote(pick.best)],
        short=of_cell(pick.best.figure),
        confidence=_confidence(pick),
        agreeing=list(map(_quote, pick.agreeing)),
        rivals=[(_quote(each), each.figure.text) for each in pick.rivals],
        has_every_word=True,
    )


def is_for_figures_alone(part: Question, sources: Iterable[Source]) -> bool:
    """It asks reports for an amount. All their figures were weighed, in sentences too, so no other picker has a say."""
    is_an_amount = part.wants_figure and part.kinds <= {*currencies(), "count"}
    return is_an_amount and all(source.document.subject for source in sources)


def better_of(pick: FigurePick | None, said: PartResult) -> PartResult:
    """`said` is from the picker of sentences, which is too easily sure of a statement's rows."""
    part, quote = said.part, said.quotes[0] if said.quotes else None
    if quote is None:
        return as_result(part, pick) if pick and (pick.answers or pick.names_its_inputs) else said
    printed = [each for _, each in figures_of(quote.source.document).within(quote.start, quote.end)]
    if pick and pick.inputs and (printed or pick.names_its_inputs):
        # A calculation gives way only to a sentence that states its result.
        asked, stated = key_terms(" ".join(pick.operations)), key_terms(f"{quote.passage_label} {quote.text}")
        is_stated = asked and stated >= asked and not any(each.period for each in printed)
        return said if is_stated else as_result(part, pick)
    is_dated = any(each.period or each.step > 1 for each in printed)
    is_weighed = quote.source.document.subject and may_want_a_figure(part) and (is_dated or said.short.value)
    if is_weighed or _is_another_row(part, quote):
        return better_of(pick, PartResult(part, nearest=said.quotes))
    # A size or a quantity that the row lacks may call for another row, or another of its columns.
    is_off = printed and missing_values(part.text, f"{quote.title_and_heading}\n{quote.text}")
    if not (pick and (is_dated or is_off)) or part.shape != "fact":
        return said
    if pick.best.figure not in printed:
        return said._replace(confidence=min(said.confidence, _LEAST_SHOWN))
    confidence = min(said.confidence, max(_confidence(pick), _LEAST_SHOWN))
    return said._replace(short=of_cell(pick.best.figure), confidence=confidence)


def _confidence(pick: FigurePick) -> float:
    return (
        min(pick.confidence, _OF_A_LOOK_ALIKE) if may_be_another_line(pick.best.features) else pick.confidence
    )


def _is_another_row(part: Question, quote: Quote) -> bool:
    row = figures_of(quote.source.document).row_at(quote.start) if quote.is_row else None
    return row is not None and only_resembles(part.text, row.name)


def _quote(candidate: FigureCandidate) -> Quote:
    return quote_at(candidate.source, candidate.row.start, candidate.row.end, score=0.5)
