"""Which scale and unit cover one figure of a table. The nearest words decide."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from citewatch import lang
from citewatch.text.terms import content_terms
from citewatch.values.numerals import plain
from citewatch.values.printed import Printed
from citewatch.values.scale import COUNT, EXCEPT, Scale, ScaleNote, currency_of, scale_note
from citewatch.values.units import unit_named

PER_SHARE = lang.pattern("<whole scale_notes.per_share>", re.IGNORECASE)
_PERCENT = lang.pattern("%|<whole scale_notes.percent>", re.IGNORECASE)
# `4.5% notes` and `Dividends ($0.60 per share)` are sums of money.
_ANOTHER_FIGURE = re.compile(r"\d ?%|\([^()]*\d\.\d[^()]*\)")
_DECIMAL = re.compile(r"[$€£]\d+\.\d")
_IN_BRACKETS = re.compile(r"\((?:in )?([^()]{1,16})\)")
_LONGEST_SECTION = 80
_AS_PRINTED = Scale(1, "")


class Place(NamedTuple):
    """What a figure stands under. Each sequence has the nearest first."""

    name: str
    headers: Sequence[str]
    labels: Sequence[str]
    table_sign: str
    """A printed statement has its `$` or `%` only in the first row and the totals."""
    column: Iterable[tuple[str, Printed]]
    """This figure and those above it, each with its row's name."""


def scale_for(printed: Printed, place: Place) -> Scale:
    own = [_ANOTHER_FIGURE.sub(" ", text) for text in (place.name, *place.headers)]
    # A headline with a figure of its own, such as `$6.68 per share`, names no section.
    sections = [
        each for each in place.labels[:2] if len(each) < _LONGEST_SECTION and not _DECIMAL.search(each)
    ]
    naming = " ".join(text for text in (*own, *sections[:1]) if not scale_note(text))
    is_count = bool(COUNT.search(own[0]) or (COUNT.search(naming) and not printed.has_decimals))
    is_count = is_count and not printed.sign
    # A section on earnings per share also holds the sums that they are worked out from.
    near = own + sections if printed.has_decimals else own
    is_per_share = not is_count and any(PER_SHARE.search(text) and not scale_note(text) for text in near)
    for text in own:
        note = scale_note(text)
        if not note and not printed.sign and _PERCENT.search(text):
            return Scale(1, "%", "%")
        if not note and (unit := _unit_in_brackets(text)):
            return unit
        if note and not note.exceptions and (text is own[0] or not is_per_share):
            # A row that gives its own scale stands apart from the table's sums of money.
            if text is own[0] and not (printed.sign or is_count):
                return note.scales[0]
            return _as_counted(note.scales[0]) if is_count else _as_money(note.scales[0], place)
    notes = list(filter(None, map(scale_note, [*own, *place.labels])))
    if notes and notes[0].is_for_counts and not is_count:
        if is_per_share or _is_among_money(place):
            notes = [each for each in notes if not each.is_for_counts]
        else:
            is_count = True
    note = notes[0] if notes else None
    if is_per_share:
        return _as_money(note.scales[0] if note else _AS_PRINTED, place, is_sure=True)._replace(
            factor=1, word=""
        )
    if not note:
        return Scale(1, "%", "%") if place.table_sign == "%" else _AS_PRINTED
    scale = note.scales[0] if printed.sign else _of_note(note, set(content_terms(naming)), is_count=is_count)
    return _as_counted(scale) if is_count else _as_money(scale, place)


def _is_among_money(place: Place) -> bool:
    """Going up its column, a currency's sign comes before any row of counts."""
    telling = (printed for name, printed in place.column if printed.sign or COUNT.search(name))
    return bool((nearest := next(telling, None)) and nearest.sign)


def _of_note(note: ScaleNote, terms: set[str], *, is_count: bool) -> Scale:
    if special := next((each for each in note.scales[1:] if each.only & terms), None):
        return special
    # `Except per share` leaves a number of shares scaled, and `except share and per share` does not.
    covered, *others = EXCEPT.split(note.text)
    excepted = note.exceptions & set(content_terms(PER_SHARE.sub(" ", " ".join(others)))) & terms
    is_money_only = is_count and note.scales[0].unit and (note.scales[1:] or not COUNT.search(covered))
    return _AS_PRINTED if excepted or is_money_only else note.scales[0]


def _as_counted(scale: Scale) -> Scale:
    return scale._replace(unit=None, sign="") if scale.sign else scale


def _as_money(scale: Scale, place: Place, *, is_sure: bool = False) -> Scale:
    """Scaled figures in a table that has one currency are in that one."""
    if scale.unit or place.table_sign in ("", "%") or not (is_sure or scale.factor > 1):
        return scale
    return scale._replace(unit=currency_of(place.table_sign), sign=place.table_sign)


def _unit_in_brackets(text: str) -> Scale | None:
    for name in _IN_BRACKETS.findall(plain(text)):
        if code := currency_of(name):
            worth = Decimal(str(unit.size)) if (unit := unit_named(name)) else 1  # Pence are hundredths.
            return Scale(worth, f" {name}", code) if name.islower() else Scale(1, "", code, name)
        if len(name) > 1 and unit_named(name):
            return Scale(1, f" {name}", name)
    return None
