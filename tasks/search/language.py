"""The language of a question, for an engine that has an edition in each."""

import locale
import os
import re
import threading
from functools import cache
from importlib import import_module
from typing import Any

from citewatch import lang
from citewatch.text.scripts import HAN, HANGUL, HIRAGANA, KANA

CHINESE_GRAMMAR = lang.pattern("<zh keywords.grammar>")
_ONE_LANGUAGE = {"ja": KANA, "ko": HANGUL}
_QUESTION_WORDS = "wh(?:at|o|en|ere|ich|y)|how"
# With a capital, inside a sentence, such a word is part of a name.
_ASKS_IN_ENGLISH = re.compile(
    rf"^\s*(?i:are|does|did|can|could|should|would|were|{_QUESTION_WORDS})\b|\b(?:{_QUESTION_WORDS})\b"
)
_NOT_LATIN = re.compile(r"[^\W\d_a-zA-Z\u00c0-\u024f\u1e00-\u1eff]")

# The detector knows more, but on a few words the dialects and rare languages take their neighbours' share.
_LARGE = "ar bg bn cs da de el en es fa fi fr he hi hu id it nl no pl pt ro ru sv ta th tr uk vi"
_SMALLER = """af am az be ca et eu gl gu hr hy is ka kk km kn lo lt lv mk ml
mn mr ms my ne pa si sk sl sq sr sw te tl ur uz"""
_PRIORS = dict.fromkeys(_SMALLER.split(), 0.3) | dict.fromkeys(_LARGE.split(), 1.0) | {"en": 3.0}
_LOCALE_PRIOR = 4.0
# Without an accent to show otherwise, a few names and terms are most often an English query.
_SURE = 0.6
_loading = threading.Lock()


def question_language(text: str) -> str:
    """The language's code. The detector takes most of a second to load, so plain cases do without it."""
    return evident_language(text) or _detected(text)


def evident_language(text: str) -> str | None:
    """What the script or an English question word shows. A foreign name in an English question does not count."""
    if _ASKS_IN_ENGLISH.search(text) and not re.search(f"[{HIRAGANA}]", text[-4:]):
        return "en"
    if not _is_other_script(text):
        return None
    for language, letters in _ONE_LANGUAGE.items():
        if re.search(f"[{letters}]", text):
            return language
    han = "".join(re.findall(f"[{HAN}]", text))
    return _japanese_or_chinese(han) if han else None


def user_language() -> str | None:
    names = [os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG")]
    if os.name == "nt":
        import ctypes

        names.append(locale.windows_locale.get(vars(ctypes)["windll"].kernel32.GetUserDefaultUILanguage()))
    language = re.split("[_.@-]", next(filter(None, names), ""))[0].lower()
    return {"nb": "no", "nn": "no"}.get(language, language) or None


def _is_other_script(text: str) -> bool:
    return len(_NOT_LATIN.findall(text)) > len(re.findall(r"\b[a-z]{2,}\b", text, re.ASCII))


def _japanese_or_chinese(han: str) -> str:
    """Detectors call all text without kana Chinese. Each country's character set tells more."""
    japanese, simplified, traditional = (_encoded(han, name) for name in ("euc_jp", "gb2312", "big5"))
    # Japanese has 的 and 誰 in words of its own, so they decide only where the characters and the locale do not.
    if not japanese or not (simplified or traditional):
        return "ja" if japanese else "zh"
    if (own := user_language()) in ("ja", "zh"):
        return own
    is_everyday_japanese = max(japanese[::2]) < 0xD0  # The first level of JIS X 0208.
    return "ja" if is_everyday_japanese and not simplified and not CHINESE_GRAMMAR.search(han) else "zh"


def _encoded(han: str, charset: str) -> bytes | None:
    """None unless each character is in the set's two-byte core."""
    encoded = [char.encode(charset, "ignore") for char in han]
    return b"".join(encoded) if all(len(each) == 2 for each in encoded) else None


def _detected(text: str) -> str:
    if not _is_other_script(text):
        text = _NOT_LATIN.sub("", text)
        if _is_english_round_names(text):
            return "en"
    best, share = _likeliest(text)
    has_accents = any(char.isalpha() and not char.isascii() for char in text)
    is_own = best == user_language() and any(map(str.isalpha, text))
    return best if share >= _SURE or has_accents or is_own else "en"


def _is_english_round_names(text: str) -> bool:
    """In `São Paulo population` the name outweighs the one word that shows the language."""
    words = re.findall(r"[^\W\d_]+", text)
    common = [word for word in words if word.islower()]
    if text.rstrip().endswith("?") or not all(map(str.isascii, common)) or len(common) == len(words):
        return False
    # Short words are often a name's own, as in Rio de la Plata.
    telling = " ".join(word for word in common if len(word) > 3)
    return bool(telling) and _likeliest(f" {telling} ")[0] == "en"


def _likeliest(text: str) -> tuple[str, float]:
    with _loading:
        chances = dict(_detector().rank(text))
    own, priors = user_language(), dict(_PRIORS)
    if own and own in chances and own != "en":
        priors[own] = _LOCALE_PRIOR
    weights = {language: prior * chances[language] for language, prior in priors.items()}
    best = max(weights, key=weights.__getitem__)
    return best, weights[best] / (sum(weights.values()) or 1.0)


@cache
def _detector() -> Any:
    langid = import_module("py3langid.langid")
    return langid.LanguageIdentifier.from_model_file(langid.MODEL_FILE, norm_probs=True)
