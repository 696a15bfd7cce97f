"""A question as keywords, for engines that match words and not meaning."""

import re

from citewatch import lang
from citewatch.tasks.search.language import CHINESE_GRAMMAR
from citewatch.text.scripts import HAN, HIRAGANA

MOST_KEYWORDS = 12

# Japanese writes its grammar in hiragana. What stays is a word that opens the question, and a noun's ending.
_JAPANESE_OPENING = lang.pattern("<ja keywords.opening>", hiragana=HIRAGANA)
_JAPANESE_GRAMMAR = lang.pattern("<ja keywords.grammar>", hiragana=HIRAGANA, han=HAN)
# A star that ends a word is part of a name, as in A*. A pair round words is emphasis.
_EMPHASIS = re.compile(r"(?<![\w*])(\*+)(\w[^*]*)\1")
_SEPARATORS = re.compile(
    r"[\s?!;\"“”()\[\]{}「」『』、。，？！（）¿¡؟~]+|,(?!\d)|(?<!\w)\*+|\*+(?=[a-zA-Z\d])"
)


def keywords(text: str, language: str) -> list[str]:
    """The words that carry meaning, as they were typed and in their order. Never none."""
    function_words = frozenset(lang.words("words.function", language))
    pieces = _SEPARATORS.split(_without_grammar(_EMPHASIS.sub(r"\2", text), language))
    words = [word for piece in pieces if (word := re.sub("['’]s$", "", piece).strip(".:'‘’-"))]
    shouted = text.isascii() and text.isupper()
    kept = [
        word
        for before, word in zip(["", *words], words, strict=False)
        if word.lower() not in function_words or (_is_name(word, before, function_words) and not shouted)
    ]
    return list(dict.fromkeys(kept))[:MOST_KEYWORDS] or text.split()[:MOST_KEYWORDS]


def _is_name(word: str, before: str, function_words: frozenset[str]) -> bool:
    """Capitals mark a name, however common the word: WHO, The Who inside a sentence, or the A of vitamin A."""
    if len(word) == 1:
        return word.isupper() and bool(before) and before.lower() not in function_words
    return word.isupper() or (bool(before) and word[0].isupper())


def _without_grammar(text: str, language: str) -> str:
    if language == "ja":
        opening = _JAPANESE_OPENING.match(text)
        return f"{opening[1] if opening else ''} " + _JAPANESE_GRAMMAR.sub(r"\1 ", text)
    return CHINESE_GRAMMAR.sub(" ", text) if language == "zh" else text
