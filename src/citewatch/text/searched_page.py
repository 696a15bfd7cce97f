"""A page as a browser searches it, and where a quote of the stored text lies there.

The two are compared by their letters and digits alone, since the stored text has its own spaces and signs.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import accumulate, takewhile

from citewatch.models.rendered import BREAK, DOUBT, DOUBT_END, EDGE

Span = tuple[int, int]

REACH = 3000
"""How much of the stored text on each side of a quote may be needed to tell it from its copies."""
DOUBTFUL = f"{DOUBT}[^{DOUBT}{DOUBT_END}]*{DOUBT_END}"

_ANCHOR = 20
_MOST_BETWEEN_ANCHORS = 30_000
_LEAST_SHARE = 0.4
_IGNORED = re.compile(rf"[\xad\u200b\u200e\u200f\u2060\ufeff]|{DOUBT}[ {EDGE}{BREAK}]*{DOUBT_END}")
_GAP = re.compile(f"[ {EDGE}{BREAK}]{{2,}}")
_NO_LETTER = re.compile(r"[\W_]")


class _BaseCharacters(dict[int, str]):
    """A browser ignores case, accents, width and the shape of quotation marks. One character gives one."""

    def __missing__(self, code: int) -> str:
        is_alphabetic = code < 0x2000 or code >= 0xFF00
        self[code] = (unicodedata.normalize("NFKD", chr(code)) if is_alphabetic else chr(code)).lower()[0]
        return self[code]


_BASES = _BaseCharacters(zip(map(ord, f"‘’“”{BREAK}"), "''\"\" ", strict=True))


def letters_of(text: str) -> str:
    return _NO_LETTER.sub("", text.translate(_BASES))


class SearchedPage:
    def __init__(self, rendered: str) -> None:
        runs = _GAP.sub(_one_gap, _IGNORED.sub("", rendered)).split(EDGE)
        self.text = "".join(runs)
        self.edges = list(accumulate(map(len, runs)))
        """The offsets at which an inline element starts or ends."""
        self.folded = self.text.translate(_BASES)
        """With the offsets of `text`."""
        self.shown = re.sub(DOUBTFUL, lambda match: DOUBT * len(match[0]), self.folded)
        """That, with the doubtful text struck out."""
        self._spaced = _NO_LETTER.sub(" ", self.shown)
        self.letters = self._spaced.replace(" ", "")

    def edges_within(self, start: int, end: int) -> list[int]:
        return self.edges[bisect_left(self.edges, start + 1) : bisect_left(self.edges, end)]

    def locate(self, before: str, quote: str, after: str, *, is_first: bool) -> Span | None:
        """Where the quote is, between these texts. None if the page does not show it, as with embedded data.

        Unless it `is_first` of its wording in the stored text, a place is never guessed from its own words alone.
        """
        letters = letters_of(quote)
        if not letters:
            return None
        found = self._between_anchors(letters_of(before), letters, letters_of(after), is_first)
        # The converter moves a few lines, such as a price to below its product's name.
        if found is None and is_first and (start := self.letters.find(letters)) >= 0:
            found = start, start + len(letters)
        return found and self._with_signs(quote, self._offset(found[0]), self._offset(found[1] - 1) + 1)

    def _with_signs(self, quote: str, start: int, end: int) -> Span:
        """With what the quote has before its first letter and after its last, such as `$` or `%`."""
        lead, tail = ("".join(takewhile(_NO_LETTER.match, text)) for text in (quote, quote[::-1]))
        return (
            start - len(lead) if self.text.endswith(lead, 0, start) else start,
            end + len(tail) if self.text.startswith(tail[::-1], end) else end,
        )

    def _between_anchors(self, before: str, quote: str, after: str, is_first: bool) -> Span | None:
        """The nearest stretches around the quote that the page has once leave little to compare."""
        stored, start, end = before + quote + after, len(before), len(before + quote)
        opening = self._anchor(stored, range(start - _ANCHOR, -1, -_ANCHOR), 0)
        first, low = opening or (0, 0)
        closing = self._anchor(stored, range(end, len(stored) - _ANCHOR + 1, _ANCHOR), low)
        last, high = (
            (closing[0] + _ANCHOR, closing[1] + _ANCHOR) if closing else (len(stored), len(self.letters))
        )
        # With no anchor the whole page is compared, which could take an earlier copy of a repeated passage.
        if not (opening or closing) and len(self.letters) > (_MOST_BETWEEN_ANCHORS if is_first else REACH):
            return None
        if closing and not opening:
            low = max(0, high - _MOST_BETWEEN_ANCHORS)
        shown = self.letters[low : min(high, low + _MOST_BETWEEN_ANCHORS)]
        found = _aligned(stored[first:last], (start - first, end - first), shown)
        return found and (low + found[0], low + found[1])

    def _anchor(self, stored: str, starts: Iterable[int], low: int) -> tuple[int, int] | None:
        """Where the first such stretch starts in `stored`, and in the page's letters from `low` on."""
        for start in starts:
            stretch = stored[start : start + _ANCHOR]
            at = self.letters.find(stretch, low)
            if at >= 0 and self.letters.find(stretch, at + 1) < 0 and stored.count(stretch) == 1:
                return start, at
        return None

    def _offset(self, letter: int) -> int:
        def letters_through(offset: int) -> int:
            return offset + 1 - self._spaced.count(" ", 0, offset + 1)

        return bisect_left(range(len(self._spaced)), letter + 1, key=letters_through)


def _one_gap(gap: re.Match[str]) -> str:
    return BREAK if BREAK in gap[0] else "".join(mark for mark in (" ", EDGE) if mark in gap[0])


def _aligned(stored: str, span: Span, shown: str) -> Span | None:
    """The part of `shown` that answers to this span of `stored`."""
    start, end = span
    own, theirs = (_places(stored[start:end], text) for text in (stored, shown))
    if len(own) == len(theirs):
        at = theirs[own.index(start)]
        return at, at + end - start
    # Single letters would match by chance.
    stored_triples, shown_triples = (
        [text[at : at + 3] for at in range(len(text) - 2)] for text in (stored, shown)
    )
    shared = [
        (max(mine, start) + other - mine, min(mine + size + 2, end) + other - mine)
        for mine, other, size in SequenceMatcher(None, stored_triples, shown_triples).get_matching_blocks()
        if size and mine < end and start < mine + size + 2
    ]
    is_there = sum(last - first for first, last in shared) >= _LEAST_SHARE * (end - start)
    return (shared[0][0], shared[-1][1]) if is_there else None


def _places(part: str, text: str) -> list[int]:
    places = [text.find(part)]
    while places[-1] >= 0:
        places.append(text.find(part, places[-1] + 1))
    return places[:-1]
