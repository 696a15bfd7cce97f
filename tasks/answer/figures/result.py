"""A picked figure as the answer to a part of a question, and when it goes before the best sentence."""

from citewatch.judge.naming import only_resembles
from citewatch.tasks.answer.assemble import PartResult
from citewatch.tasks.answer.figures.pick import FigurePick
from citewatch.tasks.answer.figures.tables import FigureCandidate
from citewatch.tasks.answer.figures.value import of_cell
from citewatch.tasks.answer.quotes import Quote, quote_at
from citewatch.text.concepts import key_terms
from citewatch.text.facts import missing_values
from citewatch.text.questions import Question
from citewatch.values.cells import figures_of

_LEAST_SHOWN = 0.25
_MOST_INPUTS = 20
_SPEAKS_OF_IT = 0.45


def as_result(part: Question, pick: FigurePick) -> PartResult:
    if pick.inputs:
        return PartResult(part, nearest=list(map(_quote, pick.inputs[:_MOST_INPUTS])), needs_calculation=True)
    return PartResult(
        part,
        [_quote(pick.best)],
        short=of_cell(pick.best.figure),
        confidence=pick.confidence,
        agreeing=list(map(_quote, pick.agreeing)),
        rivals=[(_quote(each), each.figure.text) for each in pick.rivals],
        has_every_word=True,
    )


def better_of(pick: FigurePick | None, said: PartResult) -> PartResult:
    """`said` is what the picker of sentences gives."""
    if said.quotes and _is_another_row(said.part, said.quotes[0]):
        said = PartResult(said.part, nearest=said.quotes)
    if pick is None:
        return said
    if not said.quotes:
        return as_result(said.part, pick) if pick.answers or pick.names_its_inputs else said
    quote = said.quotes[0]
    printed = [each for _, each in figures_of(quote.source.document).within(quote.start, quote.end)]
    if pick.inputs and (printed or pick.names_its_inputs):
        # A calculation gives way only to a sentence that states its result.
        asked, stated = key_terms(" ".join(pick.operations)), key_terms(f"{quote.passage_label} {quote.text}")
        is_stated = asked and stated >= asked and not any(each.period for each in printed)
        return said if is_stated else as_result(said.part, pick)
    # A size or a quantity that the row lacks may call for another row, or another of its columns.
    is_off = printed and missing_values(said.part.text, f"{quote.title_and_heading}\n{quote.text}")
    # A report's prose gives changes, forecasts and parts of what its tables have.
    is_beside_a_row = (
        bool(quote.source.document.subject and said.short.value)
        and pick.best.features["recall"] >= _SPEAKS_OF_IT
    )
    if (
        not (is_off or is_beside_a_row or any(each.period or each.step > 1 for each in printed))
        or said.part.shape != "fact"
    ):
        return said
    # A statement's rows are much alike, and the score of sentences is sure of them too easily.
    if pick.best.figure not in printed:
        return said._replace(confidence=min(said.confidence, _LEAST_SHOWN))
    confidence = min(said.confidence, max(pick.confidence, _LEAST_SHOWN))
    return said._replace(short=of_cell(pick.best.figure), confidence=confidence)


def _is_another_row(part: Question, quote: Quote) -> bool:
    row = figures_of(quote.source.document).row_at(quote.start) if quote.is_row else None
    return row is not None and only_resembles(part.text, row.name)


def _quote(candidate: FigureCandidate) -> Quote:
    return quote_at(candidate.source, candidate.row.start, candidate.row.end, score=0.5)
