"""Tell an HTML table of data from one that only arranges the page, and find its cells and headers."""

import re

from citewatch.tasks.convert.grid.cells import GridCell, is_amount
from citewatch.tasks.convert.page import icons, typeset
from citewatch.tasks.convert.page.hidden import Visibility
from citewatch.tasks.convert.page.lines import Line
from citewatch.tasks.convert.page.parse import Element, text_of

_TAGS_BY_ROLE = {
    "rowgroup": "tbody",
    "row": "tr",
    "cell": "td",
    "gridcell": "td",
    "columnheader": "th",
    "rowheader": "th",
}
_LONGEST_CELL = 600
_LONGEST_CELL_UNDER_HEADERS = 3000
_MOST_PARAGRAPHS = 3
_FOOTNOTE_MARKS = re.compile(r"\^?\(?\d\d?\)?(?:, ?\d\d?)*")
_NUMBER = re.compile(r"[^\w]{0,2}\d[\d.,]*+\s?\w{0,3}%?")


def retag(table: Element) -> bool:
    """Give a table that is built of other elements the tags that its roles name, if every part has one."""
    parts = [row for part in table for row in ([part, *part] if part.get("role") == "rowgroup" else [part])]
    cells = [cell for row in parts if row.get("role") == "row" for cell in row]
    if not cells or any(each.get("role") not in _TAGS_BY_ROLE for each in (*parts, *cells)):
        return False
    table.tag = "table"
    for each in (*parts, *cells):
        each.tag = _TAGS_BY_ROLE[each.get("role", "")]
    return True


def holds_data(table: Element) -> bool:
    rows = [list(row.iterchildren("td", "th")) for row in _rows(table)]
    if table.get("role") in ("presentation", "none") or max(map(len, rows), default=0) < 2:
        return False
    has_headers = table.find("thead") is not None or any(cell.tag == "th" for row in rows for cell in row)
    if not has_headers and next(table.iterdescendants("table", "h1", "h2", "pre", "form"), None) is not None:
        return False
    if not has_headers and any(len(cell.findall("p")) > _MOST_PARAGRAPHS for row in rows for cell in row):
        return False
    longest = _LONGEST_CELL_UNDER_HEADERS if has_headers else _LONGEST_CELL
    return all(len(text_of(cell)) <= longest for row in rows for cell in row if len(cell))


def visible_cells(table: Element, visibility: Visibility) -> list[list[Element]]:
    def shown(element: Element | None) -> bool:
        return element is not None and not visibility.hides(element, str(element.tag))

    rows = (row for row in _rows(table) if shown(row) and shown(row.getparent()))
    return [list(filter(shown, row.iterchildren("td", "th"))) for row in rows]


def mark_headers(rows: list[list[Element]], table: list[list[GridCell]]) -> None:
    is_marked = any(cell.is_header for row in table for cell in row[1:])
    if len(table) > 1 and not is_marked and _looks_like_headers(rows[0], table[0], table[1]):
        for cell in table[0]:
            cell.is_header = True


def _rows(table: Element) -> list[Element]:
    parts = [*table.iterchildren("thead", "tbody", "form", "tr"), *table.iterchildren("tfoot")]
    return [row for part in parts for row in ([part] if part.tag == "tr" else part.iterchildren("tr"))]


def cell(element: Element, content: list[Line], visibility: Visibility) -> GridCell:
    lines = [line.text for line in content]
    in_head = next(element.iterancestors("thead", "table")).tag == "thead"
    is_header = in_head or element.tag == "th"
    if len(lines) < 2:
        lines = [icons.cell_value(element, "".join(lines), visibility)]
    text = "".join(
        line + (" " if is_header or line.endswith((*".,;:。、",)) else ", ") for line in lines[:-1]
    )
    made = GridCell(
        text + "".join(lines[-1:]), is_header, _span(element, "colspan"), _span(element, "rowspan")
    )
    if len(element) and _FOOTNOTE_MARKS.fullmatch(made.text) and typeset.is_raised(element):
        made.text = ""  # In a cell of its own, it would be taken for a figure.
    elif made.text and (made.text.isdecimal() or not is_amount(made.text)):
        made.is_bold = typeset.is_bold(element)
        made.unbroken = " ".join(lines) if len(lines) > 1 else ""
        made.indent = typeset.indent(element) if element.getprevious() is None else 0
    return made


def _span(element: Element, name: str) -> int:
    value = element.get(name, "").strip()
    return int(value) if value.isdecimal() and len(value) < 6 else 1


def _looks_like_headers(elements: list[Element], first: list[GridCell], second: list[GridCell]) -> bool:
    """Many tables have no <th>: their first row is bold, or is words above numbers."""
    if len(first) < 2 or not all(cell.text for cell in first[1:]):
        return False
    if all(next(element.iter("b", "strong"), None) is not None for element in elements[1:]):
        return len(first) > 2 or not any(map(str.isdigit, first[1].text))
    has_figures = any(_NUMBER.fullmatch(cell.text) for cell in second[1:])
    is_words = not any(_NUMBER.fullmatch(cell.text) for cell in first)
    return len(first) > 2 and has_figures and (is_words or not first[0].text)
