"""What a report's own sentences call its figures. They use everyday words where its tables use formal ones."""

import re
from collections.abc import Sequence
from decimal import Decimal

from citewatch.judge.naming import Word
from citewatch.models.document import Document
from citewatch.text.facts import read_values
from citewatch.values.cells import CellFigure
from citewatch.values.quantities import Quantity

_MOST_PLACES = 60
_REACH = 160
_SENTENCE_END = re.compile(r"[.;] |。|\n")
# With fewer digits, a sentence's figure matches some cell by chance.
_LEAST_STEPS = 100


def figures_called(words: Sequence[Word], document: Document) -> list[Quantity]:
    """The figures that follow these words, side by side and in this order, within a sentence."""
    if len(words) < 2:
        return []
    phrase = r"\w* (?:\w{1,4} )?".join(re.escape(word.stem) for word in words)
    found: list[Quantity] = []
    for _, match in zip(range(_MOST_PLACES), re.finditer(phrase, document.text, re.IGNORECASE), strict=False):
        if not document.row_at(match.start()):
            rest = _SENTENCE_END.split(document.text[match.end() : match.end() + _REACH], maxsplit=1)[0]
            sums = [each for each in read_values(rest) if isinstance(each, Quantity) and each.unit]
            found += [
                each for each in sums[:2] if each.readings[0].value >= _LEAST_STEPS * each.readings[0].step
            ]
    return found


def is_among(figure: CellFigure, called: Sequence[Quantity]) -> bool:
    """At the sentence's rounding, whatever the sign."""
    sizes = (each.readings[0] for each in called if (each.kind == "percent") == (figure.unit == "%"))
    return any(abs(abs(figure.number) - Decimal(size)) <= Decimal(step) / 2 for size, step in sizes)
