"""A figure as a spreadsheet's number: full size, so that it can be summed, and formatted to read as printed."""

import math
import re
import unicodedata
from typing import NamedTuple

from citewatch.models.answer import FigureValue
from citewatch.report.figures import MINUS, NUMBER

# A spreadsheet keeps no more digits than this.
_MOST_DIGITS = 15
_LONGEST_WORDS = 30
_HARMLESS = " -−()△▲/.°²³~+<>"


class SheetNumber(NamedTuple):
    number: float
    format: str


def sheet_number(value: FigureValue, text: str) -> SheetNumber | None:
    """None where a number would lose something, as it would of `007`."""
    printed = NUMBER.findall(text)
    is_code = any(re.match(r"0\d", each) or len(re.sub(r"\D", "", each)) > _MOST_DIGITS for each in printed)
    if is_code or not math.isfinite(value.number):
        return None
    number = float(f"{value.number / 100:.15g}") if value.unit == "%" else value.number
    as_printed = _as_printed(value, text, printed[0]) if len(printed) == 1 else None
    return SheetNumber(number, as_printed or _in_full(value))


def _as_printed(value: FigureValue, text: str, printed: str) -> str | None:
    """None for a scale that no format has, such as `億`, and for words that might break one."""
    before, _, after = text.partition(printed)
    digits, is_share = _digits(printed, abs(value.number)), value.unit == "%"
    if is_share:
        after = ")" if ")" in after else ""
    if not (digits and _is_harmless(before) and _is_harmless(after)):
        return None
    digits += "%" if is_share else ""
    signed = _quoted(before) + digits + _quoted(after)
    if value.number >= 0:
        return signed
    unsigned = _quoted(MINUS.sub("", before)) + digits + _quoted(after.removeprefix(")"))
    return f"{unsigned};{signed}" if MINUS.search(before) else unsigned


def _digits(printed: str, size: float) -> str | None:
    """The format that shows `size` with the digits of `printed`. Each comma at its end divides by 1,000."""
    *groups, last = re.split("[.,]", printed)
    whole = int("".join([*groups, last]))
    is_grouped = len(last) == 3 and printed[-4:-3] == ","
    for decimals in (0, len(last)) if is_grouped else (len(last) if groups else 0, 0):
        for commas in range(5):
            if math.isclose(whole * 10.0 ** (3 * commas - decimals), size):
                integer = "#,##0" if len(groups) > bool(decimals) or commas else "0"
                return integer + ("." + "0" * decimals if decimals else "") + "," * commas
    return None


def _in_full(value: FigureValue) -> str:
    decimals = len(f"{value.number:.6f}".rstrip("0").partition(".")[2])
    digits, unit = "#,##0" + ("." + "0" * decimals if decimals else ""), value.unit or ""
    if unit == "%":
        return f"{digits}%"
    return digits + _quoted(f" {unit}") if unit and _is_harmless(unit) else digits


def _is_harmless(words: str) -> bool:
    return len(words) <= _LONGEST_WORDS and all(
        letter.isalpha() or letter in _HARMLESS or unicodedata.category(letter) == "Sc" for letter in words
    )


def _quoted(words: str) -> str:
    return f'"{words}"' if words else ""
