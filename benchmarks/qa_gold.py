"""Whether a text holds a question's gold evidence or gold answer."""

import re
import unicodedata

SHINGLE = 12
_WORD = re.compile(r"[^\W_]+")


def holds_evidence(text: str, evidence: list[str]) -> bool:
    """Half of the shingles of any piece, or all its words in order on one line, as in a table's row."""
    letters, lines = _letters(text), [_words(line) for line in text.split("\n")]
    return any(
        _share(_letters(piece), letters) >= 0.5 or any(_is_row(_words(piece), line) for line in lines)
        for piece in evidence
    )


def holds_answer(text: str, answers: list[str]) -> bool:
    return any(_letters(answer) in _letters(text) for answer in answers)


def _share(piece: str, text: str) -> float:
    shingles = [piece[at : at + SHINGLE] for at in range(max(1, len(piece) - SHINGLE + 1))]
    return sum(shingle in text for shingle in shingles) / len(shingles)


def _is_row(cells: list[str], line: list[str]) -> bool:
    """The row may carry its headers, but a whole table on one line is no row."""
    rest = iter(line)
    return len(line) <= 3 * len(cells) + 10 and all(word in rest for word in cells)


def _words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def _letters(text: str) -> str:
    return " ".join(_words(text))
