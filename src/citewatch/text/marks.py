"""Where a short answer stands in a sentence."""

import re
from collections.abc import Iterable

from citewatch.text.scripts import JOINING

# Thai, Lao, Chinese, Japanese and Korean are left out: their words join with no space.
_LETTER = rf"[^\W\d_{JOINING}]"


def find_whole(words: str, text: str) -> tuple[int, int] | None:
    """The first place where `words` are no part of a longer word or figure, as `200` is of `1,200`."""
    if not words:
        return None
    start = rf"(?!(?<={_LETTER}){_LETTER}|(?<=\d)\d|(?<=\d[.,])\d)"
    end = rf"(?!(?<={_LETTER}){_LETTER}|(?<=\d)[.,]?\d)"
    match = re.search(start + re.escape(words) + end, text)
    return match.span() if match else None


def around_mark(text: str, answers: Iterable[str]) -> tuple[str, str, str]:
    """What comes before the first of `answers` that `text` holds, that answer, and what comes after."""
    places = (find_whole(answer, text) for answer in answers)
    start, end = next(filter(None, places), (len(text), len(text)))
    return text[:start], text[start:end], text[end:]
