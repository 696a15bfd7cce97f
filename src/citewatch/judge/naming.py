"""How far one short text names the same thing as another, word by word."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from citewatch import lang
from citewatch.text.concepts import FAMILY, key_terms
from citewatch.text.scripts import ALL_HAN, HAN_REPEAT, KATAKANA, LONG_VOWEL
from citewatch.text.terms import content_words, fold, is_unspaced, stem
from citewatch.values.cells import FigureRow
from citewatch.values.numerals import plain
from citewatch.values.periods import without_period
from citewatch.values.scale import scale_note

_ASIDE = lang.pattern(
    r"\([^()]*\)|\[[^\[\]]*\]|\^\S+|(?<=[a-z]{3})\d(?=[\s,:]|$)"
    r"|(?<=,) (?:(?i:<figures.after_deducting>)|[^,]*[$€£¥] ?\d).*"
)
# `R&D` is one word, and `non-current` is not `current`.
_JOINED = re.compile(r"\b([A-Za-z]{1,2}(?=[&/][A-Za-z]\b)|[Nn]on(?=-))[&/-]([A-Za-z])")
_LINKED = lang.pattern(
    r"(?i)(?:(?P<listed>[&,]|\b<figures.listing> )|\b<spaced words.function> ) ?(?=(?P<word>\w+))"
)
_WITH_AMPERSAND = re.compile(r"\b[A-Za-z]{1,2}&[A-Za-z]\b")
_WHOLE = frozenset(word for text in lang.words("figures.whole") for word in content_words(text))
_TERM = lang.pattern(
    "(?P<current><periods.current>)|(?P<prior><periods.prior>)|<periods.numbered>", re.IGNORECASE
)
_COMPOUND = re.compile(f"[{ALL_HAN}{HAN_REPEAT}]+|[{KATAKANA}{LONG_VOWEL}]+")
_JOINED_WHOLE = lang.pattern("<unspaced figures.whole>")
_AMOUNT_ENDING = lang.pattern("(?<=..)<figures.amount_endings>$")
_RESULT = lang.pattern("<figures.results>")
_PLAIN = frozenset(word for text in lang.words("stating.plain") for word in content_words(text))
_NAMING = frozenset(lang.words("stating.naming"))
_WAYS = frozenset({"#rise", "#fall"})
_PAYING = lang.pattern("<signs.paying>")
NEGATIVE, POSITIVE, PAID_OUT = (
    lang.pattern(f"<whole signs.{name}>", re.IGNORECASE) for name in ("negative", "positive", "paid_out")
)
CALCULATION = lang.pattern("<whole figures.calculation>", re.IGNORECASE)
_LONGEST_ABBREVIATION = 6
_LONGEST_ENDING = 3
_FEW_WORDS = 8
# Among more words than this, some run has any three initials.
_LONGEST_NAME = 12
SYNONYM = 0.8


class Word(NamedTuple):
    text: str
    stem: str
    concept: str | None
    compounds: tuple[str, ...] = ()
    """Of a pair of characters, the names that it is a part of."""
    follows: str = ""
    """`and`, or `other` for any other function word."""
    has_ampersand: bool = False


class Naming(NamedTuple):
    text: str
    """Without its dates and scale."""
    words: tuple[Word, ...]
    asides: tuple[Word, ...]
    """Those in brackets, which a question may use and need not."""
    is_whole: bool
    """It says `total`, which is not among its words."""
    term: str
    """`current`, `prior` or a number, if it names a period by its place, as `prior year` and `第33期` do."""


@lru_cache(maxsize=32_768)
def naming_of(text: str) -> Naming:
    if note := scale_note(text):
        text = note.rest
    terms = {match.lastgroup or re.sub(r"\D", "", match[0]) for match in _TERM.finditer(plain(text))}
    term = terms.pop() if len(terms) == 1 else ""
    text = without_period(_TERM.sub(" ", plain(text)) if term else text)
    main = " ".join(_ASIDE.sub(" ", text).split()).strip(":,.- ")
    words, asides = words_in(main), words_in(" ".join(_ASIDE.findall(text)))
    own = tuple(word for word in words if word.text not in _WHOLE)
    is_whole = len(own) < len(words)
    if term:
        # Alone, it heads a column that a date may name as well.
        word = Word(f"#{term}", f"#{term}", None)
        own, asides = ((word, *own), asides) if own else (own, (word, *asides))
    return Naming(main, own, asides, is_whole, term)


def section_of(row: FigureRow) -> str:
    """The innermost label that names anything."""
    return next(
        (label for label in reversed(row.labels[-3:]) if not all(map(is_plain, naming_of(label).words))), ""
    )


@lru_cache(maxsize=32_768)
def is_plain(word: Word) -> bool:
    """It only says that a figure is reported, or that it rose or fell."""
    return word.text in _PLAIN or (key_terms(word.text) <= _WAYS and word.text not in _NAMING)


def as_signed(name: str, said: Sequence[Word], *, is_negative: bool) -> str:
    """A row's name in the words that were `said`: `spent` for `purchases` and, below zero, `loss` for `income`."""
    signs = [(NEGATIVE, POSITIVE), (POSITIVE, NEGATIVE)] if is_negative else []
    for mine, theirs in [(_PAYING, PAID_OUT), *signs]:
        word = next((word.text for word in said if mine.fullmatch(word.text)), None)
        if word and word not in naming_of(name).text.lower():
            name = theirs.sub(word, name)
    return name


def words_in(text: str) -> tuple[Word, ...]:
    # A few words do not show their language: by its `per`, `Earnings per share` would be Italian.
    language = "english" if text.isascii() and len(text.split()) <= _FEW_WORDS else None
    # No pair of characters reaches from `連結` into the name after it.
    text = _JOINED_WHOLE.sub(r" \g<0> ", text)
    words = map(_word, dict.fromkeys(content_words(_JOINED.sub(r"\1\2", text), language)))
    if runs := _COMPOUND.findall(fold(text)):
        return tuple(word._replace(compounds=_compounds(word, runs)) for word in words)
    links = {match["word"].lower(): "and" if match["listed"] else "other" for match in _LINKED.finditer(text)}
    abbreviations = {word.replace("&", "").lower() for word in _WITH_AMPERSAND.findall(text)}
    return tuple(
        word._replace(follows=links.get(word.text, ""), has_ampersand=word.text in abbreviations)
        for word in words
    )


def _compounds(word: Word, runs: Sequence[str]) -> tuple[str, ...]:
    return tuple(_RESULT.sub("±", _AMOUNT_ENDING.sub("", run)) for run in runs if word.text in run)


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
            fit = 1.0 if _are_one_word(word, candidate) else SYNONYM * is_synonym
            if fit and not _are_of_other_names(word, candidate):
                mine[one], theirs[other] = max(mine[one], fit), max(theirs[other], fit)
    for short, long, of_short, of_long in ((asked, words, mine, theirs), (words, asked, theirs, mine)):
        for index, word in enumerate(short):
            if (
                not of_short[index]
                and len(long) <= _LONGEST_NAME
                and (spelt := _spelt_out(word.text, word.has_ampersand, tuple(long)))
            ):
                of_short[index] = 1.0
                of_long[spelt] = [1.0] * (spelt.stop - spelt.start)
    return mine, theirs


def only_resembles(asked: str, name: str) -> bool:
    """Whether all that they share is pairs of characters from different names."""
    mine, theirs = naming_of(asked).words, naming_of(name).words
    shared = {word.text for word in mine} & {word.text for word in theirs}
    return bool(shared) and not any(matches(mine, theirs)[0])


def _are_one_word(one: Word, other: Word) -> bool:
    """A stem also joins `capital` and `capitalized`, which differ by more than an ending."""
    return one.stem == other.stem and abs(len(one.text) - len(other.text)) <= _LONGEST_ENDING


def _are_of_other_names(one: Word, other: Word) -> bool:
    """`営業利益` and `経常利益` share a pair. Two names are akin only if one has all of the other, in order."""
    if one.text != other.text and one.text in one.compounds and other.text in other.compounds:
        return False  # Whole words, and synonyms.
    pairs = [sorted(pair, key=len) for pair in product(one.compounds, other.compounds)]
    return bool(pairs) and not any(_is_within(short, long) for short, long in pairs)


def _is_within(short: str, long: str) -> bool:
    rest = iter(long)
    return all(character in rest for character in short)


@lru_cache(maxsize=65_536)
def _spelt_out(short: str, has_ampersand: bool, words: tuple[Word, ...]) -> slice | None:
    """The words in a row whose beginnings make up `short`, as in `EPS` and `capex`."""
    if not (3 - has_ampersand <= len(short) <= _LONGEST_ABBREVIATION and short.isascii() and short.isalpha()):
        return None
    for first in (index for index, word in enumerate(words) if short[0] in _initials(word)):
        for last in range(first + 2, min(len(words), first + len(short) + 1) + 1):
            run = words[first:last]
            # `Earnings per common share` is still EPS.
            runs = [run, *(run[:at] + run[at + 1 :] for at in range(1, len(run) - 1) if len(run) > 3)]
            is_listed = run[-1].follows == "and" and run[0].text[0] == short[0]
            if (is_listed or not has_ampersand) and any(_is_made_of(short, each) for each in runs):
                return slice(first, last)
    return None


def _is_made_of(short: str, words: Sequence[Word]) -> bool:
    if len(short) == len(words) and all(
        letter in _initials(word) for letter, word in zip(short, words, strict=True)
    ):
        return True
    cuts = range(2, len(short) - 1) if len(words) == 2 and not words[1].follows else ()
    return any(
        words[0].text.startswith(short[:cut]) and words[1].text.startswith(short[cut:]) for cut in cuts
    )


@lru_cache(maxsize=32_768)
def _initials(word: Word) -> str:
    """Its synonyms' too: `income per share` is EPS."""
    synonyms = lang.words(f"concepts.measure.{word.concept[1:]}", "en") if word.concept else []
    return "".join(each[0] for each in (word.text, *synonyms) if " " not in each)
