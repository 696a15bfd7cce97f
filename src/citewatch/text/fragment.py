"""The `#:~:text=` fragment that makes a browser scroll to a quote and mark it.

A browser matches whole words within one block of the page. The stored text differs from the page in places
(note marks are gone, table cells carry their headers), so a fragment names as few words as will do.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from urllib.parse import quote as percent_encode

from citewatch.text.statements import Field
from citewatch.text.terms import is_unspaced

WHOLE_UP_TO = 60
_FEWEST_LETTERS = 14
_MOST_WORDS = 12
# How much of the page before the quote is checked for the same opening words.
_LOOK_BACK = 200_000
_ENDINGS = " .!?。！？．,;:、，；："
# Places where the page may have something that the stored text has not, or the other way round.
_SEAM = re.compile(r"\n|[\d.,]{0,20}\^[\w-]{0,20}|[。！？]", re.ASCII)
# Without spaces, only punctuation is sure to be a word boundary to the browser.
_WORD = re.compile(r"[^\s、，；：]+")


def text_fragment(
    text: str, start: int, end: int, cells: Sequence[Field] = (), *, wrapped: bool = False
) -> str:
    """For `text[start:end]`. Of several directives, the browser goes to the first that it finds.

    `cells` are those of the row that it opens with.
    In a `wrapped` page any space may be a line break, which no directive matches across.
    """
    start, end = _whole_words(text, start, end)
    quote = text[start:end]
    before = text[max(0, start - _LOOK_BACK) : start].lower()
    others = [_unlike_word(quote, before)] if wrapped else _row(cells, before)
    directives = dict.fromkeys([_range(quote, before), *others])
    return "#:~:" + "&".join(f"text={each}" for each in directives if each) if any(directives) else ""


def _whole_words(text: str, start: int, end: int) -> tuple[int, int]:
    def splits_a_word(at: int) -> bool:
        return 0 < at < len(text) and text[at - 1 : at + 1].isalnum()

    first, last = start, end
    while start - first < 40 and splits_a_word(first):
        first -= 1
    while last - end < 40 and splits_a_word(last):
        last += 1
    return first, last


def _range(quote: str, before: str) -> str:
    """A short quote whole; a long one as `first words,last words`."""
    runs = [run for piece in _SEAM.split(quote) if _WORD.search(run := piece.strip(_ENDINGS))]
    if not runs:
        return ""
    is_short = len(runs[0]) <= (WHOLE_UP_TO // 3 if is_unspaced(quote) else WHOLE_UP_TO)
    if len(runs) == 1 and is_short and ", " not in quote:
        return _encode(runs[0])
    opening = _unlike(_openings(runs[0]), before)
    rest = quote[quote.index(opening) + len(opening) :]
    endings = _endings(runs[-1] if len(runs) > 1 else rest)
    if not endings:
        return _encode(opening)
    ending = _unlike(endings, rest.rstrip(_ENDINGS)[:-1].lower())
    return f"{_encode(opening)},{_encode(ending)}"


def _row(cells: Sequence[Field], before: str) -> list[str]:
    """The ways to find a row, whose headers the page does not repeat between its cells."""
    values = [value for cell in cells if (value := cell.value.strip(_ENDINGS))]
    # The only header of a row stands beside its value.
    is_keyed = sum(bool(cell.label) for cell in cells) == 1 and cells[0].label
    neighbours = [values[:2], list(cells[0]) if is_keyed else values[-2:]]
    directives = [_after(*pair) for pair in neighbours if len(pair) == 2]
    longest = max(values, key=len, default="")
    if len(longest) > 3 and longest.lower() not in before:
        directives.append(_range(longest, before))
    return directives


def _unlike_word(quote: str, before: str) -> str:
    """A word of the quote, after the word before it: a prefix does match across a line break."""
    pairs = (pair for pair in pairwise(quote.split()) if " ".join(pair).lower() not in before)
    return "-,".join(map(_encode, next(pairs, ())))


def _after(cell: str, next_cell: str) -> str:
    """`next_cell`, where it follows `cell`. Unlike the text itself, such a prefix may lie in another block."""
    endings, openings = _endings(_SEAM.split(cell)[-1]), _openings(re.split(r", |\^", next_cell)[0])
    return f"{_encode(endings[0])}-,{_encode(openings[0])}" if endings and openings else ""


def _openings(run: str) -> list[str]:
    """The run's first words: a few, then ever more."""
    run = run.strip(_ENDINGS)
    return _long_enough([run[: word.end()].rstrip(_ENDINGS) for word in _WORD.finditer(run)], run)


def _endings(run: str) -> list[str]:
    run = run.strip(_ENDINGS)
    return _long_enough([run[word.start() :] for word in _WORD.finditer(run)][::-1], run)


def _long_enough(choices: list[str], run: str) -> list[str]:
    """Fewer letters might also be in the page's menus, which the stored text has not."""
    fewest = _FEWEST_LETTERS // 3 if is_unspaced(run) else _FEWEST_LETTERS
    return [choice for choice in choices if len(choice) >= fewest][:_MOST_WORDS] or choices[-1:]


def _unlike(choices: list[str], earlier: str) -> str:
    """The first choice that the browser will not find too early."""
    return next((choice for choice in choices if choice.lower() not in earlier), choices[-1])


def _encode(term: str) -> str:
    return percent_encode(term, safe="").replace("-", "%2D")
