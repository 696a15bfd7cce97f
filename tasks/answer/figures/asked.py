"""What a question asks of a document's tables."""

import re
from typing import NamedTuple

from citewatch import lang
from citewatch.judge.naming import Naming, Word, naming_of
from citewatch.judge.owner import is_owner
from citewatch.models.document import Source
from citewatch.text.facts import read_names
from citewatch.text.questions import Question
from citewatch.text.terms import content_words
from citewatch.values.periods import Period

_OPENING = lang.pattern(r"<figures.asking>", re.IGNORECASE)
_CALCULATION = lang.pattern("<whole figures.calculation>", re.IGNORECASE)
_PERCENTAGE = lang.pattern("%|<whole figures.percentage>", re.IGNORECASE)
_POSSESSIVE = re.compile(r"['’]s?(?= )")
_LOOSE_ENDS = lang.pattern(r"^(?:<words.function>\b\W*)+|(?:\W+<words.function>)*\W*$", re.IGNORECASE)


class AskedFigure(NamedTuple):
    naming: Naming
    """What it calls the figure: its words, apart from the document's owner and the period."""
    period: Period | None
    strangers: frozenset[str]
    """The words of its names that are not the document's owner. They may name a row."""
    is_owners: bool
    """It names the document's owner."""
    operations: tuple[Word, ...]
    """Words such as `change` or `average`. They ask for a calculation, unless the table has them."""
    wants_percentage: bool


def asked_of(question: Question, source: Source) -> AskedFigure:
    text, strangers, is_owners = question.text, set[str](), False
    given = [name.text for name in question.subject.names]
    for name in dict.fromkeys([*given, *(name.text for name in read_names(text) if name.sure)]):
        if owned := _owner_in(name, source):
            text, is_owners = re.sub(rf"{re.escape(owned)}(?:['’]s?)?", " ", text), True
        elif _is_possessor(name, question):
            strangers.update(content_words(name))
    text = _OPENING.sub(" ", _POSSESSIVE.sub("", text))
    naming = naming_of(text)
    operations = naming_of(" ".join(_CALCULATION.findall(text))).words
    return AskedFigure(
        naming._replace(text=_LOOSE_ENDS.sub("", naming.text)),
        question.period,
        frozenset(strangers),
        is_owners,
        operations,
        bool(_PERCENTAGE.search(text)),
    )


def _owner_in(name: str, source: Source) -> str | None:
    """`Apple Net Sales` reads as one name, of which the start is the owner."""
    words = name.split()
    starts = (" ".join(words[:count]) for count in range(len(words), 0, -1))
    return next((start for start in starts if is_owner(start, source)), None)


def _is_possessor(name: str, question: Question) -> bool:
    is_given = question.subject.is_given and any(name == each.text for each in question.subject.names)
    return is_given or not question.text.istitle()
