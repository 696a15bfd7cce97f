"""Join the lines that a typesetter or an editor wrapped, so that sentences are whole."""

import re
from collections.abc import Iterable, Iterator, Sequence

from citewatch.tasks.convert.currency import SIGNS
from citewatch.text import scripts

CJK = re.compile(f"[{scripts.CJK}]")
_ITEM = re.compile(r"[-*+–] |[•▪◦‣●■・※]|\(?\d{1,2}[.)] |\([a-z]\) ")
_FIELD = re.compile(r"[A-Z][\w ]{0,24}: ")
ENDED = re.compile(r"[.!?:。！？؟][\"'”’)」』）]*$")
_BROKEN_WORD = re.compile(r"[^\W\d_] ?-$")
_NARROWEST_WRAP = 28
_NEIGHBOURS = 3


def unwrap(lines: Sequence[str], *, hyphenated: bool = False) -> Iterator[str]:
    """Paragraphs. If `hyphenated`, a hyphen that ends a line is taken to have broken a word."""
    lines = [line.strip() for line in lines]
    widths = [len(line) + (0 if line.isascii() else len(CJK.findall(line))) for line in lines]
    joiner = Joiner(hyphenated=hyphenated)
    joiner.learn(" ".join(lines) if hyphenated else "")
    parts: list[str] = []
    for index, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=False)):
        # The column's width is judged nearby, since one page can have several.
        column = max(widths[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 1])
        if line and following and _runs_on(line, following, widths[index], column):
            parts.append(joiner.with_joint(line, following))
        else:
            yield "".join([*parts, line])
            parts = []


def _runs_on(line: str, following: str, width: int, column: int) -> bool:
    if _ITEM.match(following) or (_FIELD.match(following) and _FIELD.match(line)):
        return False
    if ENDED.search(line[-6:]):
        return width >= max(_NARROWEST_WRAP, 0.9 * column)
    if following[0].islower() and (" " in line or line.endswith("-")):
        return True
    if line.endswith((",", "、", "，")):
        return True
    if is_figures(line) and is_figures(following):
        return False
    next_word = len(following.partition(" ")[0]) if following[0].isascii() else 0
    return width >= _NARROWEST_WRAP and width + next_word >= 0.8 * min(column, 110)


def is_figures(line: str) -> bool:
    """A row of a table: it ends in a number, and numbers are much of it."""
    words = line.split()
    numbers = [word.strip(f"{SIGNS}%()+-")[:1].isdigit() for word in words]
    return numbers[-1] and sum(numbers) * 4 >= len(words)


class Joiner:
    """Puts between two lines what the wrapping took away: a space, a hyphen or nothing."""

    def __init__(self, *, hyphenated: bool = True) -> None:
        self._hyphenated = hyphenated
        self._words: set[str] = set()

    def learn(self, text: str) -> None:
        """How the text spells a word elsewhere shows whether a hyphen belongs to it."""
        self._words.update(re.findall(r"\w++(?:-\w++)*", text.lower()))

    def joined(self, lines: Iterable[str]) -> str:
        kept = [line for line in lines if line]
        return "".join([*map(self.with_joint, kept, kept[1:]), *kept[-1:]])

    def with_joint(self, line: str, following: str) -> str:
        if line.endswith("\xad") or (CJK.match(line[-1]) and CJK.match(following)):
            return line
        if self._hyphenated and following[0].islower() and _BROKEN_WORD.search(line[-3:]):
            stem = line[:-1].rstrip()
            first, second = (
                stem.rpartition(" ")[2].lstrip('(“"‘'),
                following.partition(" ")[0].rstrip('.,;:)”"’'),
            )
            return f"{stem}-" if f"{first}-{second}".lower() in self._words else stem
        return line if re.search(r"\w[-–]$", line[-2:]) else f"{line} "
