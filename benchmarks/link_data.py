"""Quotes of real pages, each with where it stands in its page's markup.

That is found without the code that makes links. Each copy of a quote's first and last words gets a sign of its own
in the markup, and the signs that come out of the converter within the quote tell which copies it was made from.
"""

import gzip
import hashlib
import json
import random
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from benchmarks import manuals
from citewatch.models.base import now
from citewatch.models.document import Document, Source
from citewatch.models.evidence import Passage
from citewatch.models.parts import Body
from citewatch.models.retrieval import Retrieval
from citewatch.settings.convert import ConvertSettings
from citewatch.tasks.answer.extent import completed
from citewatch.tasks.answer.quotes import Quote, is_statement, quotes_in
from citewatch.tasks.convert.converter import convert

CONTENT_TYPE = "text/html; charset=utf-8"
# How many quotes of each kind, and the most from one page.
SHARES = {
    "articles": (48, 3),
    "shops, forums, docs": (80, 4),
    "PostgreSQL manual": (40, 8),
    "other manuals": (40, 4),
    "Japanese manuals": (24, 4),
    "Wikipedia, English": (36, 12),
    "Wikipedia, Japanese": (32, 4),
}

_MARKUP = r"<!--.*?-->|<(script|style|title|textarea)\b.*?</\1\s*>|<[^>]*>|&#?\w+;"
_WORD = r"[A-Za-z]+|[^\W\d_]"
_NOTE_PLACE = r"(?:[a-z][,.]|\d+ (?:km|million|people|years)|(?<![\d,.])\d{4})(?= )|[、。]|\d+年"
_FIRST_SIGN = 0xF0000
_SIGN = re.compile(f"[{chr(_FIRST_SIGN)}-\U0010fffd]")


class Page(NamedTuple):
    path: str
    html: str


class Case(NamedTuple):
    kind: str
    page: Page
    quote: Quote
    places: list[int]
    """In the markup, just after the first letter of some of its words. Empty if it has none of them there."""


def cases(data: Path, *, set_aside: bool) -> Iterator[Case]:
    """Of the half of the pages that is set aside, or of the other half."""
    for kind, pages in _pages(data).items():
        wanted, most = SHARES[kind]
        for page in sorted(pages, key=lambda page: _hash(page.path)):
            if wanted and _hash(page.path) % 2 == set_aside and (document := _converted(page.html)):
                quotes = _drawn(page, document, min(most, wanted))
                for quote, places in zip(quotes, _traced(page, document, quotes), strict=True):
                    wanted -= bool(places)
                    yield Case(kind, page, quote, places)


def _hash(name: str) -> int:
    return int(hashlib.sha256(name.encode()).hexdigest(), 16)


def _pages(data: Path) -> dict[str, list[Page]]:
    def saved(folder: str) -> list[Page]:
        files = (data / "pages" / folder).glob("*.html.gz")
        return [_page(f"{folder}/{file.stem}", gzip.decompress(file.read_bytes())) for file in files]

    def wikipedia(name: str) -> list[Page]:
        rows = map(json.loads, (data / "qa" / f"{name}.pages.jsonl").read_bytes().splitlines())
        return [Page(f"wiki/{row['id']}", _with_notes(row["html"])) for row in rows]

    paths = {path for row in manuals.rows() for path in row["pages"] if not path.isdigit()}
    for folder in ("debian-reference-ja/docs", "maint-guide-ja/html"):
        paths |= {f"{folder}/{file.name}" for file in (manuals.DOCS / folder).glob("*.ja.html")}
    docs = [_page(path, manuals.page_bytes(data, path)) for path in paths if path.endswith(".html")]
    postgres = [page for page in docs if page.path.startswith("postgresql")]
    japanese = [page for page in docs if ".ja." in page.path]
    others = [page for page in docs if page not in postgres and page not in japanese]
    found = [
        saved("articles"),
        saved("mixed"),
        postgres,
        others,
        japanese,
        wikipedia("nq"),
        wikipedia("jaquad"),
    ]
    return dict(zip(SHARES, found, strict=True))


def _page(path: str, data: bytes) -> Page:
    return Page(path, html_to_unicode(None, data)[1])


def _with_notes(html: str) -> str:
    """The data sets took Wikipedia's note marks out. These are put in after clauses and figures, at random."""
    chance = random.Random(0)

    def noted(match: re.Match[str]) -> str:
        number = chance.randint(1, 200)
        mark = f'<sup class="reference"><a href="#cite_note-{number}"><span>[</span>{number}<span>]</span></a></sup>'
        return match[0] + mark if match["text"] and chance.random() < 0.4 else match[0]

    return re.sub(f"{_MARKUP}|(?P<text>{_NOTE_PLACE})", noted, html, flags=re.DOTALL)


def _converted(html: str) -> Document | None:
    body = Body(data=html.encode(), content_type=CONTENT_TYPE, url="https://page.example/")
    return convert(body, ConvertSettings()).document


def _drawn(page: Page, document: Document, count: int) -> list[Quote]:
    """At random. Where the page has them, a quarter are rows, and a quarter stand earlier on it too."""
    retrieval = Retrieval(
        retrieval_id="r", requested_url="https://page.example/", retrieved_at=now(), outcome="ok"
    )
    source = Source(candidate_id="c", retrieval=retrieval, document=document)
    passages = (Passage.of(source, span, 0.0) for span in document.spans)
    quotes = list({quote.end: quote for passage in passages for quote in quotes_in(source, passage)}.values())
    quotes = [quote for quote in quotes if is_statement(quote.sentence) and re.search(_WORD, quote.text)]
    random.Random(page.path).shuffle(quotes)
    rows = [quote for quote in quotes if quote.is_row]
    repeated = [quote for quote in quotes if document.text.find(quote.text) < quote.start]
    share = max(1, count // 4)
    drawn = {quote.end: quote for quote in [*rows[:share], *repeated[:share], *quotes[:count]]}
    return [completed(quote, "fact") for quote in list(drawn.values())[:count]]


def _traced(page: Page, document: Document, quotes: list[Quote]) -> list[list[int]]:
    ends = [_end_words(document, quote) for quote in quotes]
    wanted = {word[0] for words in ends for word in words}
    copies = [
        match
        for match in re.finditer(f"{_MARKUP}|{_WORD}", page.html, re.DOTALL | re.IGNORECASE)
        if match[0] in wanted
    ]
    signed = _converted(
        inserted(page.html, {copy.end(): chr(_FIRST_SIGN + number) for number, copy in enumerate(copies)})
    )
    signs = _signs(document.text, signed.text if signed else "")
    return [
        [copies[signs[word.end()]].start() + 1 for word in words if word.end() in signs] for words in ends
    ]


def _end_words(document: Document, quote: Quote) -> list[re.Match[str]]:
    """Its first two and its last two. A row's headers are not among them, since they stand above it."""
    words = [
        word
        for word in re.compile(_WORD).finditer(document.text, quote.start, quote.end)
        if not (cells := document.row_at(word.start()))
        or any(cell.start <= word.start() < cell.end for cell in cells)
    ]
    return words[:2] + words[2:][-2:]


def _signs(text: str, signed: str) -> dict[int, int]:
    """The number of the sign at each offset of `text`. Signs may sway the converter, so the lines are compared."""
    lines, signed_lines = text.split("\n"), signed.split("\n")
    starts = [0, *(match.end() for match in re.finditer("\n", text))]
    plain = [_SIGN.sub("", line) for line in signed_lines]
    signs = {}
    for own, other, size in SequenceMatcher(None, lines, plain).get_matching_blocks():
        for step in range(size):
            for earlier, sign in enumerate(_SIGN.finditer(signed_lines[other + step])):
                signs[starts[own + step] + sign.start() - earlier] = ord(sign[0]) - _FIRST_SIGN
    return signs


def inserted(text: str, additions: dict[int, str]) -> str:
    offsets = sorted(additions)
    pieces = (text[start:end] + additions[end] for start, end in zip([0, *offsets], offsets, strict=False))
    return "".join(pieces) + text[max(offsets, default=0) :]
