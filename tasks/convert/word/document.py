"""A Word document as it reads with tracked changes accepted, and without hidden or struck text."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from io import BytesIO
from itertools import count
from typing import Any

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from lxml import etree

from citewatch.models.parts import Block, Body, GroupKey
from citewatch.tasks.convert.office.fields import address_of
from citewatch.tasks.convert.office.package import has_properties, open_package, parse_part
from citewatch.tasks.convert.office.text import guess_header
from citewatch.tasks.convert.rows import GridCell, table_rows
from citewatch.tasks.convert.word.numbering import Number, Numbering
from citewatch.tasks.convert.word.plain import make_plain
from citewatch.tasks.convert.word.runs import NoteKey, Run, shown_runs
from citewatch.tasks.convert.word.styles import ON, Styles, query

Writer = Callable[[Any], str]
"""Gives a paragraph's text."""

_IS_MARKED_HEADER = query(f"boolean(w:trPr/w:tblHeader{ON})")
_IS_BOLD = query(f"boolean(.//w:r[w:t]) and not(.//w:r[normalize-space(w:t)][not(w:rPr/w:b{ON})])")
_IS_CENTRED = query("boolean(w:pPr/w:jc[@w:val='center'])")
_IS_DELETED = query(
    "boolean(w:pPr/w:rPr/w:del | w:pPr/w:rPr/w:moveFrom | w:pPr/w:rPr/w:vanish | w:pPr/w:sectPr)"
)
_INDENT = query("string(w:p[1]/w:pPr/w:ind/@w:left | w:p[1]/w:pPr/w:ind/@w:start)")
_MARGINS = query(
    f"(.//w:headerReference | .//w:footerReference)[not(@w:type='first') or ../w:titlePg{ON}]"
    "[not(@w:type='even') or $has_even]/@r:id"
)
_HAS_EVEN_PAGES = query(f"boolean(w:evenAndOddHeaders{ON})")
_TWIPS_IN_A_POINT = 20
_HEADING_STYLE = re.compile(r"heading ([1-9])", re.IGNORECASE)


class WordDocument:
    def __init__(self, body: Body) -> None:
        package = open_package(body)
        self._document = docx.Document(BytesIO(body.data))
        self.part, self.page = self._document.part, self._document.element.body
        self.styles = Styles(self._document)
        self.stated_title = self._document.core_properties.title if has_properties(package) else None
        self.runs: dict[Any, list[Run]] = defaultdict(list)
        """Of each paragraph."""
        self.notes: dict[NoteKey, Any] = {}
        self.numbers: dict[Any, Number] = {}
        self.group_numbers = count()
        self._sources = dict(self._bibliography())
        self._read(self.page, self.part)
        for kind in ("footnote", "endnote"):
            for part in self._parts(f"{kind}s"):
                notes = self._read(parse_xml(part.blob), part)
                self.notes |= {(qn(f"w:{kind}Reference"), note.get(qn("w:id"))): note for note in notes}
        for part in self._parts("numbering"):
            self._count(Numbering(part.element, self.styles))

    def margins(self) -> Iterator[Any]:
        """The headers and footers that some page shows."""
        has_even = any(_HAS_EVEN_PAGES(part.element) for part in self._parts("settings"))
        for name in dict.fromkeys(_MARGINS(self.page, has_even=has_even)):
            if (part := self.part.related_parts.get(name)) is not None:
                yield self._read(part.element, part)

    def blocks(self, root: Any, write: Writer, between_paragraphs: str = ", ") -> Iterator[tuple[Any, Block]]:
        """Each with its paragraph or table. `between_paragraphs` joins those of one cell."""
        key, last_list, caption = None, None, None
        for element in _paragraphs_and_tables(root):
            if element.tag == qn("w:tbl"):
                table = GroupKey("table", next(self.group_numbers), caption)
                rows = table_rows(_cells(element, write, between_paragraphs))
                yield from ((element, row._replace(part_of=table)) for row in rows)
                key, caption = None, None
            elif (text := write(element)).strip():
                name, own_list = self.styles.name(element), self.styles.list_of(element)
                heading = _HEADING_STYLE.fullmatch(name)
                is_inner = self.styles.list_depth(element) or name[-1:].isdigit()
                if heading or not own_list:
                    key = None
                elif not (key and (own_list == last_list or is_inner)):
                    key, last_list = GroupKey("list", next(self.group_numbers)), own_list
                caption = text if name.lower() == "caption" and not _follows_its_subject(element) else None
                level, stands_out = (
                    int(heading[1]) if heading else 0,
                    _IS_CENTRED(element) or _IS_BOLD(element),
                )
                yield element, Block(text, level, part_of=key, stands_out=stands_out)
            else:
                yield element, Block("")

    def runs_in(self, element: Any) -> Iterator[Run]:
        return (run for paragraph in element.iter(qn("w:p")) for run in self.runs.get(paragraph, ()))

    def _read(self, root: Any, part: Any) -> Any:
        make_plain(root)
        for paragraph, run in shown_runs(root, part, self.styles, self._sources):
            self.runs[paragraph].append(run)
        return root

    def _count(self, numbering: Numbering) -> None:
        for paragraph in self.page.iter(qn("w:p")):
            is_gone = _IS_DELETED(paragraph) and not any(run.text for run in self.runs.get(paragraph, ()))
            if not is_gone and (number := numbering.next(paragraph)):
                self.numbers[paragraph] = number

    def _parts(self, kind: str) -> Sequence[Any]:
        links = self.part.rels.values()
        return [
            link.target_part for link in links if link.reltype.endswith(f"/{kind}") and not link.is_external
        ]

    def _bibliography(self) -> Iterator[tuple[str, str]]:
        """The tag and the address of each source that Word's own citations may name."""
        for part in self._parts("customXml"):
            try:
                sources = parse_part(part.blob).iter("{*}Source")
            except etree.XMLSyntaxError:  # Any program may keep data of its own here.
                continue
            for source in sources:
                yield (
                    source.findtext("{*}Tag"),
                    address_of(source.findtext("{*}URL"), source.findtext("{*}DOI")),
                )


def _paragraphs_and_tables(parent: Any) -> Iterator[Any]:
    for child in parent:
        if child.tag in (qn("w:p"), qn("w:tbl")):
            yield child
        else:
            yield from _paragraphs_and_tables(child)


def _follows_its_subject(caption: Any) -> bool:
    """A caption straight after a table or a picture is that one's, and not the next table's."""
    before = caption.getprevious()
    return before is not None and (
        before.tag == qn("w:tbl") or before.find(f".//{qn('w:drawing')}") is not None
    )


def _cells(table: Any, write: Writer, joint: str) -> list[list[GridCell]]:
    rows: list[list[GridCell]] = []
    above: dict[int, GridCell] = {}
    for row in table.tr_lst:
        cells = []
        column = row.grid_before
        for cell in row.tc_lst:
            if cell.vMerge == "continue" and column in above:
                above[column].rows += 1
            else:
                lines = list(filter(None, map(write, cell.iter(qn("w:p")))))
                made = GridCell(joint.join(lines).strip(), _IS_MARKED_HEADER(row), cell.grid_span)
                made.is_bold, made.unbroken = _IS_BOLD(cell), " ".join(lines).strip()
                if not column and (twips := _INDENT(cell)).isdecimal():
                    made.indent = int(twips) / _TWIPS_IN_A_POINT
                cells.append(made)
                above[column] = cells[-1]
            column += cell.grid_span
        rows.append([GridCell("", columns=row.grid_before), *cells] if row.grid_before else cells)
    guess_header(rows)
    return rows
