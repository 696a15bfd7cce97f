"""What a question asks of a document's tables."""

import re
from typing import NamedTuple

from citewatch import lang
from citewatch.judge.naming import CALCULATION, Naming, Word, naming_of, words_in
from citewatch.judge.owner import is_owner
from citewatch.models.document import Source
from citewatch.text.questions import Question
from citewatch.text.terms import content_words
from citewatch.values.covering import PER_SHARE
from citewatch.values.periods import Period

_ASKING = lang.pattern("<figures.asking>", re.IGNORECASE)
_PERCENTAGE = lang.pattern("%|<whole figures.percentage>", re.IGNORECASE)
_COUNTING = lang.pattern("(?i)<whole figures.counting>")
_POSSESSIVE = re.compile(r"['’]s?(?= )")
_WORD = re.compile(r"[^\W_][\w&.-]*(?<![.-])")
_BRACKETS = str.maketrans("()", "  ")
_LOOSE_ENDS = lang.pattern(r"^(?:<words.function>\b\W*)+|(?:\W+<words.function>)*\W*$", re.IGNORECASE)
_LONGEST_NAME = 5


class AskedFigure(NamedTuple):
    naming: Naming
    """What it calls the figure: its words, apart from the document's owner and the period."""
    period: Period | None
    all_words: tuple[Word, ...]
    """With those two. A row or column that has them says nothing unasked."""
    text: str
    strangers: frozenset[str]
    """The words of its names that are not the document's owner. They may name a row."""
    is_owners: bool
    """It names the document's owner."""
    operations: tuple[Word, ...]
    """Words such as `change` or `average`. They ask for a calculation, unless the table has them."""
    wants_percentage: bool
    wants_count: bool
    is_per_share: bool


def asked_of(question: Question, source: Source) -> AskedFigure:
    text, owner = question.text, _owner_in(question, source)
    if owner:
        text = re.sub(rf"{re.escape(owner)}(?:['’]s?)?", " ", text)
    text = _ASKING.sub(" ", _POSSESSIVE.sub("", text))
    naming = naming_of(text.translate(_BRACKETS))
    names = " ".join(name.text for name in question.subject.names)
    return AskedFigure(
        naming._replace(text=_LOOSE_ENDS.sub("", naming.text)),
        question.period,
        (*words_in(question.text), *words_in(source.document.subject or "")),
        question.text,
        frozenset(content_words(names)),
        owner is not None,
        words_in(" ".join(CALCULATION.findall(text))),
        bool(_PERCENTAGE.search(text)),
        bool(_COUNTING.search(question.text)),
        bool(PER_SHARE.search(text)),
    )


def _owner_in(question: Question, source: Source) -> str | None:
    """The longest run of its words that is the owner's name. A capital shows one, unless the question has none."""
    text, words = question.text, list(_WORD.finditer(question.text))
    runs = [
        text[first.start() : last.end()]
        for index, first in enumerate(words)
        for last in words[index : index + _LONGEST_NAME]
        if text.islower() or not (first[0].islower() or last[0].islower())
    ]
    named = [*(name.text for name in question.subject.names), *runs]
    return max((name for name in named if is_owner(name, source)), key=len, default=None)
