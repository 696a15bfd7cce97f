"""Whether a claim's figure is a formula's result: in its unit, with its sign, and going the right way."""

import math
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal

from citewatch import lang
from citewatch.tasks.verify.operands import Operand
from citewatch.text.concepts import key_terms, of_family
from citewatch.values.arithmetic import Formula, FormulaError
from citewatch.values.dates import Date
from citewatch.values.inputs import rounds_to
from citewatch.values.periods import period_in
from citewatch.values.quantities import Quantity
from citewatch.values.units import Unit, currencies

_HUNDREDTHS = ("percent", "percentage points")
_BELOW_ZERO = lang.pattern("<whole figures.below_zero>", re.IGNORECASE)
_CHANGE = lang.pattern("<whole working.change>", re.IGNORECASE)
_THAN = lang.pattern("<whole working.than>", re.IGNORECASE)
# 365 and 360 both turn days into years.
_SAME_FACTOR = 0.02


class Result:
    """Of a formula, for one reading of its inputs."""

    def __init__(self, formula: Formula, operands: Sequence[Operand], inputs: Mapping[str, Decimal]) -> None:
        self.formula, self.operands, self.inputs = formula, operands, inputs
        self.number = formula.result(inputs)
        self._units = {each.unit for each in operands if each.unit}

    def is_given_by(self, figure: Quantity, text: str) -> bool:
        """`figure` is one of `text`, whose words may carry its sign: `fell by`, `a loss of`."""
        if (factor := self._factor_for(figure)) is None:
            return False
        # In `the change in the net loss`, the loss is what changed.
        is_below_zero = _BELOW_ZERO.search(text) and not _CHANGE.search(text)
        has_sign_in_words = self.number < 0 and (_trend_at(text, figure) == "#fall" or bool(is_below_zero))
        return rounds_to(self.number * factor, figure) or (
            has_sign_in_words and rounds_to(-self.number * factor, figure)
        )

    def check_direction(self, text: str, figure: Quantity | None) -> None:
        """A change between two periods is a rise or a fall, whichever way round the formula has them."""
        times = [_time_of(each) for each in self.operands]
        if len(times) != 2 or not all(times) or times[0] == times[1]:
            return
        names = [name for _, name in sorted(zip(times, self.inputs, strict=True))]
        before, after = (self.inputs[name] for name in names)
        if min(before, after) < 0 or before == after or not self.is_a_difference:
            return
        trend, said = _trend_at(text, figure), period_in(text)
        if trend and _THAN.search(text) and said and len(said.years) > 1:
            return
        if figure and figure.readings[0].value < 0 and trend == "#fall":
            return
        if figure and figure.readings[0].value < 0:
            trend = "#fall"
        elif figure and figure.readings[0].value and not trend and _CHANGE.search(text):
            trend = "#rise"
        if trend and (after > before) != (trend == "#rise"):
            way = "rise" if after > before else "fall"
            raise FormulaError(f"Its inputs show a {way}, and its words or its sign say the opposite.")

    @property
    def is_a_difference(self) -> bool:
        """Or a comparison: it says how far apart its inputs are."""
        level = dict.fromkeys(self.inputs, Decimal(1))
        try:
            return self.formula.is_comparison or self.formula.result(level) == 0
        except FormulaError:
            return False

    def _factor_for(self, figure: Quantity) -> Decimal | None:
        """What turns the result into the figure's unit. None if it cannot have that unit."""
        powers = {unit: self._power_of(unit) for unit in self._units}
        left = {unit for unit, power in powers.items() if power != 0 and unit.dimension not in _HUNDREDTHS}
        numbers = self.formula.numbers
        if figure.kind in _HUNDREDTHS:
            if any(powers[unit] for unit in left):
                return None
            if 100 in numbers or any(powers[unit] != 0 for unit in self._units - left if _is_percent(unit)):
                return Decimal(1)
            # Without its `* 100`, a ratio is a fraction. A sum of plain numbers is no percentage.
            return Decimal(100) if self._units or self._power_of(None) == 0 else None
        money = [unit for unit in left if unit.dimension in currencies() and powers[unit] == 1]
        if money and self._rescales():
            return None
        if figure.unit is None:
            return Decimal(1)
        own = next((unit for unit in left if unit.dimension == figure.kind), None)
        if own:
            return self._conversion(own, figure.unit)
        # Days may come of a ratio, and a speed of other measures. Money comes only of the same money.
        is_derived = figure.kind == "duration" or (left and figure.kind not in currencies())
        return Decimal(1) if is_derived and not money else None

    def _rescales(self) -> bool:
        """Inputs count at full size, so a sum of money that is multiplied by 1,000 has the wrong scale."""
        has_rate = any(each.unit is None or each.unit.dimension not in currencies() for each in self.operands)
        return not has_rate and 1000 in self.formula.numbers

    def _conversion(self, own: Unit, wanted: Unit) -> Decimal | None:
        if own == wanted:
            return Decimal(1)
        has_years = any(
            isinstance(each.value, Date) and not each.value.readings[0].day for each in self.operands
        )
        if own.zero or wanted.zero or has_years:
            return None
        ratio = own.size / wanted.size
        factor = max(ratio, 1 / ratio)
        is_done = any(math.isclose(each, factor, rel_tol=_SAME_FACTOR) for each in self.formula.numbers)
        return Decimal(1) if is_done else Decimal(f"{ratio:.15g}")

    def _power_of(self, unit: Unit | None) -> int | None:
        """1 if the result doubles with the inputs in this unit, as a sum does, and 0 for a ratio. None if neither."""
        names = [each.given.name for each in self.operands if each.unit == unit]
        # Equal inputs may give 0, which shows nothing.
        inputs = {name: number + place for place, (name, number) in enumerate(self.inputs.items(), 1)}
        try:
            once = self.formula.result(inputs)
            twice = self.formula.result(inputs | {name: 2 * inputs[name] for name in names})
        except FormulaError:
            return None
        powers = (each for each in range(-3, 4) if math.isclose(twice, float(once) * 2**each, rel_tol=1e-9))
        return next(powers, None) if once else None

    def check_units(self) -> None:
        dimensions = {unit.dimension for unit in self._units}
        if len(dimensions) < len(self._units):
            raise FormulaError("Its inputs give one measure in two units. State them in the same one.")
        measures = [unit for unit in self._units if not _is_percent(unit)]
        is_mixed = len(dimensions & currencies()) > 1 if self.formula.is_comparison else len(measures) > 1
        if is_mixed and (
            self.formula.is_comparison or sum(self._power_of(unit) is None for unit in measures) > 1
        ):
            raise FormulaError("It adds or compares inputs in different units.")


def _is_percent(unit: Unit) -> bool:
    return unit.dimension in _HUNDREDTHS


def _time_of(operand: Operand) -> tuple[int | str, ...]:
    """For putting two periods in order. Empty unless its claim has just one."""
    period = period_in(f"{operand.premise.text} {operand.premise.scope or ''}")
    if isinstance(operand.value, Date) or not period or len(period.years) != 1 or len(period.days) > 1:
        return ()
    return max(period.years), (period.days[0].month or 0) if period.days else 0, period.part


def _trend_at(text: str, figure: Quantity | None) -> str | None:
    """`#rise` or `#fall`, by the words that are nearest to the figure."""
    before, after = (text[: figure.start].split(), text[figure.end :].split()) if figure else ([text], [])
    for width in (1, 3, 6, len(text)):
        if trends := of_family(key_terms(" ".join([*before[-width:], *after[:width]])), "trend"):
            return min(trends) if len(trends) == 1 else None
    return None
