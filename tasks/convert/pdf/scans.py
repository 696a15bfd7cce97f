"""Tell a scanned page from a typed one, and read it by OCR."""

from contextlib import closing
from itertools import islice
from math import sqrt
from typing import Any

import pypdfium2.raw as pdfium
from pypdfium2 import PdfPage

from citewatch.tasks.convert.limits import OCR_PIXELS
from citewatch.tasks.convert.pdf.geometry import Page, Word, lines_of, words_of
from citewatch.tasks.convert.pdf.text import text_of

# A scan may have typed text too: a stamp, a page number, the id of a signing service.
_LITTLE_TEXT, _SOME_PICTURE = 100, 0.15
_SOME_TEXT, _MUCH_PICTURE = 600, 0.4
# Letters that are drawn as shapes.
_MANY_SHAPES = 100
_MOST_OBJECTS = 5000
_FINEST_SCALE = 4


def is_scan(drawn: PdfPage, page: Page) -> bool:
    """Whether most of what the page shows is in a picture, and not in its typed text."""
    typed = sum(len(word.text) for word in (*words_of(page.lines), *page.sideways))
    if typed >= _SOME_TEXT:
        return False
    if not typed and len(_objects(drawn, pdfium.FPDF_PAGEOBJ_PATH)) >= _MANY_SHAPES:
        return True
    least = _SOME_PICTURE if typed < _LITTLE_TEXT else _MUCH_PICTURE
    return _picture_share(drawn) >= (least if typed else least / 3)


def has_scanners_text(drawn: PdfPage) -> bool:
    """A scanner's own OCR lays its words unseen over the picture, or under it."""
    count = pdfium.FPDFPage_CountObjects(drawn.raw)
    ends = [pdfium.FPDFPage_GetObject(drawn.raw, index) for index in {0, count // 2, count - 1} if count]
    kinds = {pdfium.FPDFPageObj_GetType(each) for each in ends}
    if kinds.isdisjoint((pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_FORM)):
        return False  # As most pages are, which need no closer look.
    texts = _objects(drawn, pdfium.FPDF_PAGEOBJ_TEXT)
    if not texts or (share := _picture_share(drawn)) < _MUCH_PICTURE:
        return False
    modes = [pdfium.FPDFTextObj_GetTextRenderMode(each.raw) for each in texts]
    last = pdfium.FPDFPageObj_GetType(pdfium.FPDFPage_GetObject(drawn.raw, count - 1))
    is_covered = share > 0.95 and last == pdfium.FPDF_PAGEOBJ_IMAGE and not _is_a_background(drawn)
    return is_covered or 2 * modes.count(pdfium.FPDF_TEXTRENDERMODE_INVISIBLE) > len(modes)


def read_scan(drawn: PdfPage, typed: Page) -> Page | None:
    """The page with what OCR reads beside its typed words. None if it has ink, and no text is found in it."""
    from citewatch.tasks.convert.ocr.page import is_blank, read_page

    if typed.lines or typed.sideways:
        for text in _objects(drawn, pdfium.FPDF_PAGEOBJ_TEXT):
            pdfium.FPDFPageObj_SetIsActive(text.raw, False)
    width, height = drawn.get_size()
    scale = min(sqrt(OCR_PIXELS / (width * height)), _FINEST_SCALE)
    with closing(drawn.render(scale=scale, grayscale=True, may_draw_forms=False)) as bitmap:
        picture = bitmap.to_numpy().reshape(bitmap.height, bitmap.width).copy()
    if is_blank(picture):
        return typed
    page, is_turned = read_page(typed.number, picture, scale)
    if not page.lines:
        return None
    page.is_scanned, page.sideways = True, typed.sideways
    left, _, _, top = drawn.get_bbox()
    if is_turned or drawn.get_rotation() or typed.top != -top:
        page.sideways += [Word(text_of(line), 0, 0, 0, line.size) for line in typed.lines]
        return page
    for word in (words := words_of(typed.lines)):
        word.left, word.right, word.base = word.left - left, word.right - left, word.base + top
    page.lines = lines_of([*words_of(page.lines), *words])
    return page


def _is_a_background(drawn: PdfPage) -> bool:
    return bool(
        pdfium.FPDFPageObj_GetType(pdfium.FPDFPage_GetObject(drawn.raw, 0)) == pdfium.FPDF_PAGEOBJ_IMAGE
    )


def _objects(drawn: PdfPage, kind: int) -> list[Any]:
    return list(islice(drawn.get_objects([kind]), _MOST_OBJECTS))


def _picture_share(drawn: PdfPage) -> float:
    """Of the page's area. Some scanners save a page in strips."""
    area = 0.0
    for picture in _objects(drawn, pdfium.FPDF_PAGEOBJ_IMAGE):
        own, holder = 1.0, picture
        while holder is not None:
            matrix = holder.get_matrix()
            own, holder = own * abs(matrix.a * matrix.d - matrix.b * matrix.c), holder.container
        area += own
    width, height = drawn.get_size()
    return float(area / max(width * height, 1))
