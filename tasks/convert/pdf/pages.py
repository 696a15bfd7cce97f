"""A PDF's pages as words and rules. PDFium reads them; pdfminer.six takes over those that it misreads."""

import re
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from typing import TYPE_CHECKING

from pypdfium2 import PdfDocument, PdfiumError, PdfPage

from citewatch.tasks.convert.ocr.allowance import is_overdue, take_page
from citewatch.tasks.convert.ocr.unread import UnreadPages
from citewatch.tasks.convert.pdf.catalog import Catalog
from citewatch.tasks.convert.pdf.direction import is_read_from_right, mirrored, with_whole_glyphs
from citewatch.tasks.convert.pdf.drawing import read_rules
from citewatch.tasks.convert.pdf.fields import with_values
from citewatch.tasks.convert.pdf.geometry import Frame, Line, Page, Word, lines_of, split_at_gaps
from citewatch.tasks.convert.pdf.scans import has_scanners_text, is_scan, read_scan
from citewatch.tasks.convert.pdf.text import text_of
from citewatch.tasks.convert.pdf.words import read_words, with_marks_lowered
from citewatch.tasks.convert.unwrap import CJK

if TYPE_CHECKING:
    from citewatch.tasks.convert.pdf.second_reader import SecondReader

_NOISE = re.compile(r"[\x00-\x08\x0e-\x1f\x80-\x9f\ue000-\uefff\ufffd]")
_NOISE_SHARE = 0.1
# PDFium leaves out the characters of some vertical fonts, so a page with one seems nearly empty.
_NEARLY_EMPTY = 200


class Pages:
    def __init__(self, document: PdfDocument, catalog: Catalog, data: bytes) -> None:
        self._document, self._catalog, self._data = document, catalog, data
        self._second_reader: SecondReader | None = None
        self.unread = UnreadPages()

    def __iter__(self) -> Iterator[Page]:
        for index in range(len(self._document)):
            try:
                with closing(self._document[index]) as drawn:
                    page = self._page(drawn, index)
            except PdfiumError:  # It costs only this page.
                page = self._read_again(index) or Page(index + 1)
                if page.plain_text is None:
                    self.unread.add("damaged_pages", page.number)
            yield page

    def _page(self, drawn: PdfPage, index: int) -> Page:
        page, is_trusted = self._read(drawn, index)
        if not is_trusted:
            return self._read_again(index) or self._garbled(drawn, page)
        page.is_scanned = has_scanners_text(drawn)
        if page.is_scanned or not is_scan(drawn, page):
            return page
        if not take_page():
            self.unread.add_scan(page.number)
        elif scan := read_scan(drawn, page):
            return scan
        else:
            self.unread.add("illegible_pages", page.number)
        return page

    def _read_again(self, index: int) -> Page | None:
        from citewatch.tasks.convert.pdf.second_reader import SecondReader

        self._second_reader = self._second_reader or SecondReader(self._data)
        text = self._second_reader.text(index)
        return Page(index + 1, plain_text=text) if text.strip() and not _is_noise(text) else None

    def _garbled(self, drawn: PdfPage, page: Page) -> Page:
        """Its fonts do not say what they draw, but OCR can see it."""
        if take_page() and (scan := read_scan(drawn, Page(page.number))):
            return scan
        self.unread.add("overdue_pages" if is_overdue() else "garbled_pages", page.number)
        page.lines = [line for line in page.lines if not _is_noise(text_of(line))]
        return page

    def _read(self, drawn: PdfPage, index: int) -> tuple[Page, bool]:
        with closing(drawn.get_textpage()) as text_page:
            by_turns = read_words(text_page.raw)
        turns = max(by_turns, key=lambda each: sum(len(word.text) for word in by_turns[each]), default=0)
        words = by_turns.pop(turns, [])
        text = "".join(word.text for word in words)
        is_vertical = _runs_down(words, text) or (
            len(text) < _NEARLY_EMPTY and self._catalog.has_vertical_font(index)
        )
        words = words if text.isascii() else with_whole_glyphs(words)
        frame = Frame(turns, is_read_from_right(words))
        words = [mirrored(word) for word in words] if frame.is_mirrored else words
        _, top, _, bottom = frame.box(*drawn.get_bbox())
        lines = with_marks_lowered(lines_of(with_values(words, self._catalog.fields(index), frame)))
        sideways = [
            _turned(piece, other, frame)
            for other, others in by_turns.items()
            for line in lines_of(others)
            for piece in split_at_gaps(line, 1)
        ]
        page = Page(index + 1, top, bottom, lines, read_rules(drawn.raw, frame), sideways)
        return page, not is_vertical and not _is_noise(text)


def _turned(line: Line, turns: int, frame: Frame) -> Word:
    """A line that runs another way, as one word at its middle in the page's frame."""
    # A frame is a reflection, and so its own inverse.
    x, y = frame.point(*Frame(turns).point(line.middle, line.base - 0.3 * line.size))
    return Word(text_of(line), x - line.size / 2, x + line.size / 2, y, line.size, line.is_bold)


def _runs_down(words: list[Word], text: str) -> bool:
    if text.isascii():
        return False
    below = sum(
        abs(word.left - before.left) < 0.3 * word.size and 0 < word.base - before.base < 1.5 * word.size
        for before, word in pairwise(words)
        if len(word.text) == 1 and CJK.match(word.text)
    )
    return 2 * below > len(text)


def _is_noise(text: str) -> bool:
    """Glyph codes in place of letters."""
    return len(_NOISE.findall(text)) > _NOISE_SHARE * len(text)
