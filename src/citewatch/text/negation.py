"""Words that turn a statement into its opposite."""

from citewatch import lang
from citewatch.text.scripts import FIRST_KANA, has_kana
from citewatch.values.numerals import lower, plain

_IDIOMS = r"\b<spaced negation.idioms>|<unspaced negation.idioms>"
_ANYWHERE = lang.pattern(f"{_IDIOMS}|(?P<word><whole negation.words>)")
_IN_CHINESE = lang.pattern(f"{_IDIOMS}|(?P<word><whole negation.words>|<negation.without_kana>)")


def negations(text: str) -> list[tuple[int, int]]:
    """Where `text` denies something."""
    pattern = _ANYWHERE if max(text, default="") < FIRST_KANA or has_kana(text) else _IN_CHINESE
    return [match.span() for match in pattern.finditer(lower(plain(text))) if match["word"]]


def is_negated(text: str) -> bool:
    return bool(negations(text))
