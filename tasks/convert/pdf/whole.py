"""A whole document's pages, typed or scanned, as its blocks."""

from collections.abc import Callable, Iterable

from citewatch.models.parts import Block
from citewatch.tasks.convert.content import Refusal
from citewatch.tasks.convert.limits import MAX_CHARACTERS
from citewatch.tasks.convert.ocr.forms import with_fields
from citewatch.tasks.convert.pdf.blocks import blocks_of
from citewatch.tasks.convert.pdf.breaks import across_breaks
from citewatch.tasks.convert.pdf.catalog import Bookmark
from citewatch.tasks.convert.pdf.continued import with_stranded_rows
from citewatch.tasks.convert.pdf.geometry import Page
from citewatch.tasks.convert.pdf.headings import mark_headings
from citewatch.tasks.convert.pdf.layout import Layout, Part
from citewatch.tasks.convert.pdf.margins import without_margins


def blocks_of_pages(
    pages: Iterable[Page],
    bookmarks: Callable[[], list[Bookmark]] = list,
    prepare: Callable[[Page], Page] = lambda page: page,
) -> list[Block]:
    """`prepare` is given each page before it is laid out."""
    layout = Layout()
    parts: list[Part] = []
    scanned: set[int] = set()
    length = 0
    for page in without_margins(pages):
        length += sum(len(word.text) for line in page.lines for word in line.words)
        if length > MAX_CHARACTERS:
            raise Refusal("too_much_text", limit=MAX_CHARACTERS)
        if page.is_scanned:
            scanned.add(page.number)
        parts += layout.parts(prepare(page))
    parts = with_stranded_rows(parts)
    mark_headings(parts, bookmarks())
    blocks = blocks_of(across_breaks(parts, layout.joiner))
    marked = [block._replace(is_scanned=True) if block.page in scanned else block for block in blocks]
    return list(with_fields(marked)) if scanned else marked
