"""A Word document, with its links, raised numbers, footnotes and endnotes."""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any

import docx
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn

from citewatch.models.draft import Draft, DraftBlock
from citewatch.models.parts import Body
from citewatch.tasks.convert.content import Refusal
from citewatch.tasks.convert.drafts.marker import NOTE_MARK, Marker
from citewatch.tasks.convert.formats.docx import IS_RAISED, Styles, paragraph_text, placed_blocks, query
from citewatch.tasks.convert.limits import MAX_TAGS
from citewatch.tasks.convert.office.package import open_package

_LINK_FIELD = re.compile(r'\s*HYPERLINK\s+(?:"([^"]*)")?(?:\s*\\l\s+"([^"]*)")?')
_NOTE_REFERENCES = query("w:footnoteReference | w:endnoteReference")
_NUMBER_FORMAT = query(
    "string(w:abstractNum[@w:abstractNumId = $list or w:styleLink/@w:val ="
    " ../w:abstractNum[@w:abstractNumId = $list]/w:numStyleLink/@w:val]/w:lvl[@w:ilvl = $level]/w:numFmt/@w:val)"
)


def read(body: Body) -> Draft:
    package = open_package(body)
    parts = (name for name in package.namelist() if name.endswith(".xml"))
    if sum(package.read(name).count(b"<") for name in parts) > MAX_TAGS:
        raise Refusal("too_many_tags", limit=MAX_TAGS)
    return _Document(docx.Document(BytesIO(body.data))).draft()


class _Document:
    def __init__(self, document: Any) -> None:
        self._part, self._page = document.part, document.element.body
        self._styles, self._marker = Styles(document), Marker()
        self._parts = {
            link.reltype.rpartition("/")[2]: link.target_part
            for link in self._part.rels.values()
            if not link.is_external
        }
        self._targets = {
            start.get(qn("w:name")): paragraph
            for start in self._page.iter(qn("w:bookmarkStart"))
            for paragraph in start.iterancestors(qn("w:p"))
        }
        """What a mark can lead to: a bookmark's paragraph, by name, or a note, by its reference's tag and id."""
        self._notes: dict[Any, str] = {}

    def draft(self) -> Draft:
        for kind in ("footnote", "endnote"):
            if part := self._parts.get(f"{kind}s"):
                notes = parse_xml(part.blob)
                self._mark_runs(notes, part)
                self._targets |= {(qn(f"w:{kind}Reference"), note.get(qn("w:id"))): note for note in notes}
        _unbox(self._page)
        self._mark_runs(self._page, self._part)
        texts = {}
        for note, number in self._notes.items():
            lines = [paragraph_text(paragraph, self._styles) for paragraph in note.iter(qn("w:p"))]
            texts[number] = self._marker.lift(" ".join(lines))
            note.clear()
        return Draft(list(self._blocks()), texts)

    def _mark_runs(self, root: Any, part: Any) -> None:
        for run, address, bookmark in list(_linked_runs(root, part)):
            notes = [self._targets.get((mark.tag, mark.get(qn("w:id")))) for mark in _NOTE_REFERENCES(run)]
            text = run.text.replace("\n", 2 * self._marker.shared_sign("break"))
            if not address and bookmark in self._targets and NOTE_MARK.fullmatch(text):
                text, notes = "", [self._targets[bookmark]]
            signs = self._marker.shared_sign("raised") if IS_RAISED(run) else ""
            if address:
                url = f"{address.partition('#')[0]}#{bookmark}" if bookmark else address
                signs = self._marker.shared_sign("link", url) + signs
            text = text and signs + text + signs[::-1]
            for note in (note for note in notes if note is not None):
                text += 2 * self._marker.sign("note", self._notes.setdefault(note, str(len(self._notes) + 1)))
            if text != run.text:
                run.text = text

    def _blocks(self) -> Iterator[DraftBlock]:
        counts: dict[int, int] = {}
        """Of each numbered list that is open, by its depth, the number that it has reached."""
        for element, block in placed_blocks(self._page, self._styles, between_paragraphs=" "):
            if self._styles.name(element) == "Title":
                block = block._replace(level=1)
            is_item = bool(block.part_of and block.part_of.kind == "list")
            depth = self._styles.list_depth(element) if is_item else -1
            before = counts.get(depth, 0)
            counts = {outer: count for outer, count in counts.items() if outer < depth}
            if is_item and self._is_numbered(element, depth):
                counts[depth] = before + 1
            yield self._marker.block(block, is_item=is_item, number=counts[max(counts)] if counts else None)

    def _is_numbered(self, paragraph: Any, depth: int) -> bool:
        if "numbering" not in self._parts:
            return False
        numbering, own = self._parts["numbering"].element, self._styles.list_of(paragraph)
        lists = (num.abstractNumId.val for num in numbering.num_lst if str(num.numId) == own)
        return any(_NUMBER_FORMAT(numbering, list=each, level=depth) not in ("", "bullet") for each in lists)


def _linked_runs(root: Any, part: Any) -> Iterator[tuple[Any, str | None, str | None]]:
    """Each run, with the address and the bookmark that it links to."""
    fields: list[str] = []
    for run in root.iter(qn("w:r")):
        for child in run.iterchildren(qn("w:fldChar"), qn("w:instrText")):
            kind = child.get(qn("w:fldCharType"))
            if kind == "begin":
                fields.append("")
            elif fields and kind == "end":
                fields.pop()
            elif fields and not kind:
                fields[-1] += child.text or ""
        simple = (field.get(qn("w:instr"), "") for field in run.iterancestors(qn("w:fldSimple")))
        found = next(filter(None, map(_LINK_FIELD.match, [*simple, *reversed(fields)])), None)
        if (link := next(run.iterancestors(qn("w:hyperlink")), None)) is not None:
            related = part.rels.get(link.get(qn("r:id")))
            yield run, related and related.target_ref, link.get(qn("w:anchor"))
        else:
            yield run, found and found[1], found and found[2]


def _unbox(page: Any) -> None:
    """Text boxes, and tables that only lay a page out, become paragraphs. Any other table's first row is its header."""
    for drawn_twice in list(page.iter("{*}Choice")):
        drawn_twice.clear()
    for box in reversed(list(page.iter(qn("w:txbxContent")))):
        for paragraph in list(box.iterancestors(qn("w:p")))[:1]:
            paragraph.addnext(box)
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
