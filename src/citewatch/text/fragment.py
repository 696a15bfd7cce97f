"""The `#:~:text=` fragment that makes a browser scroll to a quote and mark it.

A directive is `[prefix-,]start[,end][,-suffix]`, and the browser takes the first place that fits. Each term must
be whole words within one block, but a prefix or suffix may lie in the neighbouring block.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple
from urllib.parse import quote as percent_encode

from citewatch.models.rendered import BREAK, DOUBT, DOUBT_END
from citewatch.text.searched_page import DOUBTFUL, SearchedPage, Span

# In bytes, since a CJK character says as much as two or three letters. A shorter term than the first might also
# be in what a script adds to the page.
_TERM_SIZES = (14, 40, 120)
_WHOLE_UP_TO = 60
_LONGEST_TERM = 400
# How far from its quote's start a mark may begin.
_REACH = 600
_MOST_BLOCKS = 12
# Without spaces, only punctuation is sure to be a word boundary to the browser.
_SIGNS = "、。，．；：！？（）「」『』【】"
_WORD = re.compile(f"[{_SIGNS}]|[^ {_SIGNS}{DOUBT}]+")
_BETWEEN_TERMS = f"(?:[ {DOUBT}{DOUBT_END}]|{DOUBTFUL}){{0,6}}"
_LONGEST_MARK = 40
_GLUED_BEFORE = re.compile(rf"(\w+){DOUBT_END}?\w\Z", re.ASCII)
_GLUED_AFTER = re.compile(rf"\w{DOUBT}?(\w+)", re.ASCII)

Block = Sequence[Span]
"""Words that one term may span."""


class Directive(NamedTuple):
    prefix: Span | None
    start: Span
    end: Span | None = None
    suffix: Span | None = None


def text_fragment(page: SearchedPage, start: int, end: int) -> str:
    """For this span of the page. Empty if every directive would mark some other place."""
    words = _words(page, max(0, start - _REACH), end + _REACH)
    before = _blocks(page, [word for word in words if word[1] <= start])
    quote = _blocks(page, [word for word in words if start < word[1] and word[0] < end])
    after = _blocks(page, [word for word in words if end <= word[0]])
    if not quote:
        return ""
    blocks, own = [*before, *quote, *after], range(len(before), len(before) + len(quote))
    # A quote that has a copy in the same surroundings is marked from the words above it that have none.
    tries = [(own, page.folded), (own, page.shown), (range(own.start)[::-1], page.folded)]
    directives = (
        directive
        for starts, text in tries
        for first in starts[:_MOST_BLOCKS]
        for directive in _directives(page, text, blocks, first, own[-1])
    )
    if (best := next(directives, None)) is None:
        return ""
    # The browser goes to the first that it finds.
    spare = _spare(page, quote) if _is_fragile(page, best) else None
    given = dict.fromkeys([best, _with_glued_marks(page, best), spare])
    return "#:~:" + "&".join(f"text={_written(page, directive)}" for directive in given if directive)


def _words(page: SearchedPage, start: int, end: int) -> list[Span]:
    """Those that are surely shown. An element's edge ends a word too."""
    words = [
        word
        for match in _WORD.finditer(page.shown, start, end)
        for word in pairwise([match.start(), *page.edges_within(*match.span()), match.end()])
    ]
    is_whole = (word for word in words if (word[0] > start or not start) and word[1] < end)
    return [word for word in is_whole if 0 < word[1] - word[0] <= _LONGEST_TERM]


def _blocks(page: SearchedPage, words: Sequence[Span]) -> list[Block]:
    blocks: list[list[Span]] = []
    for word in words:
        if blocks and page.text[blocks[-1][-1][1] : word[0]] in ("", " "):
            blocks[-1].append(word)
        else:
            blocks.append([word])
    return list(blocks)


def _directives(
    page: SearchedPage, text: str, blocks: Sequence[Block], first: int, last: int
) -> Iterator[Directive]:
    """Those that start with the block `first` and at no earlier place of `text`, the shortest first."""
    block = blocks[first]
    whole = block[0][0], block[-1][1]
    prefixes = [None, *_terms(page, _neighbour(page, blocks, first, -1)[::-1])]
    is_short = first == last and _size(page, whole) <= _WHOLE_UP_TO
    for prefix, start in product(prefixes, [whole] if is_short else _terms(page, block)):
        if _is_first(page, text, [prefix, start]):
            rest = [word for word in blocks[last] if word[0] >= start[1]]
            yield _ended(page, Directive(prefix, start), rest, _neighbour(page, blocks, last, 1))
    # A suffix tells two places apart only where it follows the start itself.
    if _size(page, whole) <= _LONGEST_TERM and first == last:
        for prefix, suffix in product(prefixes, _terms(page, _neighbour(page, blocks, first, 1))):
            if _is_first(page, text, [prefix, whole, suffix]):
                yield Directive(prefix, whole, None, suffix)


def _ended(page: SearchedPage, directive: Directive, rest: Block, following: Block) -> Directive:
    """With the last of the words `rest` as its end."""
    ends = _terms(page, rest[::-1])
    for suffix, end in product([None, *_terms(page, following)], ends):
        if _is_first(page, page.folded, [end, suffix], directive.start[1]):
            return directive._replace(end=end, suffix=suffix)
    return directive._replace(end=ends[-1]) if ends else directive


def _neighbour(page: SearchedPage, blocks: Sequence[Block], index: int, step: int) -> Block:
    """The block on that side. Empty unless only white space lies between the two."""
    if not 0 <= index + step < len(blocks):
        return ()
    earlier, later = (blocks[each] for each in sorted((index, index + step)))
    return () if page.text[earlier[-1][1] : later[0][0]].strip(f" {BREAK}") else blocks[index + step]


def _terms(page: SearchedPage, words: Block) -> list[Span]:
    """The first of these words: a few, then ever more. They may be in reverse order."""
    spans = [(min(words[0][0], start), max(words[0][1], end)) for start, end in words[: _TERM_SIZES[-1]]]
    spans = spans[:1] + [span for span in spans[1:] if _size(page, span) <= _LONGEST_TERM]
    fitting = (next((span for span in spans if _size(page, span) >= size), spans[-1]) for size in _TERM_SIZES)
    return list(dict.fromkeys(fitting)) if spans else []


def _size(page: SearchedPage, span: Span) -> int:
    return len(page.text[slice(*span)].encode())


def _is_first(page: SearchedPage, text: str, terms: Sequence[Span | None], since: int = 0) -> bool:
    """Whether the terms, one right after the other, stand at no earlier place of `text`."""
    spans = [term for term in terms if term]
    pattern = re.compile(_BETWEEN_TERMS.join(re.escape(text[slice(*span)]) for span in spans))
    for match in pattern.finditer(text, since, spans[-1][1]):
        if match.start() < spans[0][0] and not any(_splits_a_word(page, at) for at in match.span()):
            return False
    return True


def _splits_a_word(page: SearchedPage, at: int) -> bool:
    pair = page.folded[at - 1 : at + 1] if at else ""
    return len(pair) == 2 and pair.isascii() and pair.isalnum() and not page.edges_within(at - 1, at + 1)


def _with_glued_marks(page: SearchedPage, directive: Directive) -> Directive:
    """To the browser `2025<sup>1</sup>` is one word, and a term may end inside it only before a suffix."""
    start, end = directive.start[0], (directive.end or directive.start)[1]
    before = _GLUED_BEFORE.search(page.text, max(0, start - _LONGEST_MARK), start + 1)
    after = _GLUED_AFTER.match(page.text, end - 1, end + _LONGEST_MARK)
    return directive._replace(
        prefix=directive.prefix or (before.span(1) if before else None),
        suffix=directive.suffix or (after.span(1) if after else None),
    )


def _is_fragile(page: SearchedPage, directive: Directive) -> bool:
    """Whether a style sheet could undo it, by hiding one of its blocks or by breaking a term in two."""
    terms = [term for term in directive if term]
    has_blocks = BREAK in page.text[terms[0][0] : terms[-1][1]]
    return has_blocks or any(page.edges_within(*term) for term in terms)


def _spare(page: SearchedPage, quote: Sequence[Block]) -> Directive | None:
    """A few words of the quote that have no markup among them, and stand at no earlier place."""
    for block in quote[:_MOST_BLOCKS]:
        start, end = block[0][0], block[-1][1]
        for first, last in pairwise([start, *page.edges_within(start, end)[:_MOST_BLOCKS], end]):
            for term in _terms(page, [word for word in block if first <= word[0] < last]):
                if _size(page, term) >= _TERM_SIZES[0] and _is_first(page, page.folded, [term]):
                    return Directive(None, term)
    return None


def _written(page: SearchedPage, directive: Directive) -> str:
    forms = zip(("{}-", "{}", "{}", "-{}"), directive, strict=True)
    return ",".join(form.format(_encode(page.text[slice(*term)])) for form, term in forms if term)


def _encode(term: str) -> str:
    """A full stop at a link's end would be taken for that of the sentence around it."""
    return re.sub(r"-|\.$", lambda sign: f"%{ord(sign[0]):X}", percent_encode(term, safe=""))
