"""PDF: each page is laid out from where its words stand, and then the pages are joined."""

from collections.abc import Callable
from contextlib import closing

from pypdfium2 import PdfDocument, PdfiumError
from pypdfium2.raw import FPDF_ERR_PASSWORD

from citewatch.models.parts import Block, Body
from citewatch.tasks.convert.clean import clean
from citewatch.tasks.convert.content import Content, Refusal
from citewatch.tasks.convert.limits import MAX_CHARACTERS
from citewatch.tasks.convert.pdf.blocks import blocks_of
from citewatch.tasks.convert.pdf.breaks import across_breaks
from citewatch.tasks.convert.pdf.catalog import Catalog
from citewatch.tasks.convert.pdf.continued import with_stranded_rows
from citewatch.tasks.convert.pdf.geometry import Page
from citewatch.tasks.convert.pdf.headings import mark_headings
from citewatch.tasks.convert.pdf.layout import Layout, Part
from citewatch.tasks.convert.pdf.margins import without_margins
from citewatch.tasks.convert.pdf.pages import Pages


def read(body: Body) -> Content:
    catalog = Catalog(body.data)
    return Content(read_blocks(body, catalog), title=catalog.title())


def read_blocks(
    body: Body, catalog: Catalog, prepare: Callable[[Page], Page] = lambda page: page
) -> list[Block]:
    """`prepare` is given each page before it is laid out."""
    layout = Layout()
    parts: list[Part] = []
    length = 0
    with closing(_opened(body.data)) as document:
        pages = Pages(document, catalog, body.data)
        for page in without_margins(pages):
            length += sum(len(word.text) for line in page.lines for word in line.words)
            if length > MAX_CHARACTERS:
                raise Refusal("too_much_text", limit=MAX_CHARACTERS)
            parts += layout.parts(prepare(page))
    parts = with_stranded_rows(parts)
    mark_headings(parts, catalog.bookmarks())
    blocks = list(blocks_of(across_breaks(parts, layout.joiner)))
    if not any(clean(block.text) for block in blocks):
        raise Refusal("unknown_characters" if pages.has_unknown_characters else "scan")
    return blocks


def _opened(data: bytes) -> PdfDocument:
    try:
        return PdfDocument(data)
    except PdfiumError as error:
        if error.err_code == FPDF_ERR_PASSWORD:
            raise Refusal("locked_pdf") from error
        raise
