"""A question as keywords, for engines that match words and not meaning."""

import re
import unicodedata

from citewatch.tasks.text.terms import content_terms

MOST_KEYWORDS = 12

# Only scripts that point to one language, or to one far larger than the rest. Kana comes before Han.
_SCRIPTS = {
    "ja": "\u3041-\u30fa",
    "ko": "\uac00-\ud7a3",
    "zh": "\u4e00-\u9fff",
    "uk": "іїєґ",
    "ru": "\u0410-\u044f",
    "fa": "پچژگکی",
    "ar": "\u0621-\u064a",
    "he": "\u05d0-\u05ea",
    "el": "\u0386-\u03ce",
    "hi": "\u0904-\u0939",
    "bn": "\u0985-\u09b9",
    "ta": "\u0b85-\u0bb9",
    "th": "\u0e01-\u0e2e",
}
_HIRAGANA = "\u3041-\u3096"
_PARTICLE = "(?:とは|って|[のはがをにでとも])"
# Japanese writes its grammar in hiragana. What stays is a word that opens the question, and a noun's ending.
_JAPANESE_OPENING = re.compile(
    f"(?!いつ|どこ|だれ|なぜ|なに|なん|ど[のれんうち])([{_HIRAGANA}]{{3,12}}?){_PARTICLE}"
)
_JAPANESE_GRAMMAR = re.compile(
    f"(?<=[\u4e00-\u9fff])([さみりきちえけめ]|きさ)(?={_PARTICLE})[{_HIRAGANA}]+"
    f"|(?<![\u4e00-\u9fff])[\u4e00-\u9fff](?!{_PARTICLE}|[さみりきちえけめ]{_PARTICLE}|きさ)[{_HIRAGANA}]+"
    f"|[{_HIRAGANA}]+|何[\u4e00-\u9fff]?|誰"
)
_CHINESE_GRAMMAR = re.compile(
    "为什么|為什麼|什么时候|什麼時候|什么|什麼|多少|哪[里裡个個些一]?|怎[么麼][样樣]?|如何|[是的吗嗎呢谁誰]"
)
_SEPARATORS = re.compile(r"[\s?!;\"“”()\[\]{}「」『』、。¿¡؟*~]+|,(?!\d)")


def language_of_script(text: str) -> str:
    """The language that the question's letters point to. A foreign name in an English question does not."""
    text = unicodedata.normalize("NFKC", text)
    latin_words = len(re.findall(r"\b[a-z]{2,}\b", text, re.ASCII))
    foreign_letters = len(re.findall(f"[{''.join(_SCRIPTS.values())}]", text))
    asks_in_english = re.match(r"(?i)\s*(wh(at|o|en|ere|ich|y)|how|is|are|does|did)\b", text)
    if asks_in_english or foreign_letters <= latin_words:
        return "en"
    return next(language for language, letters in _SCRIPTS.items() if re.search(f"[{letters}]", text))


def keywords(text: str) -> list[str]:
    """The words that carry meaning, as they were typed and in their order. Never none."""
    spaced = _without_grammar(unicodedata.normalize("NFKC", text))
    words = [re.sub("['’]s$", "", word).strip(".:'‘’-") for word in _SEPARATORS.split(spaced) if word]
    # A capital inside the question marks a name, however common the word: The Who, US, May.
    kept = [
        word
        for place, word in enumerate(words)
        if content_terms(word) or (place and len(word) > 1 and word[0].isupper() and not text.isupper())
    ]
    return list(dict.fromkeys(kept))[:MOST_KEYWORDS] or text.split()[:MOST_KEYWORDS]


def _without_grammar(text: str) -> str:
    language = language_of_script(text)
    if language == "ja":
        opening = _JAPANESE_OPENING.match(text)
        return f"{opening[1] if opening else ''} " + _JAPANESE_GRAMMAR.sub(r"\1 ", text)
    return _CHINESE_GRAMMAR.sub(" ", text) if language == "zh" else text
