"""What a text means, whichever words say it, and the words that make it another thing."""

import re
from functools import lru_cache

from citewatch import lang
from citewatch.text.patterns import Pattern, any_of
from citewatch.text.scripts import A_PARTICLE, FIRST_KANA, has_kana
from citewatch.text.terms import content_terms, fold

_LISTS = [(name.partition("."), words) for name, words in lang.table("concepts").items()]
FAMILY = {f"#{concept}": "" if family == "other" else family for (family, _, concept), _ in _LISTS}
# Each word or beginning, to its concept. A filler has none, and an opposite starts with `not`.
_MEANINGS: dict[str, str] = {
    word: meaning
    for meaning, words in (
        ("", lang.words("words.fillers")),
        *((f"#{concept}", words) for (_, _, concept), words in _LISTS),
        *((f"not#{concept}", words) for concept, words in lang.table("opposites").items()),
    )
    for word in words
}
_PHRASES = any_of(word for word in _MEANINGS if word < FIRST_KANA and not word.rstrip("*").isalpha())
_LATIN = Pattern(rf"(?:{_PHRASES})(?![a-z])|[a-z]+")
_UNSPACED = Pattern(lambda: any_of(word for word in _MEANINGS if not word.isascii()))
_LONGEST_BEGINNING = max(len(word) for word in _MEANINGS if word[-1] == "*")


@lru_cache(maxsize=8192)
def key_terms(text: str, language: str = "english") -> frozenset[str]:
    """The terms that `text` means: `#length` for each way to say that, and no fillers."""
    meanings, rest = _read(text)
    concepts = {meaning.removeprefix("not") for meaning in meanings if meaning}
    terms = content_terms(rest, language)
    # The vocabulary serves every language, and in German this word is an article.
    return frozenset(concepts.union("#death" if term == "die" else term for term in terms))


def has_opposite(text: str) -> bool:
    """Whether `text` denies by a word such as `unsupported`."""
    return any(meaning.startswith("not") for meaning in _read(text)[0])


def of_family(terms: frozenset[str], family: str) -> frozenset[str]:
    return frozenset(term for term in terms if FAMILY.get(term) == family)


def exclude_each_other(one: frozenset[str], other: frozenset[str]) -> bool:
    """Whether both have concepts of some family, and share none of them."""
    families = {FAMILY.get(term) for term in one} & {FAMILY.get(term) for term in other}
    return any(family and of_family(one, family).isdisjoint(other) for family in families)


def _read(text: str) -> tuple[list[str], str]:
    """The meanings of the known words of `text`, and the text without those."""
    meanings = []

    def take(match: re.Match[str]) -> str:
        meaning = _meaning(match[0])
        if meaning is None:
            return match[0]
        meanings.append(meaning)
        return " "

    folded = fold(text)
    rest = _LATIN.sub(take, folded)
    if rest and max(rest) >= FIRST_KANA:
        # Kana tell Japanese from Chinese, so one stays even if all were in the words taken out.
        rest = _UNSPACED.sub(take, rest) + (f" {A_PARTICLE}" if has_kana(folded) else "")
    return meanings, rest


@lru_cache(maxsize=20_000)
def _meaning(word: str) -> str | None:
    beginnings = (f"{word[:end]}*" for end in range(min(len(word), _LONGEST_BEGINNING), 2, -1))
    return next((_MEANINGS[each] for each in (word, *beginnings) if each in _MEANINGS), None)
