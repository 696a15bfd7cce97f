"""Word documents, as they read with tracked changes accepted and without hidden or struck text."""

import re
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from typing import Any

import docx
from docx.oxml.ns import nsmap, qn
from lxml import etree

from citewatch.models.parts import Block, Body, GroupKey
from citewatch.tasks.convert.content import Content
from citewatch.tasks.convert.office.package import has_properties, open_package
from citewatch.tasks.convert.office.text import guess_header, join_runs
from citewatch.tasks.convert.rows import GridCell, table_rows


def query(path: str) -> Any:
    return etree.XPath(path, namespaces=nsmap)


_ON = "[not(@w:val='0' or @w:val='false')]"
_RUNS = query(".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:rt)]")
IS_RAISED = query("boolean(w:rPr/w:vertAlign[@w:val='superscript'])")
_STYLE = query("string(w:pPr/w:pStyle/@w:val | w:rPr/w:rStyle/@w:val | w:basedOn/@w:val)")
_LIST = query("string(w:pPr/w:numPr/w:numId/@w:val)")
_LEVEL = query("number(w:pPr/w:numPr/w:ilvl/@w:val)")
_ROWS = query("w:tr[not(w:trPr/w:del)]")
_IS_MARKED_HEADER = query(f"boolean(w:trPr/w:tblHeader{_ON})")
_IS_BOLD = query(f"boolean(.//w:r[w:t]) and not(.//w:r[normalize-space(w:t)][not(w:rPr/w:b{_ON})])")
_IS_CENTRED = query("boolean(w:pPr/w:jc[@w:val='center'])")
_INDENT = query("string(w:p[1]/w:pPr/w:ind/@w:left | w:p[1]/w:pPr/w:ind/@w:start)")
_TWIPS_IN_A_POINT = 20
_UNSEEN = query("w:rPr/w:vanish | w:rPr/w:strike | w:rPr/w:dstrike")
_HEADING_STYLE = re.compile(r"heading ([1-9])", re.IGNORECASE)


class Styles:
    def __init__(self, document: Any) -> None:
        self._styles = {style.style_id: style for style in document.styles}
        self._lineage = cache(self._find_lineage)

    def name(self, paragraph: Any) -> str:
        """A style's id is in the author's language; its name is not."""
        style = self._styles.get(_STYLE(paragraph))
        return (style.name or "") if style else ""

    def list_of(self, paragraph: Any) -> str | None:
        found = next(filter(None, map(_LIST, [paragraph, *self._lineage(_STYLE(paragraph))])), None)
        return None if found == "0" else found

    def list_depth(self, paragraph: Any) -> int:
        """From 0."""
        return int(depth) if (depth := _LEVEL(paragraph)) > 0 else 0

    def is_shown(self, run: Any, paragraph: Any) -> bool:
        """Neither hidden nor struck. The run's own setting comes first, then its style's, then its paragraph's."""
        nearest_last = reversed([run, *self._lineage(_STYLE(run)), *self._lineage(_STYLE(paragraph))])
        settings = {each.tag: each.get(qn("w:val")) for holder in nearest_last for each in _UNSEEN(holder)}
        return all(value in ("0", "false", "off") for value in settings.values())

    def _find_lineage(self, style_id: str) -> list[Any]:
        """The style, and those that it is based on."""
        found: dict[str, Any] = {}
        while style_id in self._styles and style_id not in found:
            found[style_id] = self._styles[style_id].element
            style_id = _STYLE(found[style_id])
        return list(found.values())


def read(body: Body) -> Content:
    package = open_package(body)
    document = docx.Document(BytesIO(body.data))
    styles, page = Styles(document), document.element.body
    titles = (
        paragraph_text(each, styles) for each in page.iterchildren(qn("w:p")) if styles.name(each) == "Title"
    )
    stated = document.core_properties.title if has_properties(package) else None
    return Content((block for _, block in placed_blocks(page, styles)), title=stated or next(titles, None))


def placed_blocks(page: Any, styles: Styles, between_paragraphs: str = ", ") -> Iterator[tuple[Any, Block]]:
    """Each block with its paragraph or table. `between_paragraphs` joins those of one cell."""
    key, last_list, caption = None, None, None
    for number, element in enumerate(_paragraphs_and_tables(page)):
        if element.tag == qn("w:tbl"):
            table = GroupKey("table", number, caption)
            rows = table_rows(_cells(element, styles, between_paragraphs))
            yield from ((element, row._replace(part_of=table)) for row in rows)
            key, caption = None, None
        elif (text := paragraph_text(element, styles)).strip():
            name, own_list = styles.name(element), styles.list_of(element)
            heading = _HEADING_STYLE.fullmatch(name)
            if heading or not own_list:
                key = None
            elif not (key and (own_list == last_list or styles.list_depth(element) or name[-1:].isdigit())):
                key, last_list = GroupKey("list", number), own_list
            caption = text if name.lower() == "caption" and not _follows_its_subject(element) else None
            level, stands_out = int(heading[1]) if heading else 0, _IS_CENTRED(element) or _IS_BOLD(element)
            yield element, Block(text, level, part_of=key, stands_out=stands_out)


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


def paragraph_text(paragraph: Any, styles: Styles) -> str:
    return join_runs(
        (run.text, IS_RAISED(run)) for run in _RUNS(paragraph) if styles.is_shown(run, paragraph)
    )


def _cells(table: Any, styles: Styles, joint: str) -> list[list[GridCell]]:
    rows: list[list[GridCell]] = []
    above: dict[int, GridCell] = {}
    for row in _ROWS(table):
        cells = []
        column = row.grid_before
        for cell in row.tc_lst:
            if cell.vMerge == "continue" and column in above:
                above[column].rows += 1
            else:
                lines = list(filter(None, (paragraph_text(each, styles) for each in cell.iter(qn("w:p")))))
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
