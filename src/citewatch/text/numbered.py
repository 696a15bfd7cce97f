"""Things that are one of a series: `season 8`, `the eighth season`, `Super Bowl LII`, `第8回`."""

from collections import defaultdict
from functools import lru_cache
from itertools import pairwise

from citewatch import lang
from citewatch.text.patterns import any_of
from citewatch.text.terms import stem
from citewatch.values.numerals import KANJI, ORDINAL_WORDS, plain, read_number

_SERIES = "<spaced series.nouns>"
_CARDINALS = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50}
_FORMS = [
    lang.pattern(pattern)
    for pattern in (
        rf"(?i)\b(?P<noun>{_SERIES})s? (?:no\. ?|#)?(?P<number>\d{{1,3}}|{_CARDINALS})\b(?![.,]\d|[%-])",
        rf"(?i)\b(?P<number>\d{{1,3}}(?=st|nd|rd|th)|{any_of(ORDINAL_WORDS)})(?:st|nd|rd|th)?"
        rf"(?: and (?:final|last))?[ -](?P<noun>{_SERIES})\b",
        # A lone letter is more often a word or an initial.
        r"\b(?P<noun>[A-Z][a-z]{2,20}) (?P<number>(?=[IVXL]{2})(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3}))\b",
        rf"<numbers.ordinal_prefix> ?(?P<number>\d{{1,3}}|[{KANJI}]{{1,4}}) ?(?P<noun><series.counters>)",
        r"(?P<noun><unspaced series.nouns>) ?(?P<number>\d{1,3})(?!\d)",
    )
]


@lru_cache(maxsize=1024)
def numbered(text: str) -> dict[str, set[int]]:
    """The stem of each series that `text` speaks of, to the numbers that it gives."""
    found, text = defaultdict(set), plain(text)
    for form in _FORMS:
        for match in form.finditer(text):
            found[stem(match["noun"].lower())].add(_number(match["number"]))
    return dict(found)


def _number(written: str) -> int:
    if set(written) <= _ROMAN.keys():
        digits = [*(_ROMAN[letter] for letter in written), 0]
        return sum(-digit if digit < following else digit for digit, following in pairwise(digits))
    return ORDINAL_WORDS.get(written.lower()) or int(read_number(written)[0].value)
