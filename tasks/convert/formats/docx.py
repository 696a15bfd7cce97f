"""Word documents: headers and footers first, clauses with their numbers, and each section's notes at its end."""

from collections.abc import Iterator
from functools import partial
from itertools import count, groupby, islice
from typing import Any

from docx.oxml.ns import qn

from citewatch.causes import Cause
from citewatch.models.parts import Block, Body, Link
from citewatch.tasks.convert.content import Content, Refusal
from citewatch.tasks.convert.cover import own_title
from citewatch.tasks.convert.labelled import margin_lines
from citewatch.tasks.convert.office.charts import drawn_blocks
from citewatch.tasks.convert.office.clauses import with_clauses
from citewatch.tasks.convert.office.notes import mark, note_labels
from citewatch.tasks.convert.office.text import PAGE_NUMBER, join_runs, without_page_numbers
from citewatch.tasks.convert.rows import labelled
from citewatch.tasks.convert.word.document import WordDocument
from citewatch.tasks.convert.word.pictures import is_only_pictures, large_pictures
from citewatch.tasks.convert.word.runs import NoteKey


def read(body: Body) -> Content:
    document = WordDocument(body)
    if is_only_pictures(document):
        raise Refusal("only_pictures")
    links = [
        Link(address, text)
        for runs in document.runs.values()
        for addresses, linked in groupby(runs, lambda run: run.addresses)
        if addresses and (text := "".join(run.text for run in linked))
        for address in addresses
    ]
    pictures = large_pictures(document)
    caveats = [Cause.of("large_pictures", count=pictures)] if pictures else []
    return Content(_blocks(document), title=_title(document), links=links, caveats=caveats)


def _blocks(document: WordDocument) -> Iterator[Block]:
    seen: set[str] = set()
    for margin in document.margins():
        for _, block in document.blocks(margin, lambda paragraph: _margin_text(document, paragraph)):
            if block.text not in seen:
                seen.add(block.text)
                yield from margin_lines(block._replace(level=0, stands_out=False))
    yield from with_clauses(_body(document))


def _body(document: WordDocument) -> Iterator[Block]:
    waiting: list[tuple[NoteKey, tuple[str, ...]]] = []
    written = document.blocks(document.page, partial(_text, document))
    for element, placed in groupby(written, lambda each: each[0]):
        blocks = [block for _, block in placed]
        if blocks[0].level:
            yield from _notes(document, waiting)
            waiting = []
        yield from blocks
        yield from drawn_blocks(element, document.part, document.group_numbers)
        waiting += (note for paragraph in element.iter(qn("w:p")) for note in _marks(document, paragraph))
    yield from _notes(document, waiting)


def _marks(document: WordDocument, paragraph: Any) -> list[tuple[NoteKey, tuple[str, ...]]]:
    """Returns each note that the paragraph points to, with its label. In a table, that names the row too."""
    keys = [key for run in document.runs.get(paragraph, ()) for key in run.notes]
    if not keys:
        return []
    line = _text(document, paragraph, with_marks=True)
    for row in islice(paragraph.iterancestors(qn("w:tr")), 1):
        if (first := next(row.iter(qn("w:p")))) is not paragraph:
            line = labelled(_text(document, first), line)
    labels = dict(note_labels(line))
    return [(key, (labels[number],) if number in labels else ()) for number, key in enumerate(keys)]


def _notes(document: WordDocument, marks: list[tuple[NoteKey, tuple[str, ...]]]) -> Iterator[Block]:
    for key, labels in marks:
        if (note := document.notes.pop(key, None)) is not None:
            for _, block in document.blocks(note, partial(_text, document)):
                yield block._replace(labels=labels)


def _title(document: WordDocument) -> str | None:
    """Returns the stated one, or else a paragraph in the style for it, or a heading that opens the text."""
    written = [each for each in document.page.iterchildren(qn("w:p")) if _text(document, each).strip()]
    titles = [each for each in written if document.styles.name(each) == "Title"]
    titles += (each for each in written[:1] if document.styles.name(each).lower() == "heading 1")
    return own_title(document.stated_title) or (_text(document, titles[0]) if titles else None)


def _text(document: WordDocument, paragraph: Any, *, with_marks: bool = False) -> str:
    runs = document.runs.get(paragraph, [])
    if with_marks:
        numbers = count()
        runs = [run._replace(text=run.text + "".join(mark(next(numbers)) for _ in run.notes)) for run in runs]
    # A raised number that leads to a bookmark is a second mark for a note.
    text = join_runs((run.text, run.is_raised) for run in runs if not (run.is_raised and run.bookmark))
    number = document.numbers.get(paragraph)
    if number and number.label and (text.strip() or paragraph.getparent().tag == qn("w:tc")):
        return f"{number.label} {text}"
    return text


def _margin_text(document: WordDocument, paragraph: Any) -> str:
    runs = document.runs.get(paragraph, ())
    return without_page_numbers("".join(PAGE_NUMBER if run.is_page_number else run.text for run in runs))
