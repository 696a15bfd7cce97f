"""PDF: each page is laid out from where its words stand, and then the pages are joined."""

from collections.abc import Callable
from contextlib import closing

from pypdfium2 import PdfDocument, PdfiumError
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY

from citewatch.models.parts import Body
from citewatch.tasks.convert.clean import clean
from citewatch.tasks.convert.content import Content, Refusal
from citewatch.tasks.convert.pdf.catalog import Catalog
from citewatch.tasks.convert.pdf.geometry import Page
from citewatch.tasks.convert.pdf.pages import Pages
from citewatch.tasks.convert.pdf.whole import blocks_of_pages

_REFUSALS = {FPDF_ERR_PASSWORD: "locked_pdf", FPDF_ERR_SECURITY: "protected"}


def read(body: Body) -> Content:
    return read_pdf(body, Catalog(body.data))


def read_pdf(body: Body, catalog: Catalog, prepare: Callable[[Page], Page] = lambda page: page) -> Content:
    """`prepare` is given each page before it is laid out."""
    with closing(_opened(body.data)) as document:
        pages = Pages(document, catalog, body.data)
        blocks = blocks_of_pages(pages, catalog.bookmarks, prepare)
    if not any(clean(block.text) for block in blocks):
        raise pages.unread.refusal()
    return Content(blocks, title=catalog.title(), caveats=pages.unread.caveats())


def _opened(data: bytes) -> PdfDocument:
    try:
        return PdfDocument(data)
    except PdfiumError as error:
        raise Refusal(_REFUSALS.get(error.err_code, "damaged_pdf")) from error
