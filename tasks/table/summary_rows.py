"""The rows of a rows file that are no subjects: the units under its header, and its totals."""

import re
from collections import defaultdict
from collections.abc import Sequence

from citewatch import lang
from citewatch.tasks.convert.formats.csv import Line
from citewatch.tasks.convert.grid.cells import is_amount, is_nil, is_year

_NAMES_A_TOTAL = lang.pattern("<tables.total>", re.IGNORECASE)
_ONLY_A_TOTAL = lang.pattern("<tables.only_total>", re.IGNORECASE)
_NO_NAME = lang.pattern(r"[-–—]?|<tables.unit>|\(\D.*\)|\[.+\]|（.+）", re.IGNORECASE)
_LONGEST_UNIT = 25
_DECIMALS = re.compile(r"[.,](\d\d?)\D*$")


def summary_rows(body: Sequence[Line]) -> dict[int, str]:
    """By line number, what each is. Some row is always left."""
    found = {body[0].number: "units"} if len(body) > 1 and _gives_units(body[0].cells, body[1:]) else {}
    section, whole = defaultdict[int, float](float), defaultdict[int, float](float)
    subjects = 0
    for line in body[len(found) :]:
        figures = {place: _number(cell) for place, cell in enumerate(line.cells) if _is_figure(cell)}
        words = [
            cell.rstrip(":： ") for cell in line.cells if cell and not (_is_figure(cell) or is_nil(cell))
        ]
        # A company may be called Total too. Its row has other words, or figures that are not the sums.
        adds_up = any(
            value and abs(value - sums[place]) <= 0.001 * abs(value)
            for sums in (section, whole)
            for place, value in figures.items()
        )
        is_bare = len(words) == 1 and _ONLY_A_TOTAL.fullmatch(words[0])
        is_sum = adds_up and any(map(_NAMES_A_TOTAL.search, words)) and (len(words) == 1 or subjects > 1)
        if subjects and (is_sum or (is_bare and (adds_up or line is body[-1]))):
            found[line.number] = "a total"
            section.clear()
            continue
        subjects += 1
        for place, value in figures.items():
            section[place] += value
            whole[place] += value
    return found


def _gives_units(cells: list[str], below: Sequence[Line]) -> bool:
    """It names nothing, and has short words only above figures."""
    above_figures = {
        place
        for place, cell in enumerate(cells)
        if cell
        and (own := [value for line in below[:20] for value in line.cells[place : place + 1] if value])
        if 2 * sum(map(_is_figure, own)) > len(own)
    }
    if not (above_figures and _NO_NAME.fullmatch(cells[0])):
        return False
    return all(
        _NO_NAME.fullmatch(cell)
        or (place in above_figures and len(cell) <= _LONGEST_UNIT and not _is_figure(cell))
        for place, cell in enumerate(cells)
    )


def _is_figure(cell: str) -> bool:
    return is_amount(cell) or is_year(cell)


def _number(figure: str) -> float:
    """Whichever mark it has for decimals."""
    decimals = _DECIMALS.search(figure)
    digits = re.sub(r"\D", "", figure)[:18]
    return (
        (-1 if re.search("[-−–(△▲]", figure) else 1)
        * int(digits)
        / 10.0 ** (len(decimals[1]) if decimals else 0)
    )
