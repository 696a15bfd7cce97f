"""pdfminer.six: slower than pypdf, but it knows CJK fonts and vertical writing."""

import re
from collections.abc import Iterator
from io import BytesIO, StringIO

from pdfminer.converter import TextConverter
from pdfminer.layout import LAParams
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage

_UNKNOWN_GLYPH = re.compile(r"\(cid:\d+\)")
# CJK punctuation fills half of its square, and the other half is taken for a space.
_FALSE_SPACE = re.compile("(?<=[、。（）「」]) (?=[^\x00-\x7f])")


def page_texts(data: bytes, indexes: list[int]) -> Iterator[tuple[int, str]]:
    resources = PDFResourceManager()
    layout = LAParams(detect_vertical=True, all_texts=True)
    for index, page in zip(indexes, PDFPage.get_pages(BytesIO(data), set(indexes)), strict=False):
        output = StringIO()
        PDFPageInterpreter(resources, TextConverter(resources, output, laparams=layout)).process_page(page)
        # It puts a blank line after each box of text, and with wide spacing every line is a box.
        text = output.getvalue().replace("\n\n", "\n")
        yield index, _FALSE_SPACE.sub("", _UNKNOWN_GLYPH.sub("\ufffd", text))
