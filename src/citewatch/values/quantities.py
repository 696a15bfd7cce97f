"""Figures with their units, and when two of them are one value."""

import math
import re
from dataclasses import dataclass, replace
from typing import Literal

from citewatch import lang
from citewatch.text.patterns import Pattern, any_of
from citewatch.text.scripts import FIRST_THAI_BLOCK, HIRAGANA
from citewatch.values.numerals import KANJI, NUMBER, ORDINAL_WORDS, SCALE, Number, lower, read_number
from citewatch.values.units import LONGEST_NAME, Unit, currencies, currency_prefixes, unit_named

Hedge = Literal["", "about", "over", "under"]


def _currency_prefix() -> str:
    codes = any_of(prefix.lower() for prefix in currency_prefixes() if len(prefix) > 1)
    return rf"\b(?:{codes})|{any_of(prefix for prefix in currency_prefixes() if len(prefix) == 1)}"


_FIGURE = Pattern(
    lambda: (
        rf"(?P<minus>(?:(?<![^\s(|:={HIRAGANA}、])-|▲|△ ?)(?=\d|{_currency_prefix()}))?"
        rf"(?:(?P<currency>{_currency_prefix()}) ?(?P<late>[-△▲](?=\d))?|(?<![a-z\d_]))"
        # Brackets are a minus only where they cannot hold an aside: `$(9.8) million`, `(3.2)%`.
        rf"(?P<open>\((?=\d[\d,.]*(?(currency)(?: ?[a-z]{{1,8}})?\)|\)(?: ?%|{SCALE}))))?"
        rf"(?P<number>{NUMBER})(?:(?P<times> ?[×x] ?10)?\^(?P<power>-?\d\d?)(?!\d))?"
        rf"(?(open)(?P<short>[kmb])?\)(?P<scale>{SCALE})?)"
    )
)
_WITH_CENTS = Pattern(r"\d+(?:[.,]\d{3})*\^\d\d")
_SHORT_SCALE = Pattern(r"(?:[kKmMB]|b)\b")
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "b": 1e9}
_ORDINAL = Pattern(r"(?:st|nd|rd|th)\b")
_ORDINAL_PREFIXES = lang.words("numbers.ordinal_prefix")
_COUNTER = lang.pattern("<numbers.counters>")
_PEOPLE_COUNTERS = lang.words("numbers.people_counters")
_IDIOMS, _NO_FIGURES = lang.words("numbers.idioms"), lang.words("numbers.no_figures")
# A table names its unit once: `Length (m): 1,200`, `Memory in GB: 4`.
_LABEL = Pattern(r"(?:\(([^()]{1,16})\)| in (\S{1,16})): ?$")
_NOUN = Pattern(r"[ -]([^\W\d_]{2,30})\b")
_RANGE = lang.pattern(" ?(?:[-–—~〜]|<numbers.range>) ?")
_YEAR = Pattern(r"(?:19|20)\d\d")
_HEDGE_SIGNS: dict[Hedge, str] = {"about": "[~≈]", "under": "[<≤]", "over": "[>≥]"}
_HEDGE_BEFORE = lang.pattern(
    "|".join(
        rf"(?P<{hedge}>\b<spaced hedges_before.{hedge}>|{sign}|<unspaced hedges_before.{hedge}>) ?$"
        for hedge, sign in _HEDGE_SIGNS.items()
    ),
    re.IGNORECASE,
)
_HEDGE_AFTER = lang.pattern(
    r"(?P<about><hedges_after.about>)|(?P<under><hedges_after.under>)|(?P<over><hedges_after.over>|\+(?!\d))"
)
# Past this share, a round figure is another figure: 2 million is not 2.4 million.
_ROUNDING, _LOOSE_ROUNDING = 0.05, 0.12
_LIMIT = lang.pattern("[≤≥]|<numbers.exact_limit>", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Quantity:
    text: str
    start: int
    end: int
    readings: tuple[Number, ...]
    unit: Unit | None = None
    hedge: Hedge = ""
    noun: str = ""
    """Without a unit, the word or counter after the number: what may be counted."""
    ordinal: bool = False
    is_limit: bool = False
    """`up to 100` and `at least 8` state a limit exactly, where `over 100` rounds."""

    @property
    def kind(self) -> str:
        return self.unit.dimension if self.unit else "ordinal" if self.ordinal else "count"

    @property
    def amount(self) -> float:
        """In its dimension's base unit."""
        value = self.readings[0].value
        return (value - self.unit.zero) * self.unit.size if self.unit else value

    @property
    def unsigned(self) -> "Quantity":
        return replace(self, readings=tuple(Number(abs(value), step) for value, step in self.readings))

    def supported_by(self, other: "Quantity") -> bool:
        """Whether `other` gives this figure, to the precision that this one is written in."""
        if {self.hedge, other.hedge} == {"over", "under"}:
            return False
        if self.unit and other.unit and self.unit.dimension != other.unit.dimension:
            return False
        return any(self._covers(mine, other, theirs) for mine in self.readings for theirs in other.readings)

    def _covers(self, mine: Number, other: "Quantity", theirs: Number) -> bool:
        value, converted = theirs.value, False
        if self.unit and other.unit and self.unit != other.unit:
            value = (value - other.unit.zero) * other.unit.size / self.unit.size + self.unit.zero
            converted = not round(math.log10(other.unit.size / self.unit.size), 9).is_integer()
        if math.isclose(value, mine.value, rel_tol=1e-9):
            return True
        if (
            self.hedge in ("over", "under")
            and not other.hedge
            and self.kind == other.kind
            and not self.is_limit
        ):
            low, high = sorted((mine.value, mine.value * (1.25 if self.hedge == "over" else 0.8)))
            return low <= value <= high
        loose = self.hedge == "about" or converted
        step = _roundness(mine) if loose else mine.step
        slack = min(step / 2, abs(mine.value) * (_LOOSE_ROUNDING if loose else _ROUNDING))
        return abs(value - mine.value) <= max(slack * (1 + 1e-9), abs(mine.value) * 0.002 if converted else 0)


def _roundness(reading: Number) -> float:
    step = reading.step
    while reading.value and round(reading.value / step) % 10 == 0 and step < abs(reading.value):
        step *= 10
    return step


def find_quantities(text: str) -> list[Quantity]:
    """The figures in `text`, which is `plain`."""
    found = [quantity for match in _FIGURE.finditer(lower(text)) if (quantity := _read(text, match))]
    for index in range(len(found) - 1):
        low, high = found[index : index + 2]
        # `In 2025 and $6 million in 2024` and `rose in 2024 to 5%` hold no range.
        is_after_a_year = _YEAR.fullmatch(low.text) and not re.match(r"\d{4}", high.text)
        if _RANGE.fullmatch(text, low.end, high.start) and not is_after_a_year:
            found[index : index + 2] = _range(low, high)
    return found


def _read(text: str, match: re.Match[str]) -> Quantity | None:
    written, end = match["number"], match.end()
    unit = currency_prefixes().get((match["currency"] or "").upper())
    factor = -1.0 if match["minus"] or match["late"] or match["open"] else 1.0
    readings = read_number(written + (match["scale"] or ""))
    # What is raised is a power, a price's cents, or the mark of a note: `2^31`, `$19^99`, `$300^2`.
    if match["times"]:
        factor *= 10.0 ** int(match["power"])
    elif match["power"] and not unit:
        is_base = written.isdecimal() and len(written) < 3 and int(written) > 0
        factor *= float(written) ** (int(match["power"]) - 1) if is_base else 1
    elif match["power"] and _WITH_CENTS.fullmatch(f"{written}^{match['power']}"):
        readings = read_number(f"{re.sub('[.,]', '', written)}.{match['power']}")
    elif match["power"]:
        end = match.end("number")
    factor *= _SHORT_SCALES.get(match["short"], 1)
    if (short := _SHORT_SCALE.match(text, end)) and (unit or short[0] in "kM"):
        factor, end = factor * _SHORT_SCALES[short[0].lower()], short.end()
    suffix = _ORDINAL.match(text, end)
    end = suffix.end() if suffix else end
    ordinal = bool(suffix) or written.split("-")[-1] in ORDINAL_WORDS
    ordinal = ordinal or text[match.start() - 1 : match.start()] in _ORDINAL_PREFIXES
    named, after = _unit_at(text, end)
    if (
        named
        and (not ordinal or named.dimension == "century")
        and (not unit or named.dimension in currencies())
    ):
        unit, end = named, after
    elif not unit and not ordinal and (label := _LABEL.before(text, match.start(), 24)):
        unit = unit_named(label[1] or label[2])
    counter = None if unit else _COUNTER.match(text, end)
    noun = None if unit else _NOUN.match(text, end)
    end = counter.end() if counter else end
    if text[match.start() : end] in _IDIOMS or (
        not unit and _is_no_figure(written, counter[0] if counter else "")
    ):
        return None
    hedge = _HEDGE_BEFORE.before(text, match.start(), 20) or _HEDGE_AFTER.match(text, end)
    return Quantity(
        text[match.start() : end],
        match.start(),
        end,
        tuple(Number(value * factor, step * abs(factor)) for value, step in readings),
        unit,
        next((name for name in _HEDGE_SIGNS if hedge and hedge[name]), ""),
        _usual(counter[0]) if counter else noun[1].lower() if noun else "",
        ordinal,
        is_limit=bool(hedge and _LIMIT.match(hedge[0])),
    )


def _unit_at(text: str, at: int) -> tuple[Unit | None, int]:
    start = at + (text[at : at + 1] in (" ", "-"))
    ahead = text[start : start + LONGEST_NAME + 1].replace("-", " ")
    for length in range(min(len(ahead), LONGEST_NAME), 0, -1):
        last, following = ahead[length - 1], ahead[length : length + 1]
        inside_word = (
            last < FIRST_THAI_BLOCK
            and last.isalnum()
            and following < FIRST_THAI_BLOCK
            and following.isalnum()
        )
        opens_a_sum = following.isdecimal() and last in currency_prefixes()
        if not inside_word and not opens_a_sum and (unit := unit_named(ahead[:length])):
            return unit, start + length
    return None, at


def _usual(counter: str) -> str:
    return _PEOPLE_COUNTERS[0] if counter in _PEOPLE_COUNTERS else counter


def _is_no_figure(written: str, counter: str) -> bool:
    """`one of them`, 一般 and 九州 count nothing."""
    return written in _NO_FIGURES or (written[0] in KANJI and not (counter or len(written) > 2))


def _range(low: Quantity, high: Quantity) -> tuple[Quantity, Quantity]:
    """In `5 to 10 million euros` and `$5-10`, the ends share what only one of them says."""
    if low.unit and low.unit.dimension not in currencies():
        return low, high
    (bottom, step), top = low.readings[0], high.readings[0]
    scale = next((scale for scale in (1e12, 1e9, 1e8, 1e6, 1e4) if _is_written_in(high, scale)), 1)
    if bottom < scale and bottom * scale <= top.value and scale > 1:
        low = replace(low, readings=(Number(bottom * scale, step * scale),))
    unit = low.unit or high.unit
    return replace(low, unit=unit, noun=high.noun), replace(high, unit=high.unit or unit)


def _is_written_in(quantity: Quantity, scale: float) -> bool:
    digits = re.search(r"\d+(?:\.\d+)?", quantity.text)
    return digits is not None and math.isclose(float(digits[0]) * scale, quantity.readings[0].value)
