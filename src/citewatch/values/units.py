"""Units of measure and currencies, by the names that they have in running text."""

from functools import cache
from typing import NamedTuple
from unicodedata import category

from citewatch import lang
from citewatch.text.cldr import currency_names, currency_symbols
from citewatch.text.scripts import FIRST_KANA


class Unit(NamedTuple):
    dimension: str
    """What it measures. Each currency is a dimension of its own, since rates change."""
    size: float = 1.0
    zero: float = 0.0


def _named(unit: str) -> list[str]:
    return lang.words(f"units.{unit}")


def _prefixed(prefix: str, unit: str) -> list[str]:
    return [
        start + name
        for start in lang.words(f"unit_prefixes.{prefix}")
        for name in lang.words(f"unit_stems.{unit}")
    ]


def _squared(symbol: str, names: list[str]) -> list[str]:
    in_words = [
        f"{square} {name}" for square in lang.words("unit_prefixes.square") for name in (symbol, *names)
    ]
    return [*in_words, *(symbol + mark for mark in ("²", "2", "^2"))]


_METRE, _GRAM = lang.words("unit_stems.metre"), lang.words("unit_stems.gram")


# Symbols are here, and words in `lang/`. Names of three letters or more match in any letter case.
_TABLE: dict[str, dict[float, list[str]]] = {
    "length": {
        1e-9: ["nm", *_prefixed("nano", "metre")],
        1e-3: ["mm", "㎜", *_named("millimetre"), *_prefixed("milli", "metre"), *_prefixed("mili", "metre")],
        1e-2: ["cm", "㎝", *_named("centimetre"), *_prefixed("centi", "metre")],
        1: ["m", *_named("metre"), *_METRE],
        1e3: [
            "km",
            "㎞",
            *_named("kilometre"),
            *_prefixed("kilo", "metre"),
            *_prefixed("stressed_kilo", "metre"),
        ],
        0.0254: _named("inch"),
        0.3048: ["ft", *_named("foot")],
        0.9144: ["yd", *_named("yard")],
        1609.344: ["mi", *_named("mile")],
        1852: ["nmi", *_named("nautical_mile")],
    },
    "area": {
        1: [*_squared("m", _METRE), "㎡", *_named("square_metre")],
        1e6: [*_squared("km", _prefixed("kilo", "metre")), "㎢", *_named("square_kilometre")],
        0.09290304: _squared("ft", lang.words("units.foot", "en")),
        2589988.11: _squared("mi", lang.words("units.mile", "en")),
        1e4: ["ha", *_named("hectare")],
        4046.856: _named("acre"),
    },
    "volume": {
        1e-3: ["ml", "mL", "cc", *_named("millilitre")],
        1: ["l", "L", *_named("litre")],
        1e3: ["m³", "m3", "m^3", *_named("cubic_metre")],
        3.785412: _named("gallon"),
    },
    "mass": {
        1e-6: ["mg", *_named("milligram"), *_prefixed("milli", "gram")],
        1e-3: ["g", *_named("gram"), *_GRAM],
        1: ["kg", "㎏", *_named("kilogram"), *_prefixed("kilo", "gram")],
        1e3: ["t", *_named("tonne")],
        0.02834952: ["oz", *_named("ounce")],
        0.45359237: ["lb", "lbs", *_named("pound")],
    },
    "duration": {
        1e-3: ["ms", *_named("millisecond")],
        1: ["sec", *_named("second")],
        60: ["min", *_named("minute")],
        3600: ["h", *_named("hour")],
        86_400: _named("day"),
        604_800: _named("week"),
        2_629_800: _named("month"),
        31_557_600: _named("year"),
        315_576_000: _named("decade"),
    },
    "speed": {
        1: ["km/h", *_named("kilometres_per_hour")],
        1.609344: _named("miles_per_hour"),
        3.6: ["m/s"],
        1.852: _named("knot"),
    },
    "data": {
        1: _named("byte"),
        0.125: _named("bit"),
        1e3: ["KB", *_named("kilobyte")],
        1e6: ["MB", *_named("megabyte")],
        1e9: ["GB", *_named("gigabyte")],
        1e12: ["TB", *_named("terabyte")],
        **{1024.0**power: [f"{symbol}iB"] for power, symbol in enumerate("KMGT", 1)},
    },
    "data rate": {1e3: ["kbps", "kbit/s"], 1e6: ["mbps", "mbit/s"], 1e9: ["gbps", "gbit/s"]},
    "frequency": {1: ["Hz", *_named("hertz")], 1e3: ["khz"], 1e6: ["mhz"], 1e9: ["ghz"]},
    "power": {
        1: ["W", *_named("watt")],
        1e3: ["kW", *_named("kilowatt")],
        1e6: ["MW", *_named("megawatt")],
        1e9: ["GW", *_named("gigawatt")],
    },
    "energy": {1: ["Wh"], 1e3: ["kwh"], 1e6: ["mwh"], 1e9: ["gwh"], 1e12: ["twh"]},
    "charge": {1e-3: ["mah"], 1: ["Ah"]},
    "voltage": {1: ["V", *_named("volt")], 1e3: ["kV"]},
    "temperature": {1: ["°C", "° C", "ºC", "℃", *_named("celsius")]},
    "percent": {1: ["%", *_named("percent")], 10: _named("tenth")},
    "percentage points": {1: _named("percentage_point")},
    "century": {1: _named("century")},
}
UNITS = {
    name: Unit(dimension, size)
    for dimension, sizes in _TABLE.items()
    for size, names in sizes.items()
    for name in names
}
UNITS |= dict.fromkeys(("°F", "° F", "ºF", "℉", *_named("fahrenheit")), Unit("temperature", 5 / 9, 32))
UNITS |= {name.lower(): UNITS[name] for name in ("KB", "MB", "GB", "TB")} | {"kB": UNITS["KB"]}
_OTHER_SIGNS = {"USD": ["$"], "JPY": ["¥"], "CAD": ["C$"], "AUD": ["AU$"]}
# PHP is more often the programming language, and XXX stands for no currency.
_NO_CURRENCIES = {"PHP", "XXX"}
LONGEST_NAME = 24


@cache
def currencies() -> frozenset[str]:
    """The codes of those with a sign of their own. Many others spell words: ALL, TOP, TRY, CUP."""
    return frozenset(currency_symbols().keys() - _NO_CURRENCIES)


@cache
def currency_prefixes() -> dict[str, Unit]:
    """The signs and codes that stand before a sum, in capitals."""
    signs = {name: unit for name, unit in _currency_units("spaced").items() if category(name[-1]) == "Sc"}
    others = {name: Unit(code) for code, names in lang.table("currency_codes").items() for name in names}
    return signs | others | {code: Unit(code) for code in currencies()}


def base_unit_name(unit: Unit) -> str:
    """Of the unit of size 1 in its dimension."""
    names = _TABLE.get(unit.dimension, {}).get(1, ["bit/s"] if unit.dimension == "data rate" else [])
    return names[0] if names else unit.dimension


def unit_named(name: str) -> Unit | None:
    money = _currency_units("unspaced" if name >= FIRST_KANA else "spaced")
    lower = name.lower() if len(name) > 2 else name
    return UNITS.get(name) or UNITS.get(lower) or money.get(name) or money.get(lower)


@cache
def _currency_units(of: str) -> dict[str, Unit]:
    units = {"cents": Unit("USD", 0.01), "pence": Unit("GBP", 0.01)}
    symbols, languages, everyday = (
        currency_symbols(),
        lang.words("money.locale", of),
        lang.table("currencies"),
    )
    for code in sorted(currencies()):
        names = [name.lower() for language in languages for name in currency_names(code, language)]
        names += [*_OTHER_SIGNS.get(code, []), *everyday.get(code, [])]
        units |= dict.fromkeys([*names, code.lower(), symbols[code]], Unit(code))
    return units
