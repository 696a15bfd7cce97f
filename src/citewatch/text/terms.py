"""The terms by which texts are matched: stems, and character pairs in scripts without spaces."""

import re
import unicodedata
from functools import cache, lru_cache
from operator import add

import Stemmer

from citewatch import lang
from citewatch.text.languages import FUNCTION_WORDS, IRREGULAR, language_of
from citewatch.text.patterns import Pattern
from citewatch.text.scripts import HIRAGANA_BLOCK, MATCHED_IN_PAIRS, has_kana

# Python does not count the vowel signs of Indian scripts as letters.
LETTER = f"(?:[^\\W_{MATCHED_IN_PAIRS}]|[\u0900-\u0963\u0971-\u0dff])"
WORD = f"{LETTER}+(?:(?<=\\d)\\.\\d+)*(?:(?<=\\b[cf])(?:\\+\\+|#))?"
_TOKEN = re.compile(f"([{MATCHED_IN_PAIRS}]+)|({WORD})")
_HAS_UNSPACED = re.compile(f"[{MATCHED_IN_PAIRS}]")
_UNSPACED_RUN = re.compile(f"[{MATCHED_IN_PAIRS}]+")
_ACCENTED = re.compile(
    "[\u00ad\u00e0-\u024f\u0300-\u036f\u0390-\u03ce\u0451\u064b-\u0652\u1e00-\u1eff\u200b]"
)
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}(?!\d))")

_JAPANESE_GRAMMAR = lang.pattern(f"<words.grammar_with_kana>|[{HIRAGANA_BLOCK}]+")
_OTHER_GRAMMAR = lang.pattern("<words.grammar>")
_SCRIPT_STEMMERS = (
    ("\u0370", "\u03ff", "greek"),
    ("\u0400", "\u04ff", "russian"),
    ("\u0600", "\u06ff", "arabic"),
    ("\u0900", "\u097f", "hindi"),
    ("\u0b80", "\u0bff", "tamil"),
)


def terms(text: str, language: str = "english") -> list[str]:
    """`language` picks the stemmer for Latin letters; texts that are to be compared need the same one."""
    found: list[str] = []
    grammar = _grammar(text)
    for run, word in _TOKEN.findall(fold(text)):
        if word:
            found.append(stem(word, language))
        else:
            found.extend(_pairs(run))
            found.extend(piece for piece in grammar.split(run) if len(piece) == 1 and piece != run)
    return found


def content_terms(text: str, language: str = "english") -> list[str]:
    """The terms that carry meaning: no function words or question words. Negations stay."""
    return [word if is_unspaced(word) else stem(word, language) for word in content_words(text)]


def content_words(text: str, language: str | None = None) -> list[str]:
    """Those terms before stemming."""
    found: list[str] = []
    grammar, function_words = _grammar(text), _function_words(language or language_of(text))
    for run, word in _TOKEN.findall(fold(text)):
        if run:
            found.extend(pair for piece in grammar.split(run) if piece for pair in _pairs(piece))
        elif word not in function_words or _is_acronym(word, text):
            found.append(word)
    return found


def spaced_in_pairs(text: str) -> str:
    """For an index that splits at spaces. A run's last character stands alone too, so each one opens a word."""
    if text.isascii():
        return text
    return _UNSPACED_RUN.sub(lambda run: f" {' '.join(map(add, run[0], run[0][1:]))} {run[0][-1]} ", text)


def fold(text: str) -> str:
    """`text` without what a match ignores: case, width, accents and the commas in 1,200."""
    if text.isascii():
        return _THOUSANDS.sub("", text.lower())
    text = unicodedata.normalize("NFKC", text).casefold()
    return _THOUSANDS.sub("", _ACCENTED.sub(lambda letter: _unaccented(letter[0]), text))


@lru_cache(maxsize=50_000)
def stem(word: str, language: str = "english") -> str:
    """The term for one folded word."""
    language = next((name for low, high, name in _SCRIPT_STEMMERS if low <= word[0] <= high), language)
    if language == "english":
        word = IRREGULAR.get(word, word)
    # A stemmer cannot be shared between threads, and is cheap to make.
    return str(Stemmer.Stemmer(language, 0).stemWord(word)) or word


def is_unspaced(text: str) -> bool:
    """Whether `text` has any script that is matched by character pairs."""
    return bool(_HAS_UNSPACED.search(text))


def _pairs(run: str) -> list[str]:
    return [run[i : i + 2] for i in range(max(1, len(run) - 1))]


def _grammar(text: str) -> Pattern:
    return _JAPANESE_GRAMMAR if has_kana(text) else _OTHER_GRAMMAR


def _is_acronym(word: str, text: str) -> bool:
    """WHO and IT are names, unless the whole text shouts."""
    return word in ("who", "it") and word.upper() in text and not text.isupper()


@cache
def _unaccented(letter: str) -> str:
    return "".join(part for part in unicodedata.normalize("NFD", letter) if part.isalpha())


@cache
def _function_words(language: str) -> frozenset[str]:
    return frozenset(map(fold, FUNCTION_WORDS[language]))
