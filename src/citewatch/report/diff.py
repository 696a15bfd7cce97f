"""How two wordings differ: by word, or by character in scripts without spaces."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from citewatch.report.escape import clip, plain
from citewatch.text.scripts import WORD_EACH

# A figure is one token, so that 1,200 against 1,300 shows both numbers whole.
_TOKEN = re.compile(rf"\d+(?:[.,]\d+)*|[^\W\d{WORD_EACH}]+|.", re.DOTALL)


class Piece(NamedTuple):
    text: str
    changed: bool


def word_diff(before: str, after: str) -> tuple[list[Piece], list[Piece]]:
    """Each wording in pieces, marked where the other differs."""
    old, new = _TOKEN.findall(plain(before)), _TOKEN.findall(plain(after))
    # difflib ignores frequent tokens in long texts, which keeps it from taking quadratic time.
    blocks = [
        block
        for block in SequenceMatcher(None, old, new).get_matching_blocks()
        if old[block.a : block.a + block.size] != [" "]
    ]
    return (
        _pieces(old, [(block.a, block.size) for block in blocks]),
        _pieces(new, [(block.b, block.size) for block in blocks]),
    )


def around_difference(before: str, after: str, length: int) -> tuple[str, str]:
    """Both wordings cut to `length`, with the first place where they differ still in view."""
    before, after = plain(before), plain(after)
    shared = next((at for at, (a, b) in enumerate(zip(before, after, strict=False)) if a != b), 0)
    if max(len(before), len(after)) > length and shared > length // 2:
        start = shared - length // 2
        before, after = f"…{before[start:]}", f"…{after[start:]}"
    return clip(before, length), clip(after, length)


def _pieces(tokens: list[str], kept: list[tuple[int, int]]) -> list[Piece]:
    pieces, done = [], 0
    for start, size in kept:
        pieces.append(Piece("".join(tokens[done:start]), changed=True))
        done = start + size
        pieces.append(Piece("".join(tokens[start:done]), changed=False))
    return [piece for piece in pieces if piece.text]
