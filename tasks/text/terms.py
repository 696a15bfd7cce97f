"""The terms by which texts are matched: stems, and character pairs in scripts without spaces."""

import re
import unicodedata

import Stemmer

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff"
_RUN = re.compile(f"([{_UNSPACED}]+)|([^\\W_{_UNSPACED}]+)")
_FUNCTION_WORDS = frozenset({"a", "an", "the", "of", "in", "on", "to", "is", "are", "was", "what", "how"})


def terms(text: str) -> list[str]:
    stemmer = Stemmer.Stemmer("english")
    found: list[str] = []
    for unspaced, word in _RUN.findall(unicodedata.normalize("NFKC", text).casefold()):
        if word:
            found.append(stemmer.stemWord(word))
        else:
            found.extend(unspaced[i : i + 2] for i in range(max(1, len(unspaced) - 1)))
    return found


def content_terms(text: str) -> list[str]:
    """The terms that carry meaning: no function words or question words."""
    return [term for term in terms(text) if term not in _FUNCTION_WORDS]
