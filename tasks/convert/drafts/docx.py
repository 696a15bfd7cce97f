"""A Word document, with its links, citations, raised numbers, footnotes and endnotes."""

from collections.abc import Iterator
from typing import Any

from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from citewatch.causes import Cause
from citewatch.models.draft import Draft, DraftBlock
from citewatch.models.parts import Body
from citewatch.tasks.convert.content import Refusal
from citewatch.tasks.convert.drafts.marker import NOTE_MARK, Marker
from citewatch.tasks.convert.limits import MAX_TAGS
from citewatch.tasks.convert.office.package import open_package
from citewatch.tasks.convert.word.document import WordDocument
from citewatch.tasks.convert.word.pictures import is_only_pictures, large_pictures
from citewatch.tasks.convert.word.runs import NOTE_REFERENCES, Run, note_key


def read(body: Body) -> Draft:
    package = open_package(body)
    parts = (name for name in package.namelist() if name.endswith(".xml"))
    if sum(package.read(name).count(b"<") for name in parts) > MAX_TAGS:
        raise Refusal("too_many_tags", limit=MAX_TAGS)
    document = WordDocument(body)
    if is_only_pictures(document):
        raise Refusal("scanned_draft")
    pictures = large_pictures(document)
    caveats = (Cause.of("unchecked_pictures", count=pictures),) if pictures else ()
    return _Marked(document).draft()._replace(caveats=caveats)


class _Marked:
    def __init__(self, document: WordDocument) -> None:
        self._document, self._marker = document, Marker()
        self._bookmarks = dict(self._bookmarked())
        self._notes: dict[Any, str] = {}
        """Each note or paragraph that a mark leads to, with its number."""
        for run in document.runs_in(document.page):
            for note in self._notes_of(run):
                self._notes.setdefault(note, str(len(self._notes) + 1))

    def draft(self) -> Draft:
        texts = {
            number: self._marker.lift(" ".join(map(self._text, note.iter(qn("w:p")))))
            for note, number in self._notes.items()
        }
        _mark_tables(self._document.page)
        return Draft(list(self._blocks()), texts)

    def _bookmarked(self) -> Iterator[tuple[str, Any]]:
        """Each name with the note whose mark it encloses, or else with its paragraph."""
        for start in self._document.page.iter(qn("w:bookmarkStart")):
            following = start.getnext()
            mark = None if following is None else next(following.iterchildren(*NOTE_REFERENCES), None)
            paragraph = next(start.iterancestors(qn("w:p")), None)
            yield (
                start.get(qn("w:name")),
                paragraph if mark is None else self._document.notes.get(note_key(mark)),
            )

    def _notes_of(self, run: Run) -> list[Any]:
        notes = [self._document.notes.get(key) for key in run.notes]
        if run.bookmark and NOTE_MARK.fullmatch(run.text):
            notes.append(self._bookmarks.get(run.bookmark))
        return [note for note in notes if note is not None]

    def _text(self, paragraph: Any) -> str:
        return "".join(map(self._signed, self._document.runs.get(paragraph, ())))

    def _signed(self, run: Run) -> str:
        marker, notes = self._marker, [note for note in self._notes_of(run) if note in self._notes]
        text = "" if notes and run.bookmark else run.text.replace("\n", 2 * marker.shared_sign("break"))
        signs = "".join(marker.shared_sign("link", address) for address in run.addresses)
        signs += marker.shared_sign("raised") if run.is_raised else ""
        marks = "".join(2 * marker.sign("note", self._notes[note]) for note in notes)
        return (text and signs + text + signs[::-1]) + marks

    def _blocks(self) -> Iterator[DraftBlock]:
        document = self._document
        counts: dict[int, int] = {}
        """Of each numbered list that is open, by its depth, the number that it has reached."""
        placed = document.blocks(
            document.page, lambda each: "" if each in self._notes else self._text(each), " "
        )
        for element, block in placed:
            if not block.text:
                continue
            if document.styles.name(element) == "Title":
                block = block._replace(level=1)
            is_item, number = (
                bool(block.part_of and block.part_of.kind == "list"),
                document.numbers.get(element),
            )
            depth = number.depth if is_item and number else 0
            counts = {outer: count for outer, count in counts.items() if outer < depth}
            if is_item and number and number.value is not None:
                counts[depth] = number.value
            yield self._marker.block(block, is_item=is_item, number=counts[max(counts)] if counts else None)


def _mark_tables(page: Any) -> None:
    """A table that only lays a page out becomes paragraphs. Any other's first row is its header."""
    for table in list(page.iter(qn("w:tbl"))):
        rows = table.tr_lst
        if (
            len(rows) < 2
            or all(len(row.tc_lst) < 2 for row in rows)
            or table.find(f".//{qn('w:tbl')}") is not None
        ):
            table.tag = qn("w:sdt")
        else:
            rows[0].get_or_add_trPr().append(OxmlElement("w:tblHeader"))
