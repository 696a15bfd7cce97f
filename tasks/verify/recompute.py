"""A stored answer's working, gone through again for `verify`."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from graphlib import CycleError, TopologicalSorter

from citewatch.judge.naming import PAID_OUT
from citewatch.judge.support.signs import names_a_negative
from citewatch.models.answer import Calculation, Claim, Input
from citewatch.tasks.verify.operands import NamedFigure, Operand, figures_in, operand
from citewatch.tasks.verify.result import Result
from citewatch.values.arithmetic import Formula, FormulaError
from citewatch.values.inputs import as_written

# The store has floats, where the first computation had decimals.
_TOLERANCE = 1e-9


def working_faults(claims: Sequence[Claim]) -> Iterator[tuple[int, str]]:
    """The index of each claim whose premises or arithmetic do not hold, and why."""
    for index, claim in enumerate(claims):
        if fault := _premise_fault(claim, claims):
            yield index, fault
        elif claim.calculation:
            try:
                _recompute(claim, claim.calculation, claims)
            except FormulaError as error:
                yield index, str(error)
    try:
        TopologicalSorter({index: claim.premises for index, claim in enumerate(claims)}).prepare()
    except CycleError as error:
        yield error.args[1][0], "It rests on itself."


def _premise_fault(claim: Claim, claims: Sequence[Claim]) -> str | None:
    if (claim.kind == "calculated") != bool(claim.calculation) or (claim.kind == "stated") == bool(
        claim.premises
    ):
        return f"It is marked as {claim.kind}, which its premises or its calculation are not those of."
    inputs = claim.calculation.inputs if claim.calculation else []
    if not all(0 <= index < len(claims) for index in claim.premises) or any(
        given.claim not in claim.premises for given in inputs
    ):
        return "It rests on a claim that is missing."
    theirs = [citation for index in claim.premises for citation in claims[index].citations]
    if claim.premises and not (claim.citations and all(citation in theirs for citation in claim.citations)):
        return "Its citations are not those of its premises."
    return None


def _recompute(claim: Claim, stored: Calculation, claims: Sequence[Claim]) -> None:
    formula = Formula(stored.formula)
    operands = [_operand(given, claims[given.claim]) for given in stored.inputs]
    result = Result(formula, operands, {given.name: Decimal(repr(given.number)) for given in stored.inputs})
    if not math.isclose(result.number, stored.result, rel_tol=_TOLERANCE):
        raise FormulaError(f"Its formula gives {float(result.number):,.12g}, and not {stored.result:,.12g}.")
    if formula.is_comparison:
        if not result.number:
            raise FormulaError("Its comparison does not hold.")
    elif not any(result.is_given_by(figure, claim.text) for figure in figures_in(claim.text)):
        raise FormulaError(
            f"Its formula gives {float(result.number):,.12g}, which is not the claim's figure."
        )


def _operand(given: Input, premise: Claim) -> Operand:
    if figure := as_written(given, premise):
        found = operand(NamedFigure(given.name, figure, given.claim), premise)
        may_turn = found.may_turn or names_a_negative(premise.text) or PAID_OUT.search(premise.text)
        if any(
            math.isclose(sign * number, given.number, rel_tol=_TOLERANCE)
            for number in (found.written, found.exact)
            for sign in ((1, -1) if may_turn else (1,))
        ):
            return found
    raise FormulaError(
        f"The input {given.name[:40]} is {given.number:,.15g}, which claim {given.claim + 1} does not state."
    )
