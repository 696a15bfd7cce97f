"""Word documents, as they read with tracked changes accepted and hidden text off."""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import ZipFile

import docx
from docx.oxml.ns import nsmap, qn
from lxml import etree

from citewatch.models.parts import Block, Body
from citewatch.tasks.convert.content import Content, Refusal
from citewatch.tasks.convert.limits import MAX_TEXT_BYTES, MAX_UNPACKED_BYTES
from citewatch.tasks.convert.rows import Cell, table_lines


def _query(path: str) -> Any:
    return etree.XPath(path, namespaces=nsmap)


_ON = "[not(@w:val='0' or @w:val='false')]"
_RUNS = _query(
    f".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:rt or w:rPr/w:vanish{_ON})]"
)
_IS_RAISED = _query("boolean(w:rPr/w:vertAlign[@w:val='superscript'])")
_STYLE = _query("string(w:pPr/w:pStyle/@w:val)")
_ROWS = _query("w:tr[not(w:trPr/w:del)]")
_IS_MARKED_HEADER = _query(f"boolean(w:trPr/w:tblHeader{_ON})")
_HEADING_STYLE = re.compile(r"heading ([1-9])", re.IGNORECASE)


def read(body: Body) -> Content:
    parts = ZipFile(BytesIO(body.data)).infolist()
    xml_size = sum(part.file_size for part in parts if part.filename.endswith(".xml"))
    if xml_size > MAX_TEXT_BYTES or sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
        limits = f"{MAX_TEXT_BYTES // 10**6} MB of XML or {MAX_UNPACKED_BYTES // 10**6} MB in all"
        raise Refusal("too_large", f"it unpacks to over {limits}")
    document = docx.Document(BytesIO(body.data))
    # A style's id is in the author's language; its name is not.
    names = {style.style_id: style.name or "" for style in document.styles}
    page = document.element.body
    titles = (_text(each) for each in page.iterchildren(qn("w:p")) if names.get(_STYLE(each)) == "Title")
    stated = (
        document.core_properties.title if "docProps/core.xml" in (part.filename for part in parts) else None
    )
    return Content(_blocks(page, names), title=stated or next(titles, None))


def _blocks(parent: Any, style_names: dict[str, str]) -> Iterator[Block]:
    for child in parent:
        if child.tag == qn("w:p"):
            heading = _HEADING_STYLE.fullmatch(style_names.get(_STYLE(child), ""))
            yield Block(_text(child), level=int(heading[1]) if heading else 0)
        elif child.tag == qn("w:tbl"):
            yield from map(Block, table_lines(_cells(child)))
        else:
            yield from _blocks(child, style_names)


def _text(paragraph: Any) -> str:
    texts = ((run.text, _IS_RAISED(run)) for run in _RUNS(paragraph))
    return "".join(f"^{text}" if raised and re.match(r"[-−]?\d", text) else text for text, raised in texts)


def _cells(table: Any) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    above: dict[int, Cell] = {}
    for row in _ROWS(table):
        cells = []
        column = row.grid_before
        for cell in row.tc_lst:
            if cell.vMerge == "continue" and column in above:
                above[column].rows += 1
            else:
                text = ", ".join(filter(None, map(_text, cell.iter(qn("w:p")))))
                cells.append(Cell(text, _IS_MARKED_HEADER(row), cell.grid_span))
                above[column] = cells[-1]
            column += cell.grid_span
        rows.append([Cell("", columns=row.grid_before), *cells] if row.grid_before else cells)
    # Few authors mark the header row. A first row is one, unless it holds figures other than years.
    if rows and not any(re.search(r"^\W?(?!(?:19|20)\d\d\b)\d", cell.text) for cell in rows[0]):
        for cell in rows[0]:
            cell.is_header = True
    return rows
