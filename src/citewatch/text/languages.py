"""The function words of the languages written with spaces, and which of them a text is in."""

import re
import unicodedata

from citewatch import lang

# Keyed by the name of the language's stemmer. On a tie, the earlier language wins.
FUNCTION_WORDS = {
    language.name: frozenset(words)
    for language in lang.languages()
    if (words := lang.words("words.function", language.code))
}

PRONOUN = lang.pattern("<whole words.pronouns>", re.IGNORECASE)
"""A word that points back at something named before."""

# English forms that a stemmer leaves apart. Those that are also other words (found, left, saw) are left out.
_IRREGULAR = """become became, begin began begun, break broke broken, bring brought, build built, buy bought,
    catch caught, child children, choose chose chosen, come came, draw drew drawn, drive drove driven,
    eat ate eaten, fall fell fallen, fight fought, fly flew flown, freeze froze frozen, get got, give gave given,
    go went gone goes, grow grew grown, hold held, keep kept, know knew known, lead led, lose lost, make made,
    man men, mean meant, meet met, pay paid, rise risen, run ran, say said, sell sold, send sent, shoot shot,
    show shown, sing sang sung, sink sank sunk, speak spoke spoken, spend spent, stand stood, take took taken,
    teach taught, throw threw thrown, wear wore worn, win won, woman women, write wrote written"""
_BRITISH = """aluminum aluminium, analyze analyse, behavior behaviour, catalog catalogue, center centre,
    color colour, defense defence, favorite favourite, fiber fibre, flavor flavour, gray grey, harbor harbour,
    kilometer kilometre, labor labour, license licence, liter litre, meter metre, neighbor neighbour,
    organization organisation, program programme, theater theatre"""
IRREGULAR = {form: forms[0] for forms in map(str.split, _IRREGULAR.split(",")) for form in forms[1:]} | {
    british + plural: american + plural
    for american, british in map(str.split, _BRITISH.split(","))
    for plural in ("", "s")
}

_WORD = re.compile(r"(?:[^\W\d_]|[\u0900-\u0963])+")
_NOT_LATIN = re.compile(r"[^\W\d_a-z\u00c0-\u024f\u1e00-\u1eff]")
_SAMPLE = 1000
_MANY_WORDS = 30


def language_of(text: str) -> str:
    """The language whose function words `text` uses most. English if it uses none."""
    words = _WORD.findall(_sample(text))
    best = max(FUNCTION_WORDS, key=lambda language: sum(map(FUNCTION_WORDS[language].__contains__, words)))
    # A synopsis (`-z`, `-o`) or a column of `no` has a language's word or two, and none of its prose.
    found = {word for word in FUNCTION_WORDS[best].intersection(words) if len(word) > 1}
    is_chance = len(words) >= _MANY_WORDS and len(found) < 3 and all(map(str.isascii, words))
    return "english" if best == "english" or is_chance or _is_a_value(found, text) else best


def _is_a_value(found: set[str], text: str) -> bool:
    """Whether the one function word found joins nothing, since it ends a cell or a label: `Vehicle: Van`."""
    sample = _sample(text)
    # A word that is given alone and in small letters is only being looked up.
    if len(found) != 1 or not (word := min(found)).isascii() or text == word:
        return False
    return not re.search(rf"\b{word}\b(?![;:\n]|\Z)", sample)


def is_english(text: str) -> bool:
    """Whether a model that knows only English can read `text`. Bare keywords count as English."""
    sample = _sample(text)
    words = _WORD.findall(sample)
    if len(_NOT_LATIN.findall(sample)) > 0.15 * sum(map(len, words)) or language_of(text) != "english":
        return False
    # Accents with next to no English function words: a language that has no list here.
    accented = sum(not word.isascii() for word in words)
    return accented <= sum(word in FUNCTION_WORDS["english"] for word in words)


def _sample(text: str) -> str:
    return unicodedata.normalize("NFKC", text[:_SAMPLE]).lower()
