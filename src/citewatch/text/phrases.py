"""The fixed words of a document, in the language of its topic."""

import re
from typing import NamedTuple

from citewatch import lang
from citewatch.text.languages import language_of
from citewatch.text.scripts import ALL_HAN, has_kana

_TABLE = "document"
_HAN = re.compile(f"[{ALL_HAN}]")


class Phrases(NamedTuple):
    language: str
    """Its code."""

    def __call__(self, name: str, *values: object) -> str:
        """The phrase of that name, with `values` in its braces."""
        own, english = (_lists(code) for code in (self.language, "en"))
        return own.get(f"{_TABLE}.{name}", english[f"{_TABLE}.{name}"]).format(*values)


def phrases_for(topic: str, body: str = "") -> Phrases:
    """English where the topic's language has none. For a topic all in Han, `body` tells Japanese from Chinese."""
    if has_kana(topic):
        return Phrases("ja")
    if len(_HAN.findall(topic)) > len(topic.split()):
        return Phrases("ja" if has_kana(body) else "zh")
    name = language_of(topic)
    code = next(language.code for language in lang.languages() if language.name == name)
    return Phrases(code if f"{_TABLE}.sources" in _lists(code) else "en")


def _lists(code: str) -> dict[str, str]:
    return next(language.lists for language in lang.languages() if language.code == code)
