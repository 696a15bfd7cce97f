"""A figure as a table prints it: `$(87,250)`, `△1,234`, `12.5%`."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from citewatch import lang
from citewatch.text.cldr import currency_symbols
from citewatch.values.numerals import plain
from citewatch.values.quantities import Quantity, find_quantities
from citewatch.values.scale import Scale, currency_of
from citewatch.values.units import base_unit_name, currencies

# Brackets or a triangle are a minus. A footnote's mark may follow.
_PRINTED = re.compile(
    r"(?P<open>\()? ?(?P<minus>[-–△▲])? ?(?P<sign>[A-Z]{0,3}[$€£¥₹₩]|[A-Z]{3}(?=[ (\d]))? ?"
    r"(?P<inner>\()? ?(?P<late>[-–△▲+])? ?(?P<digits>\.?\d(?:[\d,.']| (?=\d{3}\b))*(?<![,.]))"
    r"(?P<inside>[^()\d]{0,16}?)(?P<close> ?\))?(?P<after>[^()\d]{0,16}?)(?: ?(?:\^\S+|\(\w\)|\[\w\]|\*+))*"
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_IN_HUNDREDTHS = lang.pattern(r"(\d)(<ja money.after_price>)(\d\d)<money.hundredth>")
_LONGEST = 40


class Printed(NamedTuple):
    size: Decimal
    step: Decimal
    """The worth of its last digit."""
    minus: str
    """The character that says so, or `(` for brackets."""
    sign: str
    """Of its currency."""
    digits: str
    suffix: str
    """Its own scale or unit."""
    unit: str | None

    @property
    def may_be_a_year(self) -> bool:
        return not (self.sign or self.minus) and bool(_YEAR.fullmatch(self.digits))

    @property
    def has_decimals(self) -> bool:
        return self.step < 1

    def at(self, scale: Scale) -> "Printed":
        # A bare `$` is whichever dollar its table names.
        is_named = self.sign == "$" and currency_symbols().get(scale.unit or "", "").endswith("$")
        own = self._replace(sign="", unit=None) if is_named and scale.unit != self.unit else self
        return self._replace(
            size=self.size * scale.factor,
            step=self.step * scale.factor,
            sign=own.sign or scale.sign,
            suffix=scale.word,
            unit=own.unit or scale.unit,
        )

    @property
    def number(self) -> Decimal:
        return -self.size if self.minus else self.size

    @property
    def text(self) -> str:
        sign = f"{self.sign} " if self.sign.isalpha() else self.sign
        figure = f"{sign}({self.digits})" if self.minus == "(" else f"{self.minus}{sign}{self.digits}"
        return figure + self.suffix


@lru_cache(maxsize=16_384)
def read_printed(text: str) -> Printed | None:
    """None unless all of `text` is one figure."""
    match = _PRINTED.fullmatch(_IN_HUNDREDTHS.sub(r"\1.\3\2", plain(text))) if len(text) < _LONGEST else None
    if not match or bool(match["close"]) != bool(match["open"] or match["inner"]):
        return None
    sign, digits, suffix = match["sign"] or "", match["digits"], (match["inside"] + match["after"]).rstrip()
    bare = f"{'$' if sign else ''}{digits}{suffix}"
    found = find_quantities(bare)
    if len(found) != 1 or (found[0].end < len(bare) and suffix.strip() != "x") or found[0].ordinal:
        return None
    if (sign and not currency_of(sign)) or (found[0].kind == "duration" and _YEAR.fullmatch(digits)):
        return None
    size, step = (Decimal(f"{each:.15g}") for each in found[0].readings[0])
    minus = (
        "(" if match["close"] else (match["minus"] or match["late"] or "").replace("+", "").replace("–", "-")
    )
    return Printed(size, step, minus, sign, digits, suffix, currency_of(sign) if sign else unit_of(found[0]))


def unit_of(quantity: Quantity) -> str | None:
    """`%`, a currency's code, or a unit of measure as it is written."""
    unit = quantity.unit
    if not unit:
        return None
    if unit.dimension in currencies() or unit.size == 1:
        return base_unit_name(unit)
    return re.split(r"\d\)? ?", quantity.text)[-1].strip() or None
