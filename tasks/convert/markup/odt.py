"""OpenDocument text, as it reads with tracked changes accepted, and without hidden or struck text."""

from html import escape
from typing import Any

from lxml import etree

from citewatch.models.parts import Body
from citewatch.tasks.convert.content import Refusal
from citewatch.tasks.convert.limits import MAX_TABLE_COLUMNS
from citewatch.tasks.convert.markup.odt_styles import Lists, Styles, attribute, name_of, whole
from citewatch.tasks.convert.markup.page import Markup, PageWriter, TableCell, linked, table
from citewatch.tasks.convert.office.package import open_package, parse_part
from citewatch.tasks.convert.office.symbols import in_font
from citewatch.tasks.convert.office.text import PAGE_NUMBER
from citewatch.tasks.convert.page.formulas import from_mathml

_UNSEEN = {
    *("tracked-changes", "annotation", "ruby-text", "note-citation", "placeholder", "hidden-text", "forms"),
    *("title", "desc", "binary-data", "number", "table-of-content-source", "bibliography-source"),
}
_SIGNS = {"s": " ", "tab": "\t", "line-break": "<br>", "page-number": PAGE_NUMBER, "page-count": PAGE_NUMBER}
_MARGINS = [f"{{*}}{side}{pages}" for side in ("header", "footer") for pages in ("", "-first", "-left")]


def page(body: Body) -> Markup:
    return _Document(body).markup()


class _Document:
    def __init__(self, body: Body) -> None:
        self._package = open_package(body)
        if self._part("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
            raise Refusal("locked")
        self._content, self._common = parse_part(self._package.read("content.xml")), self._part("styles.xml")
        self._styles = Styles(self._common, self._content)
        self._lists, self._writer = Lists(self._styles), PageWriter()
        self._boxes: list[str] = []
        """Text boxes, until their paragraph ends."""
        self._label = ""
        """The number of a list's item, until its first paragraph."""
        self._formulas: dict[str, str] = {}

    def markup(self) -> Markup:
        html = self._inside(self._content.find("{*}body"))
        used = self._styles.master_pages(self._content)
        self._styles = Styles(self._common)
        for master in self._common.iter("{*}master-page"):
            for margin in master.iterchildren(*_MARGINS) if attribute(master, "name") in used else ():
                if attribute(margin, "display") != "false":
                    self._writer.add_margin(self._inside(margin).split("</p>"))
        return Markup(self._writer.whole(html), self._part("meta.xml").findtext(".//{*}title"))

    def _part(self, name: str) -> Any:
        return parse_part(self._package.read(name) if name in self._package.NameToInfo else b"<none/>")

    def _inside(self, element: Any, font: str = "") -> str:
        pieces = [escape(in_font(element.text or "", font))]
        for child in element:
            pieces += [self._html(child), escape(in_font(child.tail or "", font))]
        return "".join(pieces)

    def _html(self, element: Any) -> str:
        name = name_of(element)
        if name in _UNSEEN or not name or attribute(element, "display") == "none":
            return ""
        if name in _SIGNS:
            return _SIGNS[name]
        own = getattr(self, f"_as_{name.replace('-', '_')}", self._inside)
        return str(own(element))

    def _as_span(self, element: Any) -> str:
        style = self._styles.of(element)
        if style.is_unseen:
            # A part of a struck paragraph may be set plain again.
            return "".join(self._html(child) for child in element if self._styles.of(child).is_restored)
        html = self._inside(element, style.font)
        html = f"<sup>{html}</sup>" if style.is_raised else html
        return f"<b>{html}</b>" if style.is_bold else html

    def _as_p(self, element: Any) -> str:
        earlier_notes, outer_boxes, self._boxes = self._writer.waiting_notes(), self._boxes, []
        label, self._label = self._label, ""
        level = whole(attribute(element, "outline-level"), 1) if name_of(element) == "h" else 0
        if (
            level
            and name_of(element.getparent()) != "list-item"
            and attribute(element, "is-list-header") != "true"
        ):
            label = self._lists.heading_label(element, level)
        html = self._as_span(element)
        html = f"{escape(label)} {html}" if label else html
        boxes, self._boxes = "".join(self._boxes), outer_boxes
        return (self._writer.heading(level, html, earlier_notes) if level else f"<p>{html}</p>") + boxes

    _as_h = _as_p

    def _as_a(self, element: Any) -> str:
        address = attribute(element, "href")
        return linked(self._inside(element), [] if address.startswith("#") else [address])

    def _as_bibliography_mark(self, element: Any) -> str:
        return linked(self._inside(element), [attribute(element, "url")])

    def _as_note(self, element: Any) -> str:
        return self._writer.note(self._inside(element))

    def _as_text_box(self, element: Any) -> str:
        html = self._inside(element)
        if next(element.iterancestors("{*}p", "{*}h"), None) is None:
            return html
        self._boxes.append(html)
        return ""

    _as_custom_shape = _as_rect = _as_text_box

    def _as_object(self, element: Any) -> str:
        """A formula is a small document of its own."""
        path = f"{attribute(element, 'href').removeprefix('./')}/content.xml"
        if path not in self._formulas:
            math = self._part(path)
            for each in math.iter(etree.Element):
                each.tag = name_of(each)
            self._formulas[path] = escape(from_mathml(math)) if math.tag == "math" else ""
        return self._formulas[path]

    def _as_list(self, element: Any) -> str:
        html = ""
        for item, label in self._lists.items(element):
            self._label = label
            html += f"<li>{self._inside(item)}</li>"
        self._label = ""
        # Numbered headings are saved as lists too.
        has_heading = next(element.iter("{*}h"), None) is not None
        return html.replace("<li>", "").replace("</li>", "") if has_heading else f"<ul>{html}</ul>"

    def _as_table(self, element: Any) -> str:
        rows = (row for row in element.iter("{*}table-row") if next(row.iterancestors("{*}table")) is element)
        return table([self._cells(row) for row in rows])

    def _cells(self, row: Any) -> list[TableCell]:
        cells: list[TableCell] = []
        is_header = name_of(row.getparent()) == "table-header-rows"
        for cell in row.iterchildren("{*}table-cell"):
            columns, rows = (
                whole(attribute(cell, f"number-{way}-spanned"), 1) for way in ("columns", "rows")
            )
            repeats = min(
                whole(attribute(cell, "number-columns-repeated"), 1), MAX_TABLE_COLUMNS - len(cells)
            )
            cells += [TableCell(self._inside(cell), columns, rows, is_header)] * repeats
        return cells
