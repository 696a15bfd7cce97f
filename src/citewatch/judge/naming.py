"""How far one short text names the same thing as another, word by word."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from citewatch import lang
from citewatch.text.concepts import FAMILY, key_terms
from citewatch.text.terms import content_words, is_unspaced, stem
from citewatch.values.periods import without_period
from citewatch.values.scale import scale_note

_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\^\S+|(?<=[a-z]{3})\d\b")
_JOINED = re.compile(r"\b([A-Za-z]{1,2})[&/]([A-Za-z])\b")
_WHOLE = frozenset(word for text in lang.words("figures.whole") for word in content_words(text))
_LONGEST_ABBREVIATION = 6
SYNONYM = 0.8


class Word(NamedTuple):
    text: str
    stem: str
    concept: str | None


class Naming(NamedTuple):
    text: str
    """Without its dates and scale."""
    words: tuple[Word, ...]
    asides: tuple[Word, ...]
    """Those in brackets, which a question may use and need not."""
    is_whole: bool
    """It says `total`, which is not among its words."""


@lru_cache(maxsize=32_768)
def naming_of(text: str) -> Naming:
    if note := scale_note(text):
        text = note.rest
    text = without_period(text)
    main = " ".join(_ASIDE.sub(" ", text).split()).strip(":,.- ")
    words, asides = _words(main), _words(" ".join(_ASIDE.findall(text)))
    own = tuple(word for word in words if word.text not in _WHOLE)
    return Naming(main, own, asides, len(own) < len(words))


def _words(text: str) -> tuple[Word, ...]:
    return tuple(map(_word, dict.fromkeys(content_words(_JOINED.sub(r"\1\2", text)))))


@lru_cache(maxsize=32_768)
def _word(text: str) -> Word:
    concept = next((term for term in key_terms(text) if FAMILY.get(term) == "measure"), None)
    return Word(text, text if is_unspaced(text) else stem(text), concept)


def matches(asked: Sequence[Word], words: Sequence[Word]) -> tuple[list[float], list[float]]:
    """For each word of either, how well the other has it: 1 for the same stem or its abbreviation."""
    mine, theirs = [0.0] * len(asked), [0.0] * len(words)
    for one, word in enumerate(asked):
        for other, candidate in enumerate(words):
            is_synonym = word.concept is not None and word.concept == candidate.concept
            fit = 1.0 if word.stem == candidate.stem else SYNONYM * is_synonym
            mine[one], theirs[other] = max(mine[one], fit), max(theirs[other], fit)
    for short, long, of_short, of_long in ((asked, words, mine, theirs), (words, asked, theirs, mine)):
        for index, word in enumerate(short):
            if not of_short[index] and (spelt := _spelt_out(word.text, tuple(each.text for each in long))):
                of_short[index] = 1.0
                of_long[spelt] = [1.0] * (spelt.stop - spelt.start)
    return mine, theirs


@lru_cache(maxsize=65_536)
def _spelt_out(short: str, words: tuple[str, ...]) -> slice | None:
    """The words in a row whose beginnings make up `short`, as in `EPS` and `capex`."""
    if not (2 <= len(short) <= _LONGEST_ABBREVIATION and short.isascii() and short.isalpha()):
        return None
    for first in range(len(words)):
        for last in range(first + 2, min(len(words), first + len(short) + 1) + 1):
            run = words[first:last]
            # `Earnings per common share` is still EPS.
            runs = [run, *(run[:at] + run[at + 1 :] for at in range(1, len(run) - 1) if len(run) > 3)]
            if any(_is_made_of(short, each) for each in runs):
                return slice(first, last)
    return None


def _is_made_of(short: str, words: Sequence[str]) -> bool:
    if short == "".join(word[0] for word in words):
        return True
    cuts = range(2, len(short) - 1) if len(words) == 2 else ()
    return any(words[0].startswith(short[:cut]) and words[1].startswith(short[cut:]) for cut in cuts)
