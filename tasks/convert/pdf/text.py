"""The text of a line of words."""

import re
import unicodedata

from citewatch.tasks.convert.pdf.direction import in_reading_order
from citewatch.tasks.convert.pdf.geometry import Line, Word
from citewatch.tasks.convert.unwrap import CJK

RAISED_START, RAISED_END = "\U0001fffe", "\U0001ffff"
"""Noncharacters that enclose raised text until it is known to be a power or a note's mark."""
RAISED = re.compile(f"{RAISED_START}([^{RAISED_START}{RAISED_END}]*){RAISED_END}")
BULLET = re.compile(r"[-*–•▪◦‣●○■□◆➢►✓·・\uf020-\uf0ff]")
ITEM_MARK = re.compile(rf"{BULLET.pattern}|\(?(?:\d{{1,3}}|[a-zA-Z]|[ivx]{{2,4}})[.)]|\[\d{{1,3}}\]|\[[x ]\]")

# TeX draws an accent as a character of its own, before its letter.
_ACCENTS = dict(zip("´¨ˆ˜ˇ˘˚¸", "\u0301\u0308\u0302\u0303\u030c\u0306\u030a\u0327", strict=True))
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([a-zA-Zı])")
_SURROGATES = re.compile("[\ud800-\udbff][\udc00-\udfff]")
# Only the number's own word need be in capitals: `ITEM 1A - Risk Factors`.
NUMBERED = re.compile(r"([^\W\d_]{3,}) \d{1,2}[A-Z]?(?: ?[-–—]|[.:]) ?\w")
_WORD = re.compile(r"[^\W\d_]{3}")
_FEWEST_LETTERS = 5
BLANK_LINE_EMS = 1.8
"""A step between baselines that leaves room for another line."""


def text_of(line: Line) -> str:
    pieces: list[str] = []
    before = None
    for word in line.words:
        if before and word.text == before.text and word.left - before.left < 0.08 * word.size:
            continue  # Drawn twice, to look bold.
        if before and _is_apart(before, word):
            pieces.append(" ")
        pieces.append(f"{RAISED_START}{word.text}{RAISED_END}" if word.is_raised else word.text)
        before = word
    if not (text := "".join(pieces)).isascii() or line.words[0].is_mirrored:
        text = in_reading_order(pieces, from_right=line.words[0].is_mirrored)
        text = text.replace(RAISED_END + RAISED_START, "").replace(f"{RAISED_END} {RAISED_START}", " ")
        text = _SURROGATES.sub(lambda pair: pair[0].encode("utf-16", "surrogatepass").decode("utf-16"), text)
        text = _LOOSE_ACCENT.sub(_accented, text)
    return text


def without_raised(text: str) -> str:
    return RAISED.sub("", text).strip()


def _is_apart(before: Word, word: Word) -> bool:
    gap = (word.left - before.right) / max(word.size, before.size)
    if word.text[0] >= "\u3000" and CJK.match(word.text) and CJK.match(before.text[-1]):
        return gap > 0.9
    return gap > 0.13 or (word.after_space and word.text[0] < "\u0590")


def _accented(match: re.Match[str]) -> str:
    letter = unicodedata.normalize("NFC", match[2].replace("ı", "i") + _ACCENTS[match[1]])
    return letter if len(letter) == 1 and match[2] != "s" else match[0]


def is_in_capitals(text: str) -> bool:
    """A short abbreviation is not, and nor is one among the letters of a script that has no case."""
    letters = list(filter(str.isalpha, text))
    numbered = NUMBERED.match(text)
    is_words = len(letters) >= _FEWEST_LETTERS and bool(_WORD.search(text))
    return is_words and all(map(str.isupper, numbered[1] if numbered else letters))
