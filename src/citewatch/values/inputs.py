"""The figures and dates of a claim as a formula counts them."""

import math
from datetime import date
from decimal import Decimal

from citewatch.models.answer import Claim, Input
from citewatch.text.facts import Value, read_values
from citewatch.values.dates import Date
from citewatch.values.numerals import plain
from citewatch.values.quantities import Quantity, find_quantities


def number_of(value: Value) -> Decimal | None:
    """Full size. A day counts in days, and a year alone as its number, so that two can be subtracted."""
    if isinstance(value, Quantity):
        return Decimal(f"{value.readings[0].value:.15g}")
    if not isinstance(value, Date):
        return None
    year, month, day = value.readings[0]
    try:
        return Decimal(date(year, month, day).toordinal() if month and day else year) if year else None
    except ValueError:
        return None


def rounds_to(result: Decimal, figure: Quantity) -> bool:
    value, step = (Decimal(f"{each:.15g}") for each in figure.readings[0])
    return abs(result - value) <= step / 2


def countable_values(text: str) -> list[Quantity | Date]:
    versions = {(each.start, each.end) for each in read_values(text) if each.kind == "version"}
    numbers = [each for each in find_quantities(plain(text)) if (each.start, each.end) in versions]
    return [*(each for each in read_values(text) if isinstance(each, Quantity | Date)), *numbers]


def as_written(given: Input, premise: Claim) -> str | None:
    """The words of its claim that give the input, whose sign may be in other words. None if it has none."""
    values = [(value, number_of(value)) for value in countable_values(premise.text)]
    for wanted in (given.number, -given.number):
        for value, number in values:
            if number is not None and math.isclose(number, wanted, rel_tol=1e-12):
                return premise.text[value.start : value.end]
    # Another claim's result counts unrounded.
    for value, _ in values if premise.calculation and math.isfinite(given.number) else ():
        if isinstance(value, Quantity) and any(
            rounds_to(sign * Decimal(repr(given.number)), value) for sign in (1, -1)
        ):
            return premise.text[value.start : value.end]
    return None
