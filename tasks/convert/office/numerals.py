"""A count as a word processor writes it before a clause: `4`, `04`, `d`, `iv`, `④`."""

from citewatch import lang

_ROMAN = {1000: "m", 900: "cm", 500: "d", 400: "cd", 100: "c", 90: "xc", 50: "l", 40: "xl"}
_ROMAN |= {10: "x", 9: "ix", 5: "v", 4: "iv", 1: "i"}
_AIUEO, _IROHA, _STEMS, _HAN, _POWERS = (
    lang.words(f"numerals.{name}", "ja")[0] for name in ("aiueo", "iroha", "stems", "digits", "powers")
)
_CIRCLED = "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"
_SERIES = {
    "aiueo": _AIUEO,
    "aiueoFullWidth": _AIUEO,
    "iroha": _IROHA,
    "irohaFullWidth": _IROHA,
    "decimalEnclosedCircle": _CIRCLED,
    "decimalEnclosedCircleChinese": _CIRCLED,
    "ideographTraditional": _STEMS,
}
_DIGITS = {
    "decimalFullWidth": "０１２３４５６７８９",
    "decimalFullWidth2": "０１２３４５６７８９",
    "ideographDigital": _HAN,
}
_LARGEST = 3999


def numeral(count: int, kind: str) -> str:
    """`kind` is Word's name for the format. One that is not known here gives plain digits."""
    if kind in ("none", "bullet"):
        return ""
    if not 0 < count <= _LARGEST:
        return str(count)
    if kind.endswith(("Letter", "Roman")):
        rounds, place = divmod(count - 1, 26)
        text = _roman(count) if kind.endswith("Roman") else chr(ord("a") + place) * (rounds + 1)
        return text.upper() if kind.startswith("upper") else text
    if count <= len(series := _SERIES.get(kind, "")):
        return series[count - 1]
    if kind in _DIGITS:
        return "".join(_DIGITS[kind][int(digit)] for digit in str(count))
    if "Counting" in kind:
        return _han(count)
    return f"{count:02}" if kind == "decimalZero" else str(count)


def _roman(count: int) -> str:
    text = ""
    for value, letters in _ROMAN.items():
        times, count = divmod(count, value)
        text += letters * times
    return text


def _han(count: int) -> str:
    places = zip(map(int, f"{count:04}"), (*_POWERS, ""), strict=True)
    return "".join(unit if digit == 1 and unit else _HAN[digit] + unit for digit, unit in places if digit)
