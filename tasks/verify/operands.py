"""A formula's inputs, each found again in the claim that is said to state it."""

from decimal import Decimal
from typing import NamedTuple

from citewatch.judge.naming import PAID_OUT
from citewatch.judge.support.signs import names_a_negative
from citewatch.models.answer import Claim, Input
from citewatch.text.facts import read_values
from citewatch.values.arithmetic import FormulaError
from citewatch.values.dates import Date
from citewatch.values.inputs import countable_values, number_of, rounds_to
from citewatch.values.numerals import plain
from citewatch.values.printed import unit_of
from citewatch.values.quantities import Quantity, find_quantities
from citewatch.values.units import UNITS, Unit


class NamedFigure(NamedTuple):
    """An input as the model gave it."""

    name: str
    figure: str
    claim: int


class Operand(NamedTuple):
    given: NamedFigure
    premise: Claim
    value: Quantity | Date
    written: Decimal
    exact: Decimal
    """They differ where it is the rounded result of another claim."""
    may_turn: bool
    """Its claim's words allow the other sign too: a loss of 87 is -87, and a payment of (87) is 87."""

    @property
    def unit(self) -> Unit | None:
        if isinstance(self.value, Date):
            return UNITS["day" if self.value.readings[0].day else "year"]
        return self.value.unit

    def as_input(self, number: Decimal) -> Input:
        if isinstance(self.value, Date):
            unit: str | None = "day" if self.value.readings[0].day else "year"
        else:
            unit = unit_of(self.value)
        return Input(name=self.given.name, number=float(number), unit=unit, claim=self.given.claim)


def operand(given: NamedFigure, premise: Claim) -> Operand:
    """Raises FormulaError unless the premise states it. The input may leave out the currency and the scale."""
    figure = given.figure.strip()
    is_bare = not any(map(str.isalpha, figure))
    stated = [
        (value, number)
        for value in countable_values(premise.text)
        if (number := number_of(value)) is not None
    ]
    wanted = next(map(number_of, countable_values(figure)), None)
    same = [each for each in stated if wanted is not None and abs(each[1]) == abs(wanted)]
    alike = [each for each in stated if is_bare and _digits(each[0].text) == _digits(figure) != ""]
    if not (found := sorted(same, key=lambda each: each[1] != wanted) or alike):
        raise FormulaError(f"The input {given.name[:40]} is {figure[:40]}, which its claim does not state.")
    value, written = found[0]
    result = Decimal(repr(premise.calculation.result)) if premise.calculation else None
    if result is not None and isinstance(value, Quantity):
        # The result may be a fraction of which its claim gives the percentage, or have its sign in words.
        sizes = (abs(result).copy_sign(written) * factor for factor in (1, 100))
        exact = next((size for size in sizes if rounds_to(size, value)), written)
        return Operand(given, premise, value, written, exact, may_turn=result * written < 0)
    is_a_loss = written > 0 and names_a_negative(premise.text)
    is_a_payment = bool(PAID_OUT.search(premise.text))
    if (is_a_loss or is_a_payment) and wanted == -written:
        return Operand(given, premise, value, -written, -written, may_turn=False)
    may_turn = isinstance(value, Quantity) and (is_a_loss or (is_a_payment and written < 0))
    return Operand(given, premise, value, written, written, may_turn)


def figures_in(text: str) -> list[Quantity]:
    """With the bare numbers that look like a version or a year: `ROA 0.96`, `a rise of 1850`."""
    found = [value for value in countable_values(text) if isinstance(value, Quantity) and not value.ordinal]
    years = {(each.start, each.end) for each in read_values(text) if isinstance(each, Date)}
    return found + [each for each in find_quantities(plain(text)) if (each.start, each.end) in years]


def _digits(text: str) -> str:
    return "".join(each for each in plain(text) if each.isdecimal() or each == ".").strip(".")
