"""Where a short answer stands in a sentence."""

import re
from collections.abc import Iterable, Iterator

from citewatch.text.scripts import JOINING

# Thai, Lao, Chinese, Japanese and Korean are left out: their words join with no space.
_LETTER = rf"[^\W\d_{JOINING}]"


def whole_places(words: str, text: str) -> Iterator[tuple[int, int]]:
    """Each place where `words` are no part of a longer word or figure, as `200` is of `1,200`."""
    start = rf"(?!(?<={_LETTER}){_LETTER}|(?<=\d)\d|(?<=\d[.,])\d)"
    end = rf"(?!(?<={_LETTER}){_LETTER}|(?<=\d)[.,]?\d)"
    return (match.span() for match in re.finditer(start + re.escape(words) + end, text) if words)


def find_whole(words: str, text: str) -> tuple[int, int] | None:
    """The first of their `whole_places`."""
    return next(whole_places(words, text), None)


def around_mark(text: str, answers: Iterable[str]) -> tuple[str, str, str]:
    """What comes before the first of `answers` that `text` holds, that answer, and what comes after.

    Nothing is marked if it stands there twice, since either may be said of something else.
    """
    places = next(filter(None, (list(whole_places(answer, text)) for answer in answers)), [])
    start, end = places[0] if len(places) == 1 else (len(text), len(text))
    return text[:start], text[start:end], text[end:]
