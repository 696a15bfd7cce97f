"""Cut a line into the cells that it would have as a table's row."""

import re
from collections.abc import Sequence
from itertools import pairwise

from citewatch.tasks.convert.currency import SIGNS
from citewatch.tasks.convert.grid.cells import CURRENCY
from citewatch.tasks.convert.pdf.geometry import Line, Rule, Word, cut
from citewatch.tasks.convert.pdf.table import LEADER, Row, is_figure, is_value
from citewatch.tasks.convert.pdf.text import BULLET, ITEM_MARK

_CURRENCY = re.compile(CURRENCY)
_PREFIX = re.compile(rf"(?:{_CURRENCY.pattern}|[(<>≤≥±△▲−])+")
_SUFFIX = re.compile(r"[%)*†‡±]+")


def cells_of(line: Line, down: Sequence[Rule]) -> Row:
    walls = [rule.at for rule in down if rule.start < line.base - 0.3 * line.size < rule.end]
    words = _without_leaders(line.words)
    line = line if len(words) == len(line.words) or not words else Line(words)
    words = line.words
    gaps = [after.left - before.right for before, after in pairwise(words)]
    least = 0.45 * line.size
    if not walls and max(gaps, default=0) < least:
        return [line]
    by_sign = _cuts_by_sign(words, gaps)
    # Justified prose has wide spaces too, but they are all alike.
    space = sorted(gaps)[len(gaps) // 4] if len(gaps) > 3 else 0
    is_justified = least < space < 1.6 * line.size and 2 * sum(word.text.islower() for word in words) > len(
        words
    )
    wide = max(0.8 * line.size, 1.8 * space if is_justified else 0)
    cuts = [
        index + 1
        for index, gap in enumerate(gaps)
        if by_sign.get(
            index,
            any(words[index].right - 1 < x < words[index + 1].left + 1 for x in walls)
            or (gap > least and _parts(words[index], words[index + 1], gap, wide, is_first=not index)),
        )
    ]
    return cut(line, cuts)


def _cuts_by_sign(words: list[Word], gaps: list[float]) -> dict[int, bool]:
    """Whether the gaps beside a currency's sign part cells. It may be nearer to the figure before its own."""
    signs = [index for index, word in enumerate(words) if _CURRENCY.fullmatch(word.text)]
    follows = bool(signs) and all(index and is_figure(words[index - 1].text) for index in signs)
    cuts: dict[int, bool] = {}
    for index in signs:
        is_far = index < len(gaps) and gaps[index] > 0.8 * words[index].size
        if follows and signs[-1] == len(gaps):  # `12 €  14 €`
            cuts |= {index - 1: False, index: is_far}
        elif index < len(gaps) and is_value(words[index + 1].text):
            cuts[index] = False
            if index and (is_far or (len(signs) > 1 and is_value(words[index - 1].text.rstrip("%")))):
                cuts[index - 1] = is_far or words[index - 1].text[-1] not in ",.-–"
    return cuts


def _without_leaders(words: list[Word]) -> list[Word]:
    if not any(word.text == "." or word.text.endswith(("..", "…")) for word in words):
        return words
    for word, following in pairwise(words):
        if (
            following.text == "."
            and word.text.endswith(".")
            and word.text[:-1].isalpha()
            and not word.text.istitle()
        ):
            word.text = word.text[:-1]
    for word in words:
        if (kept := LEADER.sub("", word.text)) and word.text.startswith(kept):
            word.right = word.left + (word.right - word.left) * len(kept) / len(word.text)
            word.text = kept
    dots = [not word.text.strip(".·…") for word in words]
    is_leader = sum(len(word.text) for word, is_dots in zip(words, dots, strict=True) if is_dots) > 3
    return [
        word
        for word, is_dots in zip(words, dots, strict=True)
        if not (is_leader and is_dots and word.text not in ("..", "..."))
    ]


def _parts(before: Word, after: Word, gap: float, wide: float, *, is_first: bool) -> bool:
    if _PREFIX.fullmatch(before.text) or (is_first and (before.is_raised or BULLET.fullmatch(before.text))):
        return False
    if gap < 2.5 * after.size and (
        (_SUFFIX.fullmatch(after.text) and gap < wide * 1.3)
        or (is_first and ITEM_MARK.fullmatch(before.text))
    ):
        return False
    if (
        is_figure(before.text)
        and (is_figure(after.text) or after.text in SIGNS)
        and before.text[-1] not in ",."
    ):
        return gap > (0.5 if before.is_mono else 0.45) * after.size
    return gap > wide
