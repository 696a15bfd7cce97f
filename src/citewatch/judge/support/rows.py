"""Claims about one row of a table, which another row neither supports nor contradicts."""

import re
from collections.abc import Sequence

from citewatch.judge.support.figures import alternatives_to, unsupported_values
from citewatch.judge.support.premise import Objection, Premise, SourceSpan
from citewatch.text.facts import read_values
from citewatch.text.marks import find_whole
from citewatch.text.terms import fold

# The first cell says what a row is about, unless it only numbers the rows.
_ROW = re.compile(
    r"(?:[^:;]{1,60}: \d{1,3}\.?; (?=.*; ))?(?P<column>[^:;]{1,60}): (?P<key>[^;]{1,80}); [^:;]{1,60}: "
)


def row_named_instead(claim: str, sentence: SourceSpan, others: Sequence[SourceSpan]) -> SourceSpan | None:
    """Another row of the sentence's table, if the claim names that one and not this."""
    own = _ROW.match(sentence.text)
    if not own:
        return None
    words, key = fold(claim), fold(own["key"])
    named = [
        (other, fold(row["key"]))
        for other in others
        if (row := _ROW.match(other.text))
        and row["column"] == own["column"]
        and other.source is sentence.source
        if fold(row["key"]) != key and find_whole(fold(row["key"]), words)
    ]
    # `Pro Max` does not name the row `Pro`.
    for _, longer in named:
        words = words.replace(longer, " ") if key in longer else words
    if not named or find_whole(key, words):
        return None
    return max(named, key=lambda each: len(each[1]))[0]


def wrong_row(claim: str, premise: Premise) -> Objection | None:
    for value in read_values(claim):
        giving = [each for each in premise.sentences if value not in unsupported_values(claim, each.text)]
        meant = [row_named_instead(claim, each, premise.others) for each in giving]
        if giving and all(row and alternatives_to(value, claim, row.text) for row in meant):
            return Objection(f"The source gives {value.text} in another row.")
    return None
