"""A claim whose figure a model worked out. The model names the inputs and the formula; the result is ours."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from citewatch.models.answer import Calculation, Claim
from citewatch.tasks.verify.novelty import Grounds, new_figures, why_new, why_other_inputs
from citewatch.tasks.verify.operands import NamedFigure, figures_in, operand
from citewatch.tasks.verify.result import Result
from citewatch.values.arithmetic import Formula, FormulaError
from citewatch.values.cells import figures_of
from citewatch.values.inputs import number_of
from citewatch.values.quantities import Quantity

MOST_INPUTS = 24
# With more, or larger ones, a formula could spell out a fact that no source gives.
_FACTORS = frozenset(map(Decimal, (0, 1, 2, 24, 60, 100, 360, 365, 1000, 3600)))
_SMALL = frozenset(map(Decimal, range(3, 13)))
_ADDED = frozenset(map(Decimal, (0, 1, 100)))
_MOST_NUMBERS = 8
_NUDGES = (Decimal("1.37"), Decimal("0.61"))
_NOTICEABLE = Decimal("1e-3")


def calculate(
    text: str, formula: str, named: Sequence[NamedFigure], claims: Mapping[int, Claim], grounds: Grounds
) -> Calculation:
    """`claims` has each input's. Raises FormulaError unless the claim's figure is the result."""
    parsed = Formula(formula)
    if len(named) > MOST_INPUTS or len({each.name for each in named}) < len(named):
        raise FormulaError(f"A formula has at most {MOST_INPUTS} inputs, each with a name of its own.")
    operands = [operand(each, claims[each.claim]) for each in named if each.name in parsed.names]
    result = Result(parsed, operands, {each.given.name: each.exact for each in operands})
    _check_numbers(result, grounds)
    result.check_units()
    figures: list[Quantity] = []
    if not parsed.is_comparison:
        result, figures = _stating(text, result)
    elif not result.number:
        raise FormulaError("Its comparison does not hold. Write one that does, and say that.")
    _check_signs(result, grounds)
    result.check_direction(text, figures[0] if figures else None)
    rest = text
    for figure in figures:
        rest = rest[: figure.start] + " " * len(figure.text) + rest[figure.end :]
    if new := new_figures(rest, grounds, parsed.numbers):
        raise FormulaError(f"{new[0].text} is neither its result nor in its premises.")
    if reason := why_new(rest, grounds) or (not parsed.chooses and why_other_inputs(rest, operands, grounds)):
        raise FormulaError(reason)
    inputs = [each.as_input(result.inputs[each.given.name]) for each in operands]
    return Calculation(formula=formula, inputs=inputs, result=float(result.number))


def _stating(text: str, first: Result) -> tuple[Result, list[Quantity]]:
    """The reading of the inputs whose result the claim gives, and the figures that give it."""
    for inputs in _readings(first):
        result = Result(first.formula, first.operands, inputs)
        if figures := [each for each in figures_in(text) if result.is_given_by(each, text)]:
            return result, figures
    hint = " Inputs count at full size." if 1000 in first.formula.numbers else ""
    raise FormulaError(
        f"Its formula gives {_shown(first.number)}, which is not the claim's figure in size, sign or unit.{hint}"
    )


def _readings(first: Result) -> Iterator[dict[str, Decimal]]:
    """A model may go on from the rounded figure of its own claim, sign a loss, or take a payment's size."""
    operands = first.operands
    turning = [each for each in operands if each.may_turn]
    # To turn them all could only give the result the other sign, which a sum of payments alone may have.
    if len(turning) == len(operands) and (first.is_a_difference or any(each.exact > 0 for each in turning)):
        turning = []
    for rounded in (False, True):
        own = {each.given.name: each.written if rounded else each.exact for each in operands}
        yield own
        yield own | {each.given.name: -own[each.given.name] for each in turning}


def _check_signs(result: Result, grounds: Grounds) -> None:
    """A payment may be stated with its brackets or without, but not both ways in one row."""
    printed: dict[tuple[str, int, bool], set[bool]] = {}
    for each in result.operands:
        number = result.inputs[each.given.name]
        for citation in each.premise.citations if each.premise.kind == "stated" else ():
            source = next(it for it in grounds.sources if it.retrieval.retrieval_id == citation.retrieval_id)
            cells = figures_of(source.document).within(citation.start, citation.end)
            own = {
                (row.start, cell.number < 0) for row, cell in cells if abs(cell.number) == abs(number) != 0
            }
            if len(own) == 1:
                printed.setdefault((citation.retrieval_id, *own.pop()), set()).add(number < 0)
    if any(len(signs) > 1 for signs in printed.values()):
        raise FormulaError("Two of its inputs have one sign in their row, and two here. State them alike.")


def _check_numbers(result: Result, grounds: Grounds) -> None:
    formula, given = result.formula, grounds.question.given
    asked = {number for value in given if (number := number_of(value)) is not None}
    shares = {
        number / 100
        for value in given
        if value.kind == "percent" and (number := number_of(value)) is not None
    }
    asked |= shares | {1 + share for share in shares} | {1 - share for share in shares}
    for number in formula.numbers:
        if number not in _FACTORS | _SMALL | asked:
            raise FormulaError(
                f"{_shown(number)} may not stand bare in a formula: make it an input, which counts at full size."
            )
    counts = {Decimal(count) for count in formula.averaged}
    is_made_up = (
        not {*formula.combined, *formula.added} <= _ADDED | asked
        or len(formula.numbers) > _MOST_NUMBERS
        or len(set(formula.numbers) - _FACTORS - asked - counts) > 1
        or sum(number not in _FACTORS | asked | counts for number in formula.numbers) > 2
    )
    if not result.inputs or is_made_up or not (formula.is_comparison or _follows_its_inputs(result)):
        raise FormulaError("Its result comes from bare numbers, and not from its inputs.")


def _follows_its_inputs(result: Result) -> bool:
    for name, number in result.inputs.items():
        for nudge in _NUDGES:
            try:
                moved = result.formula.result({**result.inputs, name: number * nudge + 1})
            except FormulaError:
                continue
            if abs(moved - result.number) > abs(result.number) * _NOTICEABLE:
                return True
    return False


def _shown(number: Decimal) -> str:
    return f"{number:,.6f}".rstrip("0").rstrip(".")
