"""Regular expressions that cost nothing until they are used.

Compiling all those of this package takes longer than reading a run's sentences with them, and a run in
one language needs few.
"""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property


class Pattern:
    def __init__(self, source: str | Callable[[], str], flags: int = 0) -> None:
        """A function as `source` is called at the first use."""
        self._source, self._flags = source, flags

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self._source() if callable(self._source) else self._source, self._flags)

    def search(self, text: str, start: int = 0, end: int = sys.maxsize) -> re.Match[str] | None:
        return self._compiled.search(text, start, end)

    def before(self, text: str, at: int, reach: int) -> re.Match[str] | None:
        """A match within `reach` characters before `at`. The pattern's `$` is at `at`."""
        return self._compiled.search(text, max(0, at - reach), at)

    def match(self, text: str, start: int = 0) -> re.Match[str] | None:
        return self._compiled.match(text, start)

    def fullmatch(self, text: str, start: int = 0, end: int = sys.maxsize) -> re.Match[str] | None:
        return self._compiled.fullmatch(text, start, end)

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        return self._compiled.finditer(text)

    def findall(self, text: str) -> list[str]:
        return [match[0] for match in self._compiled.finditer(text)]

    def split(self, text: str) -> list[str]:
        return self._compiled.split(text)

    def sub(self, replacement: str | Callable[[re.Match[str]], str], text: str) -> str:
        return self._compiled.sub(replacement, text)


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of these, the longest first."""
    return "|".join(re.escape(word) for word in sorted(words, key=len, reverse=True))
