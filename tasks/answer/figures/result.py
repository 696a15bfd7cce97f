"""A picked figure as the answer to a part of a question, and when it goes before the best sentence."""

from citewatch.tasks.answer.assemble import PartResult
from citewatch.tasks.answer.figures.candidates import FigureCandidate
from citewatch.tasks.answer.figures.pick import FigurePick
from citewatch.tasks.answer.figures.value import of_cell
from citewatch.tasks.answer.quotes import Quote, quote_at
from citewatch.text.questions import Question
from citewatch.text.terms import content_terms


def as_result(part: Question, pick: FigurePick) -> PartResult:
    if pick.inputs:
        return PartResult(part, nearest=list(map(_quote, pick.inputs)), needs_calculation=True)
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
    """`said` is what the sentences give. A calculation gives way only to a sentence that states its result."""
    if pick is None:
        return said
    if pick.inputs:
        stated = (
            set(content_terms(said.quotes[0].text)) if said.quotes and not said.quotes[0].is_row else set()
        )
        return said if pick.operations and stated >= pick.operations else as_result(said.part, pick)
    return as_result(said.part, pick) if pick.answers and not said.quotes else said


def _quote(candidate: FigureCandidate) -> Quote:
    return quote_at(candidate.source, candidate.row.start, candidate.row.end, score=0.5)
