"""From a claim that rests on other claims to one with their receipts, or to the reason why it has none."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from citewatch.models.answer import Claim, Rejected, with_premises
from citewatch.models.document import Source
from citewatch.tasks.verify.calculation import calculate
from citewatch.tasks.verify.novelty import Grounds, new_figures, why_new
from citewatch.tasks.verify.operands import NamedFigure
from citewatch.text.questions import Question
from citewatch.values.arithmetic import FormulaError

# A judgement may hold a ratio against these: `below 1`.
_YARDSTICKS = (Decimal(0), Decimal(1))


def verify_worked(
    text: str,
    premises: Sequence[int],
    working: tuple[str, Sequence[NamedFigure]] | None,
    standing: Mapping[int, Claim],
    question: Question,
    sources: Sequence[Source],
) -> Claim | Rejected:
    """`working` is a formula and its inputs; without one, the claim is a conclusion.

    `standing` has the claims that passed, by the numbers that `premises`, the inputs and the result use.
    """
    inputs = working[1] if working else ()
    numbers = list(dict.fromkeys([*(each.claim for each in inputs), *premises]))
    if not standing.keys() >= set(numbers):
        return Rejected(text=text, reason="It rests on a claim that is missing or did not pass.")
    grounds = Grounds(question, [standing[number] for number in with_premises(numbers, standing)], sources)
    calculation = None
    if working:
        try:
            calculation = calculate(text, *working, standing, grounds)
        except FormulaError as error:
            return Rejected(text=text, reason=str(error))
    elif new := new_figures(text, grounds, _YARDSTICKS):
        return Rejected(
            text=text, reason=f"None of its premises gives {new[0].text}. A new figure needs a calculation."
        )
    elif reason := why_new(text, grounds):
        return Rejected(text=text, reason=reason)
    citations = {
        (each.retrieval_id, each.start, each.end): each for n in numbers for each in standing[n].citations
    }
    return Claim(
        text=text,
        kind="calculated" if calculation else "concluded",
        premises=numbers,
        calculation=calculation,
        citations=list(citations.values()),
    )
