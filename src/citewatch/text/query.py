"""A question's terms, and finding them in a text without splitting all of it into words."""

import re
from itertools import takewhile

from citewatch.text.concepts import key_terms
from citewatch.text.languages import IRREGULAR, language_of
from citewatch.text.terms import LETTER, WORD, content_terms, fold, is_unspaced, stem, terms

MAX_TERMS = 64
# Pairs that take in a particle say little alone, but hold a Japanese or Chinese phrase together.
_GRAMMAR_WEIGHT = 0.4
_WORD = re.compile(WORD)


class QueryTerms:
    def __init__(self, question: str, language: str | None = None) -> None:
        self.language = language or language_of(question)
        self.meaning = key_terms(question, self.language)
        every = terms(question, self.language)
        self.content = list(dict.fromkeys(content_terms(question, self.language) or every))[:MAX_TERMS]
        grammar = [term for term in every if is_unspaced(term) and term not in self.content][:MAX_TERMS]
        self.weights = dict.fromkeys(self.content, 1.0) | dict.fromkeys(grammar, _GRAMMAR_WEIGHT)
        self._pairs = [term for term in self.weights if is_unspaced(term)]
        words = [word for word in _WORD.findall(fold(question)) if stem(word, self.language) in self.weights]
        words += [form for form, verb in IRREGULAR.items() if stem(verb) in self.weights]
        words += [IRREGULAR[word] for word in words if word in IRREGULAR]
        openings = {_opening(word, self.language) for word in words}
        shortest = [
            one for one in openings if not any(one != two and one.startswith(two) for two in openings)
        ]
        self._words = [(opening, _words_that_open_with(opening)) for opening in sorted(shortest)]

    def count(self, text: str) -> dict[str, int]:
        """How often `text` has each of the question's terms that it has at all."""
        text = fold(text)
        counts = {pair: text.count(pair) for pair in self._pairs if pair in text}
        for opening, pattern in self._words:
            if opening in text:
                for word in pattern.findall(text):
                    if (term := stem(word, self.language)) in self.weights:
                        counts[term] = counts.get(term, 0) + 1
        return counts


def _opening(word: str, language: str) -> str:
    """The letters with which every form of `word` begins."""
    if language in ("arabic", "indonesian"):
        return ""  # Their stemmers remove prefixes too.
    pairs = zip(word, stem(word, language), strict=False)
    shared = "".join(letter for letter, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)) or word
    letters = re.split(r"[.+#]", shared)[0]
    # A stem's last letter may differ between forms: make and making, city and cities.
    return letters[:-1] if len(letters) > 3 and letters[-1] in "eiy" else letters


def _words_that_open_with(opening: str) -> re.Pattern[str]:
    if not opening:
        return _WORD
    # The literal comes first, since `re` can then skip to it.
    literal = re.escape(opening)
    not_a_fraction = rf"(?<!\d\.{literal})" if opening.isdigit() else ""
    return re.compile(f"{literal}(?<!{LETTER}{literal}){not_a_fraction}{WORD.replace('+', '*', 1)}")
