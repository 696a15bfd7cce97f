"""Why a table does not support a claim, in words from which its writer can mend it."""

from citewatch.judge.naming import naming_of, section_of
from citewatch.judge.support.cells import has_period, has_sign, has_size, has_unit
from citewatch.judge.support.premise import Judgement, Objection
from citewatch.judge.support.row_context import column_of
from citewatch.judge.support.row_names import Named
from citewatch.judge.support.tables import Lookup
from citewatch.values.cells import CellFigure

_LONGEST_SECTION = 80


def contradiction(lookup: Lookup, found: Named) -> Objection:
    """The claim speaks of this cell's row, which has another figure."""
    stated, own = lookup.stated, found.cell
    for_period = [cell for cell in lookup.in_period(found.row) if column_of(cell) == column_of(own)]
    instead = own if own in for_period or not for_period else for_period[0]
    reason = f"The source gives {_with_period(instead)} where the claim has {stated.quantity.text}"
    if instead is not own:
        reason += f", and gives {_with_period(own)}"
    elif stated.periods and not for_period:
        reason += f" for {stated.periods[0].text}"
    return Objection(f"{reason}.{_sign(lookup, found)}", lacking=stated.quantity.text)


def in_another_column(found: Named, own: CellFigure, name: str) -> Objection:
    """The claim's figure is in the row, and `own` is what that has for `name`."""
    reason = f"The source gives {own.text} for {name}, and {_placed(found)}."
    return Objection(reason, lacking=found.cell.text)


def unconfirmed(lookup: Lookup, found: Named) -> Judgement:
    """Where the source has the claim's figure, and what keeps that from being what the claim says."""
    reason = f"The source gives {_placed(found)}."
    if party := lookup.other_party(found):
        reason += f" That table is about {party}."
    elif found not in lookup.giving:
        reason += _sign(lookup, found) or _difference(lookup, found)
    elif rival := lookup.rival_of(found):
        reason += f" The claim's words are nearer to {_placed(rival)}."
    elif words := [word.text.lstrip("#") for word in lookup.claim.words if word.stem in found.unfound]:
        reason += f" It does not say “{', '.join(dict.fromkeys(words))}” there."
    else:
        reason += " The claim's words do not follow from that."
    return Judgement("not_found", reason)


def _difference(lookup: Lookup, found: Named) -> str:
    stated, cell = lookup.stated, found.cell
    if not has_unit(stated, cell):
        return " The claim has another unit."
    if not has_size(stated, cell):
        return f" The claim's {stated.quantity.text} is in another scale."
    if has_period(stated, lookup.figures, found.row, cell):
        return " The claim has the other sign."
    period = " or ".join(each.text for each in stated.periods) or "the claim's period"
    return f" The table does not show that to be for {period}."


def _placed(found: Named) -> str:
    row, cell, section = found.row, found.cell, naming_of(section_of(found.row)).text
    section = section if len(section) <= _LONGEST_SECTION else f"{section[:_LONGEST_SECTION]}…"
    places = {"in the row": row.name, "in the column": column_of(cell), "under": section}
    return ", ".join([_with_period(cell), *(f"{place} “{text}”" for place, text in places.items() if text)])


def _sign(lookup: Lookup, found: Named) -> str:
    stated, cell = lookup.stated, found.cell
    is_lost = has_size(stated, cell) and not has_sign(stated, lookup.figures, found.row, cell)
    return " That is below zero, and needs a minus." if is_lost and cell.number < 0 else ""


def _with_period(cell: CellFigure) -> str:
    return f"{cell.text} for {cell.period.text}" if cell.period else cell.text
