"""Which way a figure goes, by its sign or by words: `a loss of $5` is `$(5)`, and `a profit of $5` is not."""

import re

from citewatch import lang
from citewatch.judge.naming import CALCULATION, NEGATIVE, PAID_OUT, POSITIVE
from citewatch.judge.support.stated import StatedFigure
from citewatch.text.concepts import key_terms, of_family

_WAY = "(?:(?P<down><whole signs.down>)|<whole signs.up>)"
_WAY_BEFORE = lang.pattern(rf"{_WAY}(?: <signs.by>)?(?: <spaced hedges_before.about>)? $", re.IGNORECASE)
_WAY_AFTER = lang.pattern(rf" ?<whole stating.joints>?{_WAY}(?! from)", re.IGNORECASE)
_REACHED = lang.pattern(r"\b<signs.to>(?: <spaced hedges_before.about>)? $", re.IGNORECASE)
_EITHER_WAY = re.compile(r"[(（][^()（）]*[)）]")


def is_a_change(figure: StatedFigure) -> bool:
    """`Fell 3%` and `a 3% rise` are, and `fell to 3%` is not."""
    return _way(figure) is not None


def speaks_of_change(figure: StatedFigure) -> bool:
    """It is one, or its clause has a word for one."""
    has_word = CALCULATION.search(figure.clause) or of_family(key_terms(figure.clause), "trend")
    return is_a_change(figure) or bool(has_word)


def is_reached(figure: StatedFigure) -> bool:
    """It is the amount that a change led to, as in `rose to $5`."""
    return bool(_REACHED.search(figure.lead))


def is_a_fall(figure: StatedFigure) -> bool:
    way = _way(figure)
    return bool(way and way["down"])


def _way(figure: StatedFigure) -> re.Match[str] | None:
    after = len(figure.lead) + len(figure.quantity.text)
    return _WAY_BEFORE.search(figure.lead) or _WAY_AFTER.match(figure.clause, after)


def names_a_negative(words: str) -> bool:
    """`Net loss` does. `Net income (loss)` and `Gains and losses` leave it to the figure."""
    main = _EITHER_WAY.sub(" ", words)
    last_positive = max((match.end() for match in POSITIVE.finditer(main)), default=-99)
    return any(
        match.start() > last_positive + len(" and net ") and not POSITIVE.match(main, match.end() + 1)
        for match in NEGATIVE.finditer(main)
    )


def is_below_zero(figure: StatedFigure) -> bool:
    return figure.quantity.readings[0].value < 0 or is_a_fall(figure) or names_a_negative(figure.clause)


def are_one_below_zero(mine: StatedFigure, theirs: StatedFigure) -> bool:
    """Whether `theirs` gives `mine`, where one has a minus and the other has words in its place."""
    unsigned = [each for each in (mine, theirs) if each.quantity.readings[0].value > 0]
    if len(unsigned) != 1 or not mine.quantity.unsigned.supported_by(theirs.quantity.unsigned):
        return False
    words = unsigned[0].clause
    return is_below_zero(unsigned[0]) or bool(PAID_OUT.search(words) and not POSITIVE.search(words))
