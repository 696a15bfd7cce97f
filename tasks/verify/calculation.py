"""A claim whose figure a model worked out. The model names the inputs and the formula; the result is ours."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from citewatch import lang
from citewatch.models.answer import Calculation, Claim, Input
from citewatch.tasks.verify.novelty import Grounds, new_figures
from citewatch.text.concepts import key_terms, of_family
from citewatch.text.facts import Value, read_values
from citewatch.values.arithmetic import Formula, FormulaError
from citewatch.values.cells import unit_of
from citewatch.values.dates import Date
from citewatch.values.periods import period_in
from citewatch.values.quantities import Quantity
from citewatch.values.units import currencies

MOST_INPUTS = 24
# With more, or larger ones, a formula could spell out a fact that no source gives.
_USUAL_NUMBERS = frozenset(map(Decimal, (*range(13), 100, 360, 365, 1000)))
_MOST_NUMBERS = 8
_NUDGE = Decimal("1.37")
_BELOW_ZERO = lang.pattern("(?i)<whole figures.below_zero>")


class NamedFigure(NamedTuple):
    """An input as the model gave it."""

    name: str
    figure: str
    claim: int


class _Operand(NamedTuple):
    given: NamedFigure
    value: Value
    written: Decimal
    exact: Decimal
    """They differ where it is the rounded result of another claim."""


def calculate(
    text: str, formula: str, named: Sequence[NamedFigure], claims: Mapping[int, Claim], grounds: Grounds
) -> Calculation:
    """`claims` has each input's. Raises FormulaError unless the claim's figure is the result."""
    parsed = Formula(formula)
    if len(named) > MOST_INPUTS or len({each.name for each in named}) < len(named):
        raise FormulaError(f"A formula has at most {MOST_INPUTS} inputs, each with a name of its own.")
    operands = [_operand(each, claims[each.claim]) for each in named if each.name in parsed.names]
    exact = {each.given.name: each.exact for each in operands}
    result = parsed.result(exact)
    _check_numbers(parsed, exact, grounds)
    _check_units(operands)
    new = new_figures(text, grounds, {*parsed.numbers, Decimal(len(operands))})
    if parsed.is_comparison:
        if not result:
            raise FormulaError("Its comparison does not hold.")
    else:
        written = {each.given.name: each.written for each in operands}
        figure = _stating(text, result, parsed, operands)
        # A model that goes on from the rounded figure in its own claim has made no mistake.
        if not figure and (figure := _stating(text, parsed.result(written), parsed, operands)):
            exact, result = written, parsed.result(written)
        if not figure:
            raise FormulaError(f"Its formula gives {_shown(result)}, which is not the claim's figure.")
        new = [each for each in new if each != figure and not _is_result(each, result, parsed, operands)]
        _check_direction(text, figure, operands, claims)
    if new:
        raise FormulaError(f"{new[0].text} is neither its result nor in its premises.")
    inputs = [
        Input(name=name, number=float(exact[name]), unit=_unit(value), claim=claim)
        for (name, _, claim), value, *_ in operands
    ]
    return Calculation(formula=formula, inputs=inputs, result=float(result))


def _operand(given: NamedFigure, claim: Claim) -> _Operand:
    """The value of the claim that the input writes, perhaps without its currency or scale."""
    figure, values = given.figure.strip(), read_values(claim.text)
    wanted = next(iter(read_values(figure)), None)
    same = [
        each for each in values if wanted and _number(each) is not None and _number(each) == _number(wanted)
    ]
    is_bare = not any(map(str.isalpha, figure))
    alike = [each for each in values if is_bare and _digits(each.text) == _digits(figure) != ""]
    value = next(iter(same or alike), None)
    if value is None or (written := _number(value)) is None:
        raise FormulaError(f"The input {given.name[:40]} is {figure[:40]}, which its claim does not state.")
    result = Decimal(repr(claim.calculation.result)) if claim.calculation else None
    is_rounded = result is not None and isinstance(value, Quantity) and _rounds_to(result, value)
    return _Operand(given, value, written, result if result is not None and is_rounded else written)


def _number(value: Value) -> Decimal | None:
    """A day counts in days, and a year alone as its number, so that two can be subtracted."""
    if isinstance(value, Quantity):
        return Decimal(f"{value.readings[0].value:.15g}")
    if not isinstance(value, Date):
        return Decimal(value.text) if value.text.replace(".", "", 1).isdecimal() else None
    year, month, day = value.readings[0]
    try:
        return Decimal(date(year, month, day).toordinal() if month and day else year) if year else None
    except ValueError:
        return None


def _unit(value: Value) -> str | None:
    if isinstance(value, Date):
        return "day" if value.readings[0].day else "year"
    return unit_of(value) if isinstance(value, Quantity) else None


def _check_numbers(formula: Formula, inputs: Mapping[str, Decimal], grounds: Grounds) -> None:
    asked = {number for value in grounds.question.given if (number := _number(value)) is not None}
    asked |= {
        number / 100 for number in asked if any(each.kind == "percent" for each in grounds.question.given)
    }
    for number in formula.numbers:
        if number not in _USUAL_NUMBERS and number not in asked:
            raise FormulaError(
                f"{_shown(number)} may not stand bare in a formula: make it an input, which counts at full size."
            )
    result = formula.result(inputs)
    moves = [
        _changes(formula, {**inputs, name: number * _NUDGE + 1}, result) for name, number in inputs.items()
    ]
    is_made_up = formula.builds_a_number or len(formula.numbers) > _MOST_NUMBERS
    if not inputs or is_made_up or not (any(moves) or formula.chooses):
        raise FormulaError("Its result comes from bare numbers, and not from its inputs.")


def _changes(formula: Formula, inputs: Mapping[str, Decimal], result: Decimal) -> bool:
    try:
        return abs(formula.result(inputs) - result) > abs(result) * Decimal("1e-20")
    except FormulaError:
        return True


def _check_units(operands: Sequence[_Operand]) -> None:
    units = {each.value.unit for each in operands if isinstance(each.value, Quantity) and each.value.unit}
    if len({unit.dimension for unit in units}) < len(units):
        raise FormulaError("Its inputs give one measure in two units. State them in the same one.")
    days = {bool(each.value.readings[0].day) for each in operands if isinstance(each.value, Date)}
    if len(days) > 1:
        raise FormulaError("Its inputs mix days and years. Give each date as a day, or each as a year.")


def _stating(text: str, result: Decimal, formula: Formula, operands: Sequence[_Operand]) -> Quantity | None:
    """The claim's figure that is the result. Words such as `fell by` may carry its sign."""
    figures = [value for value in read_values(text) if isinstance(value, Quantity)]
    results = [result]
    if result < 0 and ("#fall" in key_terms(text) or _BELOW_ZERO.search(text)):
        results.append(-result)
    return next(
        (each for own in results for each in figures if _is_result(each, own, formula, operands)), None
    )


def _is_result(figure: Quantity, result: Decimal, formula: Formula, operands: Sequence[_Operand]) -> bool:
    units = {each.value.unit for each in operands if isinstance(each.value, Quantity) and each.value.unit}
    if figure.kind == "percent" and not any(unit.dimension == "percent" for unit in units):
        # Without its `* 100`, the formula gives a fraction.
        is_in_hundredths = 100 in formula.numbers or any(each.value.kind == "count" for each in operands)
        return _rounds_to(result * 100, figure) if not is_in_hundredths else _rounds_to(result, figure)
    if figure.unit and figure.unit not in units:
        # Another currency or unit than its inputs' is another amount.
        is_money = figure.kind in currencies() and any(unit.dimension in currencies() for unit in units)
        if is_money or any(unit.dimension == figure.kind for unit in units if not formula.numbers):
            return False
    return _rounds_to(result, figure)


def _rounds_to(result: Decimal, figure: Quantity) -> bool:
    value, step = (Decimal(f"{each:.15g}") for each in figure.readings[0])
    return abs(result - value) <= step / 2


def _check_direction(
    text: str, figure: Quantity, operands: Sequence[_Operand], claims: Mapping[int, Claim]
) -> None:
    """A change between two years is a rise or a fall, whichever way round the formula has them."""
    trends = of_family(key_terms(text), "trend")
    periods = [period_in(claims[each.given.claim].text) for each in operands]
    years = [max(period.years) for period in periods if period and len(period.years) == 1]
    if len(trends) != 1 or len(operands) != 2 or len(set(years)) != 2 or figure.readings[0].value < 0:
        return
    before, after = (
        each.exact for _, each in sorted(zip(years, operands, strict=True), key=lambda it: it[0])
    )
    if min(before, after) >= 0 and before != after and (after > before) != ("#rise" in trends):
        raise FormulaError(
            f"Its inputs show a {'rise' if after > before else 'fall'}, and it says the opposite."
        )


def _digits(text: str) -> str:
    return "".join(each for each in text if each.isdecimal() or each == ".").strip(".")


def _shown(number: Decimal) -> str:
    return f"{number:,.6f}".rstrip("0").rstrip(".")
