"""Lay a tree out as the lines that a reader sees, and remember which elements hold them."""

from functools import cached_property

from lxml import etree

from citewatch.models.parts import Link
from citewatch.tasks.convert.clean import single_spaced
from citewatch.tasks.convert.grid.surroundings import LONGEST_TITLE
from citewatch.tasks.convert.limits import MAX_TITLE
from citewatch.tasks.convert.page import icons, inline, stock, tables, typeset
from citewatch.tasks.convert.page.hidden import Visibility
from citewatch.tasks.convert.page.labels import label_lines
from citewatch.tasks.convert.page.lines import PRICE, Box, Line
from citewatch.tasks.convert.page.panels import names_panel
from citewatch.tasks.convert.page.parse import Element, text_of
from citewatch.tasks.convert.rows import table_rows

_LEVELS = {f"h{level}": level for level in range(1, 7)}
BLOCK_TAGS = {
    *_LEVELS,
    *("body", "main", "article", "section", "div", "center", "header", "footer", "aside", "nav", "hgroup"),
    *("p", "pre", "blockquote", "address", "hr", "figure", "figcaption", "details", "summary", "noscript"),
    *("ul", "ol", "menu", "li", "dl", "dt", "dd", "table", "caption", "tr", "th", "td"),
    *("form", "fieldset", "legend", "button", "search", "dialog"),
}


def _is_only_a_menu(nav: Element) -> bool:
    """Menus are most of some pages, so they are not laid out. An unclosed one can swallow the content."""
    has_landmark = next(nav.iter("h1", "main", "article"), None) is not None
    return not has_landmark and not any(len(each.text or "") > 150 for each in nav.iter("p"))


def _wraps_blocks(element: Element) -> bool:
    """A link or a custom element can be a whole card."""
    return len(element) > 1 and any(child.tag in BLOCK_TAGS for child in element)


class Layout:
    """`lines` are in reading order. `boxes` are those that hold any, each before the ones inside it."""

    def __init__(
        self,
        root: Element,
        visibility: Visibility | None = None,
        *,
        in_cell: bool = False,
        labelled: bool = True,
    ) -> None:
        self.lines: list[Line] = []
        self._marked = 0
        self._box = Box(root, "div", None, 0)
        self.boxes = [self._box]
        self._in_cell = in_cell
        self._visibility = visibility or Visibility(root)
        self._parts: list[str] = []
        self._links: list[Link] = []
        self._linked = 0
        self._anchor: Element | None = None
        self._href = ""
        self._code: Element | None = None
        """The <code> that is open. Its parts are marked up for their colours, so nothing sets them apart."""
        self._lead: Element | None = None
        self._rules: dict[Box, list[int]] = {}
        """The line that follows each <hr> of a box."""
        self._stock: dict[Box, str] = {}
        self._walk(root)
        if labelled and not in_cell:
            self.label(self.lines)

    def label(self, wanted: list[Line]) -> None:
        """Give these lines their labels and groups, once. Most of a page is margins, which need none."""
        if wanted:
            label_lines(self.lines, self.boxes, self._panel_titles(), self._rules, set(wanted))

    def _walk(self, root: Element) -> None:
        self._write(root.text)
        walker = etree.iterwalk(root, events=("start", "end"))
        next(walker)
        for event, element in walker:
            if event == "start":
                if not self._open(element, str(element.tag)):
                    walker.skip_subtree()
            elif element is not root:
                self._close(element)
        self._end_line()
        self._box.end = len(self.lines)

    def _open(self, element: Element, tag: str) -> bool:
        """Whether to go on into the element's children."""
        text = element.text
        if not (text or len(element)):
            if tag in ("img", "input"):
                self._write_attribute(element, tag)
                return False
            if tag == "hr":
                self._rules.setdefault(self._box, []).append(len(self.lines) + bool(self._parts))
            if not self._parts:
                return False  # An icon or a spacer, with no line to break.
        if self._visibility.hides(element, tag) or (tag == "nav" and _is_only_a_menu(element)):
            self._pass_over(element, tag)
            return False
        if tag in BLOCK_TAGS or ((tag == "a" or "-" in tag) and _wraps_blocks(element)):
            if not self._open_block(element, tag):
                return False
        elif not self._open_inline(element, tag):
            return False
        elif self._lead is None and text and not text.isspace():
            self._lead = element
        if tag == "a" and (href := element.get("href")):
            self._anchor, self._href = element, href
        if text and (self._parts or not text.isspace()):
            self._write(text)
        return True

    def _pass_over(self, unseen: Element, tag: str) -> None:
        """A script may stand for a formula, and an old price takes its label with it."""
        if tag == "script":
            self._write(inline.scripted_formula(unseen))
        elif self._parts and PRICE.search(unseen.text or "".join(each.text or "" for each in unseen[:2])):
            self._parts[-4:] = [inline.without_old_price_label("".join(self._parts[-4:]))]

    def _open_block(self, element: Element, tag: str) -> bool:
        if tag == "div" and element.get("role") in ("table", "grid") and tables.retag(element):
            tag = "table"
        self._open_box(element, tag)
        if tag == "table" and not self._in_cell and tables.holds_data(element):
            self._write_table(element)
            return False
        if tag == "li" and (denial := icons.denial(element, self._visibility)):
            self._write(f"{denial}: ")
        return True

    def _write_attribute(self, element: Element, tag: str) -> None:
        """Of all pictures and fields, only a formula and a stock label are text."""
        if self._parts:
            self._parts.append(inline.EDGE)
        if tag == "img":
            text = inline.pictured_formula(element)
        else:
            is_stock = element.get("type") in ("submit", "button") and stock.is_label(
                element.get("value", "")
            )
            text = element.get("value", "") if is_stock else ""
        if text and not self._visibility.hides(element, "span"):
            if tag == "input":
                self._open_box(element, "button")
            self._write(text)

    @cached_property
    def panels(self) -> dict[Element, Element]:
        """Those that a reader can open, each with its control."""
        return self._visibility.panels()

    def _panel_titles(self) -> dict[Element, str]:
        panels = self.panels
        titles = {}
        for panel in (box.element for box in self.boxes if box.element in panels):
            if names_panel(panels[panel]) and panel.find(".//h1") is None:
                titles[panel] = next((line.text for line in self._lay_out_cell(panels[panel])), "")
        return titles

    def _open_inline(self, element: Element, tag: str) -> bool:
        if tag == "br":
            self._break_line(element.tail or "")
        elif tag in inline.REPLACED_TAGS and (text := inline.replacement(element, tag)) is not None:
            self._write(text)
            return False
        elif tag == "sup":
            self._parts.append(inline.raised_mark(element))
        elif self._code is None:
            if self._parts:
                self._parts.append(inline.EDGE)
            if tag == "code":
                self._code = element
        return True

    def _close(self, element: Element) -> None:
        box = self._box
        if element is self._anchor:
            self._anchor = None
        elif element is self._code:
            self._code = None
        if element is box.element and box.parent:
            if self._parts:
                self._end_line()
            box.end = len(self.lines)
            if box.end == box.start:
                self.boxes.pop()
            self._box = box.parent
            if self._stock and box in self._stock:
                self.lines.append(Line(self._stock.pop(box), self._box))
        elif self._parts and self._code is None:
            self._parts.append(inline.EDGE)
        if (tail := element.tail) and (self._parts or not tail.isspace()):
            self._write(tail)

    def _open_box(self, element: Element, tag: str) -> None:
        if self._parts:
            self._end_line()
        parent = self._box
        level = _LEVELS.get(tag, parent.level if tag != "p" else 0)
        self._box = Box(element, tag, parent, len(self.lines), 0, level, parent.is_code or tag == "pre")
        self.boxes.append(self._box)

    def _write(self, text: str | None) -> None:
        if not text or (not self._parts and text.isspace()):
            return
        self._parts.append(text)
        if self._anchor is not None and not text.isspace():
            href = self._href
            self._linked += len(text.strip())
            if self._links and self._links[-1].href == href:
                text = self._links.pop().text + text
            self._links.append(Link(href, text[:MAX_TITLE]))

    def _break_line(self, following: str) -> None:
        """A <br> in the middle of a sentence or a heading only wraps it."""
        before = "".join(self._parts[-3:]).rstrip("\0 \n\t")[-1:]
        runs_on = before == "," or (before.islower() and following.lstrip()[:1].islower())
        if not self._box.is_code and not self._in_cell and (runs_on or before == "、" or self._box.level):
            self._parts.append("" if before == "、" else " ")
        else:
            self._end_line()

    def _end_line(self) -> None:
        if not self._parts:
            return
        box = self._box
        text = "".join(self._parts)
        if inline.EDGE in text:
            text = inline.without_edges(text, is_code=box.is_code, is_term=box.tag == "dt")
        self._parts = []
        if stock.is_label(label := text.strip()) and self._holds_back_stock(label):
            text, self._linked, self._links = "", 0, []
        elif self._linked and self._lead is not None and (badge := (self._lead.text or "").strip()) != label:
            self._hold_back_badge(badge)
        for piece in text.splitlines() if box.is_code else [text]:
            if words := single_spaced(piece):
                self.lines.append(Line(words, box, self._linked, self._links, False, self._lead))
                self._linked, self._links = 0, []
        self._lead = None

    def _holds_back_stock(self, text: str) -> bool:
        """A stock label is written after the button or form that it is in, since those are not main text."""
        if self._in_cell:
            return False
        self._linked = 0
        form = stock.order_form(self._box, len(self.lines))
        return form is not None and self._stock.setdefault(form, text) is text

    def _hold_back_badge(self, text: str) -> None:
        """The label may share its line with the link that orders."""
        if (
            not self._in_cell
            and stock.is_label(text)
            and (form := stock.order_form(self._box, len(self.lines)))
        ):
            self._stock.setdefault(form, text)

    def _write_table(self, table: Element) -> None:
        self._mark_titles()
        for caption in table.iterchildren("caption"):
            self.lines += [Line(line.text, self._box) for line in self._lay_out_cell(caption)]
        rows = tables.visible_cells(table, self._visibility)
        cells, linking = [], []
        for row in rows:
            contents = list(map(self._lay_out_cell, row))
            cells.append([tables.cell(*each, self._visibility) for each in zip(row, contents, strict=True)])
            linking.append([line for content in contents for line in content if line.links])
        tables.mark_headers(rows, cells)
        for block, inner in zip(table_rows(cells), linking, strict=True):
            if block.text:
                links = [link for line in inner for link in line.links]
                linked = sum(line.linked for line in inner)
                self.lines.append(Line(block.text, self._box, linked, links, True, row=block))

    def _mark_titles(self) -> None:
        """Only the lines above a table are asked how they are set."""
        for distance, line in enumerate(reversed(self.lines[self._marked :])):
            if line.is_row:
                break
            line.is_above_table = distance < 3
            line.stands_out = len(line.text) <= LONGEST_TITLE and typeset.stands_out(line)
        self._marked = len(self.lines)

    def _lay_out_cell(self, cell: Element) -> list[Line]:
        if len(cell):
            return Layout(cell, self._visibility, in_cell=True).lines
        return [Line(text, self._box)] if (text := text_of(cell)) else []
