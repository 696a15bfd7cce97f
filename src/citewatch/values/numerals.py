"""Numbers as people write them: 1,200.5, 1.200,5, 1.2 million, twenty-one, 1万2000, 千二百."""

import re
from typing import NamedTuple

from citewatch import lang
from citewatch.text.patterns import Pattern, any_of

# One character for one, unlike NFKC, so that offsets stay true.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "\u3000\u00a0\u2009\u202f’‘−‐‑￥￡", "    ''---¥£"
)


def _values(table: str, of: str = "all") -> dict[str, int]:
    return {word: int(value) for value, words in lang.table(table, of).items() for word in words}


ORDINAL_WORDS = _values("ordinals")
_ENGLISH = _values("cardinals", "en")
_WORDS = _values("cardinals") | ORDINAL_WORDS
_SCALES = _values("scales")
_KANJI_DIGITS = {ord(digit): str(value) for digit, value in _values("digit_characters").items()}
_KANJI_SCALES = _values("scale_characters")


KANJI = "".join(
    [*map(chr, _KANJI_DIGITS), *(scale for scale, value in _KANJI_SCALES.items() if value <= 1000)]
)
_DIGITS = (
    r"(?:\d{1,3}(?:(?:,\d\d){0,3}(?:,\d{3}){1,6}(?:\.\d{1,12})?|(?:\.\d{3}){1,6}(?:,\d{1,12})?"
    r"|(?:[ ']\d{3}){1,6}(?:[.,]\d{1,12})?)(?!\d)|\d{1,30}(?:[.,]\d{1,30})?)"
)
_WORD, _SCALE = any_of(_WORDS), any_of(_SCALES)
_UNDER_100 = any_of([*_ENGLISH, *ORDINAL_WORDS])
# Words are matched in lower case.
SCALE = rf"[ -]?(?:{_SCALE})(?![^\W\d])"
NUMBER = (
    rf"(?:(?:{_DIGITS}|[{KANJI}]{{1,12}}) ?[{''.join(_KANJI_SCALES)}]{{1,3}}){{1,6}}(?:{_DIGITS}|[{KANJI}]{{1,12}})?"
    rf"|[{KANJI}]{{1,12}}"
    rf"|(?:{_DIGITS}|(?<![^ (])\.\d{{1,12}})(?:{SCALE})?"
    rf"|\b(?:{_WORD}|(?:half )?a(?= (?:hundred|thousand|dozen|[mb]illion)\b))"
    rf"(?:(?<=ty)[ -](?:{_UNDER_100})\b|[ -](?:{_SCALE})\b(?: (?:and )?(?:{_UNDER_100})\b)?){{0,8}}\b"
)
_TOKEN = Pattern(rf"{_DIGITS}|\.\d+|{any_of(scale for scale in _SCALES if ' ' in scale)}|[a-zà-ÿ]+|\w")


class Number(NamedTuple):
    value: float
    step: float
    """The worth of the last digit written: 100,000 in `1.2 million`."""


def plain(text: str) -> str:
    """`text` with full-width and typographic characters in their ASCII forms, at the same offsets."""
    return text.translate(_PLAIN)


def lower(text: str) -> str:
    """`text` in lower case, at the same offsets."""
    return text.replace("İ", "i").lower()


def read_number(written: str) -> list[Number]:
    """The value of a match of NUMBER. `1.200` has two, the likelier first."""
    if written.startswith("half "):
        return [Number(value / 2, step / 10) for value, step in read_number(written.removeprefix("half "))]
    tokens = [token for token in _TOKEN.findall(written.lower().translate(_KANJI_DIGITS)) if token != "and"]
    readings = [_add_up(tokens, point_groups=False)]
    if re.match(r"[1-9]\d{0,2}\.\d{3}(?![\d.,])", written):
        readings.append(_add_up(tokens, point_groups=True))
    return readings


def _add_up(tokens: list[str], point_groups: bool) -> Number:
    parts: list[float] = []
    step, last_scale = 1.0, 0
    for token in tokens:
        if scale := _SCALES.get(token) or _KANJI_SCALES.get(token, 0):
            # A scale multiplies the number before it, as in 1,234百万, and what is smaller than itself:
            # in 1億2千万, 万 takes 2千 and leaves 1億.
            smaller = [parts.pop()] if parts and last_scale < scale else []
            smaller += [parts.pop() for part in reversed(parts[:]) if part < scale]
            parts.append((sum(smaller) if smaller else 1) * scale)
            step *= scale
        else:
            value, step = _digits(token, point_groups) if token[-1].isdecimal() else (_WORDS.get(token, 1), 1)
            parts.append(value)
        last_scale = scale
    in_words = not any(token[-1].isdecimal() for token in tokens)
    return Number(sum(parts), 1 if in_words and sum(parts) < 1000 else step)


def _digits(written: str, point_groups: bool) -> Number:
    *groups, last = re.split(r"[.,' ]", written)
    marks = re.findall(r"[.,' ]", written)
    grouped = not marks or (
        len(set(marks)) == 1
        and len(last) == 3
        and len(groups[0]) <= 3
        and int(groups[0] or 0) > 0
        and (marks != ["."] or point_groups)
    )
    step = 1.0 if grouped else 10.0 ** -len(last)
    return Number(int("".join(groups) + last) * step, step)
