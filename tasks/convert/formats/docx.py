"""Word documents: headers and footers first, clauses with their numbers, and each section's notes at its end."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import Any

from docx.oxml.ns import qn

from citewatch.models.parts import Block, Body, Link
from citewatch.tasks.convert.content import Content
from citewatch.tasks.convert.office.charts import drawn_blocks
from citewatch.tasks.convert.office.text import PAGE_NUMBER, join_runs, without_page_numbers
from citewatch.tasks.convert.word.document import WordDocument
from citewatch.tasks.convert.word.runs import NoteKey


def read(body: Body) -> Content:
    document = WordDocument(body)
    paragraphs = document.page.iterchildren(qn("w:p"))
    titles = (_text(document, each) for each in paragraphs if document.styles.name(each) == "Title")
    links = [
        Link(address, text)
        for runs in document.runs.values()
        for addresses, linked in groupby(runs, lambda run: run.addresses)
        if addresses and (text := "".join(run.text for run in linked))
        for address in addresses
    ]
    return Content(_blocks(document), title=document.stated_title or next(titles, None), links=links)


def _blocks(document: WordDocument) -> Iterator[Block]:
    write = partial(_text, document)
    seen: set[str] = set()
    for margin in document.margins():
        for _, block in document.blocks(margin, lambda paragraph: _margin_text(document, paragraph)):
            if block.text not in seen:
                seen.add(block.text)
                yield block._replace(level=0, stands_out=False)
    waiting: list[NoteKey] = []
    for element, placed in groupby(document.blocks(document.page, write), lambda each: each[0]):
        blocks = [block for _, block in placed]
        if blocks[0].level:
            yield from _notes(document, waiting)
            waiting = []
        yield from blocks
        yield from drawn_blocks(element, document.part, document.group_numbers)
        waiting += [note for run in document.runs_in(element) for note in run.notes]
    yield from _notes(document, waiting)


def _notes(document: WordDocument, keys: list[NoteKey]) -> Iterator[Block]:
    for key in keys:
        if (note := document.notes.pop(key, None)) is not None:
            yield from (block for _, block in document.blocks(note, partial(_text, document)))


def _text(document: WordDocument, paragraph: Any) -> str:
    runs = document.runs.get(paragraph, ())
    # A raised number that leads to a bookmark is a second mark for a note.
    text = join_runs((run.text, run.is_raised) for run in runs if not (run.is_raised and run.bookmark))
    number = document.numbers.get(paragraph)
    if number and number.label and (text.strip() or paragraph.getparent().tag == qn("w:tc")):
        return f"{number.label} {text}"
    return text


def _margin_text(document: WordDocument, paragraph: Any) -> str:
    runs = document.runs.get(paragraph, ())
    return without_page_numbers("".join(PAGE_NUMBER if run.is_page_number else run.text for run in runs))
