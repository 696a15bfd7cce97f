"""Names, as far as their letters show them: capitals, katakana, and codes such as A380."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from citewatch import lang
from citewatch.text.languages import language_of
from citewatch.text.patterns import Pattern
from citewatch.text.scripts import FIRST_KATAKANA, KATAKANA, LONG_VOWEL
from citewatch.text.terms import fold

_LETTER = r"(?:(?=[\0-\u0dff])[^\W_])"
_WORD = Pattern(rf"(?:[A-Z]\.){{1,5}}[A-Z](?:\.|\b)|{_LETTER}+|[{KATAKANA}][{KATAKANA}{LONG_VOWEL}]{{2,}}")
_JOIN = lang.pattern(r"[ ・=-]|'|(?<=\b[A-Z])\. ?| <names.joints> ")
_OPENS_SENTENCE = Pattern(r"(?:^|[.!?:|\n])[\s\"'“‘(\[*#¿¡-]*$")
_CAPITAL_NEXT = Pattern(r" [A-Z]")
_AROUND = 100
OPENERS = frozenset(lang.words("names.openers"))
"""Words that have a capital only because they open a sentence."""


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    start: int
    end: int
    words: tuple[str, ...]
    sure: bool
    """False for katakana and a lone word that opens a sentence: those may be ordinary words."""
    kind = "name"


def find_names(text: str) -> list[Name]:
    """The names in `text`, which is `plain`."""
    runs: list[list[re.Match[str]]] = []
    for match in _WORD.finditer(text):
        word = match[0]
        if word[0].isdecimal() or (word.islower() and word.isalpha()):
            continue
        if word.lower() in OPENERS and (len(word) == 1 or not word.isupper()):
            if runs and _ends_a_name(text, runs[-1][-1], match):
                runs[-1].append(match)
            continue
        if not (word.lower() != word or word[0] >= FIRST_KATAKANA or not word.isalpha()):
            continue
        if runs and _JOIN.fullmatch(text, runs[-1][-1].end(), match.start()):
            runs[-1].append(match)
        else:
            runs.append([match])
    return [name for run in runs if (name := _name(text, run)).words]


def _ends_a_name(text: str, before: re.Match[str], word: re.Match[str]) -> bool:
    """Whether a common word has its capital from the name before it: `Apocalypse Now`."""
    follows = text[before.end() : word.start()] == " " and len(word[0]) > 1 and word[0].istitle()
    # In `the Harvard Dr Holt` or `Prices Are Up`, it belongs with what comes after.
    if not follows or _CAPITAL_NEXT.match(text, word.end()):
        return False
    return capitals_show_names(text[max(0, word.start() - _AROUND) : word.end() + _AROUND])


def capitals_show_names(text: str) -> bool:
    """They do not in German, or In A Title."""
    is_title = all(word[0].isupper() for word in text.split() if word[0].isalpha())
    return not is_title and language_of(text) != "german"


def capitalised_runs(text: str) -> list[tuple[int, int]]:
    """Where words have a capital that only a name can explain, whatever the words are."""
    runs: list[tuple[int, int]] = []
    for word in _WORD.finditer(text) if capitals_show_names(text) else ():
        if word[0][0].isupper() and not _OPENS_SENTENCE.search(text[: word.start()].rstrip("\"'“‘")):
            goes_on = runs and runs[-1][1] + 1 == word.start()
            runs.append((runs.pop()[0] if goes_on else word.start(), word.end()))
    return runs


def _name(text: str, run: list[re.Match[str]]) -> Name:
    start, end, first = run[0].start(), run[-1].end(), run[0][0]
    opens = first.istitle() and first.isalpha() and _OPENS_SENTENCE.search(text[max(0, start - 6) : start])
    words = tuple(_name_key(match[0]) for match in run if len(match[0]) > 1)
    return Name(
        text[start:end], start, end, words, sure=len(run) > 1 or not (opens or first[0] >= FIRST_KATAKANA)
    )


def _name_key(word: str) -> str:
    """One spelling for Zürich and ZURICH, U.S. and US, サーバー and サーバ."""
    return fold(word.replace(".", "").rstrip(LONG_VOWEL))


def is_name_on(name: Name, page: str) -> bool:
    """Any word has a capital when it opens a sentence. Its page shows whether it has one elsewhere too."""
    if name.sure or not name.text.istitle():
        return name.sure
    word = re.escape(name.text)
    return bool(re.search(rf"{word}\b(?<=[a-z,] {word})", page)) and name.text.lower() not in page


def are_namesakes(one: Iterable[str], other: Iterable[str]) -> bool:
    """Whether two names, given as words, belong to different things of one kind.

    The Aster Bridge and the Birch Bridge do. Curie and Marie Curie may be one person.
    """
    mine, theirs = set(one), set(other)
    return bool(mine & theirs and mine - theirs and theirs - mine)


class Mentions:
    """The words of a text, for asking whether it mentions a name."""

    def __init__(self, text: str) -> None:
        self._words = {_name_key(word) for word in _WORD.findall(text)}
        self._stems = {word[:-cut] for word in self._words for cut in (1, 2, 3) if len(word) - cut >= 4}
        self._initials = {_initials(name) for name in find_names(text) if len(name.words) > 1}
        self._katakana = " ".join(word for word in self._words if word >= FIRST_KATAKANA)

    def has_word(self, word: str) -> bool:
        """Endings are forgiven: Japan is in `Japanese`, and Italy in `Italian`."""
        if (
            word in self._words
            or word in self._initials
            or (word >= FIRST_KATAKANA and word in self._katakana)
        ):
            return True
        stems = [word[:-cut] for cut in (1, 2, 3) if len(word) - cut >= 4]
        return word.isalpha() and (
            word in self._stems
            or any(stem in self._words for stem in stems)
            or (len(word) > 4 and word[-1] in "aeoy" and word[:-1] in self._stems)
        )

    def has(self, name: Name) -> bool:
        return all(map(self.has_word, name.words)) or (len(name.words) > 1 and _initials(name) in self._words)


def _initials(name: Name) -> str:
    return "".join(word[0] for word in name.words)
