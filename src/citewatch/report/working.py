"""What is said of a claim that is calculated or concluded."""

import re
from collections.abc import Iterable, Sequence

from citewatch.models.answer import Claim, Input, Step, with_premises
from citewatch.report.escape import clip
from citewatch.report.figures import MINUS

KINDS = {"stated": "stated", "calculated": "calculated", "concluded": "concluded by the model"}
WORKING_HEADERS = ("kind", "premises", "formula", "inputs", "result")
_NAME = re.compile(r"(?<![\w.])[^\W\d]\w*")
_LOOKS = {"find": "Looked for", "outline": "Opened the outline", "read": "Read", "search": "Searched for"}


def results_among(indexes: Iterable[int], claims: Sequence[Claim]) -> list[int]:
    """Without those that the others rest on, which are shown beneath them."""
    indexes = list(indexes)
    beneath = set(with_premises((number for index in indexes for number in claims[index].premises), claims))
    return [index for index in indexes if index not in beneath]


def figure_of(given: Input, claims: Sequence[Claim]) -> str:
    """As its claim writes it, with the sign that it counts with."""
    from citewatch.values.inputs import as_written, countable_values, number_of

    written = as_written(given, claims[given.claim])
    own = next(map(number_of, countable_values(written or "")), None)
    if not written:
        return _number(given.number)
    if own and own < 0 < given.number:
        return MINUS.sub("", written)
    return f"-{written}" if own and given.number < 0 < own else written


def worked_out(claim: Claim, claims: Sequence[Claim], holds: str = ", which holds") -> str:
    """`$180 million / $1,200 million * 100 = 15`, for a calculated claim."""
    from citewatch.values.arithmetic import Formula

    calculation = claim.calculation
    assert calculation
    figures = {given.name: figure_of(given, claims) for given in calculation.inputs}
    figures |= {name: f"({figure})" for name, figure in figures.items() if figure.startswith(("-", "−"))}
    filled = _NAME.sub(lambda name: figures.get(name[0], name[0]), calculation.formula)
    try:
        is_comparison = Formula(calculation.formula).is_comparison
    except ValueError:
        is_comparison = False
    return filled + holds if is_comparison else f"{filled} = {_number(calculation.result)}"


def working_cells(claim: Claim, claims: Sequence[Claim]) -> list[str | float | None]:
    """Under `WORKING_HEADERS`."""
    told: list[str | float | None] = [claim.kind, "; ".join(map(str, claim.premises))]
    if not (calculation := claim.calculation):
        return [*told, None, None, None]
    inputs = (f"{each.name} = {figure_of(each, claims)} (claim {each.claim})" for each in calculation.inputs)
    return [*told, calculation.formula, "; ".join(inputs), calculation.result]


def look(step: Step, source: str | None) -> str:
    """`Read “income statement” in aster.html`"""
    text = f"“{clip(step.text, 200)}”" if step.text else ""
    about = "for" if text and step.tool == "outline" else ""
    return " ".join(filter(None, [_LOOKS[step.tool], about, text, source and f"in {source}"]))


def _number(number: float) -> str:
    return f"{number:,.4f}".rstrip("0").rstrip(".") if abs(number) >= 1 else f"{number:.4g}"
