"""Claims that are surer or wider than their source."""

import re

_DOUBT = re.compile(
    r"\b(?:(?-i:may)|might|could|would|if|whether|unless|alleged(?:ly)?|reportedly|rumou?r(?:s|ed)?|claim(?:s|ed)"
    r"|(?:plan(?:s|ned)?|expected|hopes?|intends?|aims?) to|proposed?|consider(?:s|ed|ing) \w+ing"
    r"|false(?:ly)?|untrue|myth|misconception"
    r"|den(?:y|ies|ied)|angeblich|könnte|podría|pourrait)\b|予定|可能性|かもしれ|見込み|噂|誤り|否定|据称",
    re.IGNORECASE,
)
_ABSOLUTE = re.compile(
    r"\b(?:all|always|only|every|entirely|exclusively)\b|すべて|全て|常に|のみ|だけ", re.IGNORECASE
)


def dropped_doubt(claim: str, text: str) -> str | None:
    """The `may` or `allegedly` of `text`, if the claim has no such word."""
    doubt = _DOUBT.search(text)
    return doubt[0] if doubt and not _DOUBT.search(claim) else None


def added_absolute(claim: str, text: str) -> str | None:
    absolute = _ABSOLUTE.search(claim)
    return absolute[0] if absolute and not _ABSOLUTE.search(text) else None
