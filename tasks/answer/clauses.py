"""`What does clause 2.2 say?` is a look-up by number. No model would score the clause as its answer."""

import re
from collections.abc import Iterator
from unicodedata import normalize

from citewatch import lang
from citewatch.models.document import Source
from citewatch.models.evidence import Passage
from citewatch.tasks.answer.extent import introduced
from citewatch.tasks.answer.quotes import LONGEST, Quote

_NUMBER = r"(?P<number>\d+(?:\.\d+)*|[IVX]+)\.? ?(?P<item>\(\w{1,4}\))?"
_ASKS = lang.patterns("asks.clause", re.IGNORECASE, number=_NUMBER)
_NUMBERED = lang.pattern(
    r"(?i:<asks.before_clause>)? ?(\d+(?:\.\d+)*|[IVX]+)(?:<asks.after_clause>|[.):]?(?= \D|$))"
)
_ITEM = re.compile(r"\(?\w{1,4}[).] ")
_MOST_LINES = 30


def clause_asked(question: str) -> re.Match[str] | None:
    text = normalize("NFKC", question).strip(" ?.。")
    return next(filter(None, (pattern.fullmatch(text) for pattern in _ASKS)), None)


def clause_in(source: Source, asked: re.Match[str]) -> list[Quote]:
    """Its line and those under it. Of several with the number, the longest: the others are in a list of contents."""
    document = source.document
    lines = list(document.lines(0, len(document.text)))
    texts = [normalize("NFKC", document.text[start:end][:60]) for start, end in lines]
    found = list(_extents(texts, asked["number"].upper()))
    places = max(found, key=lambda own: lines[own[-1]][1] - lines[own[0]][0], default=range(0))
    own = [at for at in places if not asked["item"] or texts[at].startswith(asked["item"])]
    quotes = [_quote(source, *lines[at]) for at in own]
    # The later lines are read after the first.
    return [*map(introduced, quotes[:1]), *quotes[1:]]


def _extents(texts: list[str], number: str) -> Iterator[range]:
    numbers = [found[1] if (found := _NUMBERED.match(text)) else None for text in texts]
    for start in (at for at, own in enumerate(numbers) if own == number):
        # A whole sentence has only its items under it, and a title all that comes before the next number.
        is_title = len(texts[start]) < 60 and not texts[start].endswith((".", "。"))
        end = start + 1
        while end < min(len(texts), start + _MOST_LINES):
            below = numbers[end]
            if not (below.startswith(f"{number}.") if below else is_title or _ITEM.match(texts[end])):
                break
            end += 1
        yield range(start, end)


def _quote(source: Source, start: int, end: int) -> Quote:
    passage = Passage.of(source, source.document.span_at(start), 0.0)
    cut = end - start > 4 * LONGEST
    end = min(end, start + 4 * LONGEST)
    return Quote(source, passage, start, end, source.document.text[start:end], "", start, lines_cut=int(cut))
