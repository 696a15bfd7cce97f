"""PDF, page by page. pypdf reads it, and pdfminer.six takes over the pages that pypdf misreads."""

import re
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from itertools import pairwise
from math import hypot
from typing import Any

from pypdf import PageObject, PdfReader

from citewatch.models.parts import Block, Body
from citewatch.tasks.convert.clean import clean
from citewatch.tasks.convert.content import Content, Refusal
from citewatch.tasks.convert.unwrap import unwrap

_NOISE = re.compile(r"[\x00-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]|[a-zA-Z]{30,}|/[a-zA-Z]+\d+(?=/)")
_NOISE_SHARE = 0.1


def read(body: Body) -> Content:
    reader = PdfReader(BytesIO(body.data))
    if reader.is_encrypted and not reader.decrypt(""):
        raise Refusal("unreadable", "the PDF is encrypted and needs a password")
    pages = [_page_text(page) for page in reader.pages]
    if doubtful := [index for index, text in enumerate(pages) if text is None or _is_noise(text)]:
        from citewatch.tasks.convert.formats.pdf_second_reader import page_texts

        with suppress(Exception):  # If it fails too, the pages that were read still count.
            for index, text in page_texts(body.data, doubtful):
                if not _is_noise(text):
                    pages[index] = text
    texts = [text or "" for text in pages]
    if not any(map(clean, texts)):
        cause = "its fonts do not say which characters they draw" if doubtful else "it may be a scan"
        raise Refusal("unreadable", f"the PDF has no text that can be read: {cause}, and needs OCR")
    return Content(_blocks(texts, _bookmarks(reader)), title=_title(reader))


def _page_text(page: PageObject) -> str | None:
    """None if pypdf cannot be trusted with the page."""
    fonts: dict[int, Any] = {}
    runs: list[tuple[str, float]] = []

    def note(text: str, matrix: list[float], text_matrix: list[float], font: Any, size: float) -> None:
        fonts[id(font)] = font
        if text:
            runs.append((text, abs(size) * hypot(*matrix[2:4]) * hypot(*text_matrix[2:4])))

    try:
        text = page.extract_text(visitor_text=note)
    except Exception:  # One damaged page must not cost the others.
        return None
    if any(map(_needs_character_tables, filter(None, fonts.values()))):
        return None
    return _with_raised_digits_marked(text, runs)


def _with_raised_digits_marked(text: str, runs: list[tuple[str, float]]) -> str:
    """Small digits after a number are a power or a footnote. Run together, 10 and 6 would read 106."""
    pieces, done, end = [], 0, 0
    for (run, size), (following, next_size) in pairwise(runs):
        if (start := text.find(run, end, end + len(run) + 2)) < 0:
            break
        end = start + len(run)
        if run[-1].isdigit() and following[0].isdigit() and next_size < 0.85 * size:
            pieces.append(text[done:end])
            done = end
    return "^".join([*pieces, text[done:]])


def _needs_character_tables(font: Any) -> bool:
    """Most CJK fonts rely on Adobe's tables, which pypdf lacks; nor does it follow vertical lines."""
    is_vertical = str(font.get("/Encoding")).endswith("-V")
    return font.get("/Subtype") == "/Type0" and (is_vertical or "/ToUnicode" not in font)


def _is_noise(text: str) -> bool:
    """Glyph codes in place of letters, or words run together."""
    return sum(map(len, _NOISE.findall(text))) > _NOISE_SHARE * len(text)


def _blocks(texts: list[str], bookmarks: dict[tuple[int, str], int]) -> Iterator[Block]:
    for index, text in enumerate(texts):
        waiting: list[str] = []
        for line in text.splitlines():
            if bookmarks and (level := bookmarks.pop((index, _heading_key(line)), 0)):
                yield from (Block(each, page=index + 1) for each in unwrap(waiting, hyphenated=True))
                yield Block(line, level, index + 1)
                waiting = []
            else:
                waiting.append(line)
        yield from (Block(each, page=index + 1) for each in unwrap(waiting, hyphenated=True))


def _bookmarks(reader: PdfReader) -> dict[tuple[int, str], int]:
    """The level of each heading in the outline, by its page and its words."""
    found = {}

    def visit(items: list[Any], level: int) -> None:
        for item in items:
            if isinstance(item, list):
                visit(item, level + 1)
            elif (page := reader.get_destination_page_number(item)) is not None:
                found[page, _heading_key(item.title) or item.title] = level

    with suppress(Exception):  # A broken outline costs only the headings.
        visit(reader.outline, 1)
    return found


def _heading_key(line: str) -> str:
    return "".join(clean(line).casefold().split()).lstrip("0123456789.")


def _title(reader: PdfReader) -> str | None:
    with suppress(Exception):  # Broken metadata costs only the title.
        if reader.metadata and isinstance(reader.metadata.title, str):
            return reader.metadata.title
    return None
