"""A PDF in reading order. Its links and raised numbers, which `ask` has no use for, are kept."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from rich.cells import cell_len

from citewatch.causes import Cause
from citewatch.models.draft import Draft, DraftBlock
from citewatch.models.parts import Block, Body
from citewatch.tasks.convert.content import Refusal
from citewatch.tasks.convert.drafts.marker import Marker
from citewatch.tasks.convert.formats.pdf import read_pdf
from citewatch.tasks.convert.pdf.catalog import Catalog
from citewatch.tasks.convert.pdf.geometry import Frame, Line, Page, Word
from citewatch.text.terms import is_unspaced

_WEB = ("http://", "https://")
_NUMBERS = re.compile(r"[\[(]?\d{1,3}(?:[,–-] ?\d{1,3})*[\])]?,?")
_CUT_ADDRESS = re.compile(r"https?://\S*[/_.?=&%-]$")
_REST_OF_ADDRESS = re.compile(r"[a-z\d%_][!-~]*|[!-~]*[/_=][!-~]*")


class _Link(NamedTuple):
    box: tuple[float, float, float, float]
    url: str


def read(body: Body) -> Draft:
    catalog, marker = Catalog(body.data), Marker()
    try:
        content = read_pdf(body, catalog, lambda page: _marked(page, catalog, marker))
    except Refusal as refusal:
        # OCR is no cure here, since a misread address would cite another page.
        if refusal.cause.code in ("scan", "ocr_off", "unknown_characters", "no_text"):
            raise Refusal("scanned_draft") from None
        raise
    caveats = (
        Cause("unchecked_pages", caveat.args)
        if caveat.code in ("scanned_pages", "over_ocr_pages")
        else caveat
        for caveat in content.caveats
    )
    return Draft([_block(block, marker) for block in content.blocks], {}, tuple(caveats))


def _block(block: Block, marker: Marker) -> DraftBlock:
    """A row is read as sentences, since what is set in columns is often prose or a list of sources."""
    is_item = bool(block.part_of and block.part_of.kind == "list") and not block.text.lstrip()[:1].isdigit()
    return marker.block(block._replace(cells=()), is_item=is_item)


def _marked(page: Page, catalog: Catalog, marker: Marker) -> Page:
    stated = catalog.links(page.number)
    links = [_Link(Frame(0).box(*box), url) for box, url in stated if url.lower().startswith(_WEB)]
    for line, below in pairwise(page.lines):
        _join_address(line, below, links)
    page.lines = [line for line in page.lines if line.words]
    for line in page.lines:
        for word in line.words:
            if word.is_raised and _NUMBERS.fullmatch(word.text):
                number = word.text.strip("[](),")
                word.is_raised = word is line.words[0]
                sign = marker.sign("raised")
                word.text = f"[{number}]" if word.is_raised else sign + number + sign
        pieces = [piece for word in line.words for piece in _pieces(word, links)]
        for url, run in groupby(pieces, lambda piece: piece[1]):
            words = [word for word, _ in run]
            if url:
                sign = marker.shared_sign("link", url)
                words[0].text = sign + words[0].text
                words[-1].text += sign
        line.words = [word for word, _ in pieces]
    return page


def _pieces(word: Word, links: list[_Link]) -> Iterator[tuple[Word, str | None]]:
    """The word with its link. The brackets and stops that touch a link are no part of it."""
    for run, url in _runs(word, links):
        texts = _split_off_marks(run.text) if url else ("", run.text, "")
        yield from (each for each in zip(_cut(run, texts), (None, url, None), strict=True) if each[0].text)


def _runs(word: Word, links: list[_Link]) -> Iterator[tuple[Word, str | None]]:
    """Japanese has no spaces, so what counts as a word may hold several links, and the text between them."""
    if not (links and is_unspaced(word.text)):
        yield word, _url_of(word, links)
        return
    urls = [_url_of(letter, links) for letter in _cut(word, word.text)]
    runs = [
        (url, "".join(it for _, it in run))
        for url, run in groupby(zip(urls, word.text, strict=True), itemgetter(0))
    ]
    yield from zip(_cut(word, [text for _, text in runs]), (url for url, _ in runs), strict=True)


def _cut(word: Word, texts: Sequence[str]) -> Iterator[Word]:
    """Each text with its share of the word's width."""
    step, left = (word.right - word.left) / max(cell_len(word.text), 1), word.left
    for text in texts:
        right = left + step * cell_len(text)
        yield replace(
            word, text=text, left=left, right=right, after_space=word.after_space and left == word.left
        )
        left = right


def _split_off_marks(text: str) -> tuple[str, str, str]:
    core = text.lstrip("(（")
    before = text.removesuffix(core)
    core = core.rstrip(".,;:)）。、")
    return before, core, text[len(before) + len(core) :]


def _url_of(word: Word, links: list[_Link]) -> str | None:
    y = word.base - 0.3 * word.size
    for (left, top, right, bottom), url in links:
        shared = min(right, word.right) - max(left, word.left)
        if top <= y <= bottom and shared > 0.5 * min(word.right - word.left, right - left):
            return url
    return None


def _join_address(line: Line, below: Line, links: list[_Link]) -> None:
    """An address that is no link, and runs over the end of its line, is made whole."""
    if not (line.words and below.words and _CUT_ADDRESS.search(line.words[-1].text)):
        return
    rest = below.words[0]
    is_wrapped = line.right > below.right - 8 * line.size and below.base - line.base < 1.6 * line.size
    is_next_entry = rest.is_raised or rest.text.endswith("]") or _NUMBERS.fullmatch(rest.text.rstrip("."))
    goes_on = is_wrapped and _REST_OF_ADDRESS.fullmatch(rest.text) and not is_next_entry
    if goes_on and not _url_of(line.words[-1], links):
        line.words[-1].text += below.words.pop(0).text
