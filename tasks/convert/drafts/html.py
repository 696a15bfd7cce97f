"""A web page's own text, with its links, its raised numbers and the notes that it points to."""

from urllib.parse import unquote

from citewatch.models.draft import Draft, DraftBlock
from citewatch.models.parts import Body
from citewatch.models.urls import hostname, web_url
from citewatch.tasks.convert.drafts.marker import NOTE_MARK, Marker
from citewatch.tasks.convert.page.hidden import Visibility
from citewatch.tasks.convert.page.layout import Layout
from citewatch.tasks.convert.page.lines import Line
from citewatch.tasks.convert.page.parse import Element, parse_body, text_of

_NOT_PROSE = ("noscript", "nav", "button", "pre")
_FRAME_ROLES = ("navigation", "banner", "contentinfo", "complementary", "search", "doc-backlink")


def read(body: Body) -> Draft:
    root, marker = parse_body(body), Marker()
    region, visibility = _own_text(root), Visibility(root)
    numbers = {item: number for listed in root.iter("ol") for number, item in _numbered(listed)}
    notes = _mark_notes(root, marker)
    for element in [element for element in root.iter() if _is_frame(element) and element not in notes]:
        _empty(element)
    _mark_inline(root, body.url, notes, marker)
    for table in root.iter("table"):
        _mark_header(table)
    texts = {
        number: marker.lift(" ".join(line.text for line in Layout(note, visibility, in_cell=True).lines))
        for note, number in notes.items()
    }
    for note in notes:
        _empty(note)
    lines = Layout(region, visibility, labelled=False).lines
    if not lines and visibility.unveil():
        lines = Layout(region, visibility, labelled=False).lines
    return Draft([_block(line, numbers, marker) for line in lines], texts)


def _own_text(root: Element) -> Element:
    """One of several articles side by side is never the whole text."""
    outer = [each for each in root.iter("article") if next(each.iterancestors("article"), None) is None]
    most = len(text_of(root)) / 2
    regions = [*root.iter("main"), *(outer if len(outer) == 1 else []), root]
    return next(region for region in regions if len(text_of(region)) >= most)


def _numbered(listed: Element) -> "enumerate[Element]":
    start = listed.get("start", "")
    return enumerate(listed.findall("li"), int(start) if start.isdecimal() else 1)


def _block(line: Line, numbers: dict[Element, int], marker: Marker) -> DraftBlock:
    around = (line.box.element, *line.box.element.iterancestors("li"))
    number = next((numbers[element] for element in around if element in numbers), None)
    return marker.block(line.block(), is_item=around[-1].tag == "li", number=number)


def _mark_notes(root: Element, marker: Marker) -> dict[Element, str]:
    """Returns the notes, each with its number."""
    targets = {name: each for each in root.iter() if (name := each.get("id") or each.get("name"))}
    notes: dict[Element, str] = {}
    for link in list(root.iter("a")):
        href = link.get("href", "")
        target = targets.get(unquote(href[1:])) if href.startswith("#") else None
        note = None if target is None else _note_at(target)
        # A note's own link back to its place has a number too.
        if note is not None and not _is_in(link, notes) and NOTE_MARK.fullmatch(text_of(link)):
            _empty(link, 2 * marker.sign("note", notes.setdefault(note, str(len(notes) + 1))))
            for raised in link.iterancestors("sup"):
                raised.tag = "span"
    return notes


def _note_at(target: Element) -> Element | None:
    """The note that a mark leads to: the element itself, or the item or paragraph that a bare anchor is in."""
    if target.tag in ("a", "span", "sup"):
        return next(target.iterancestors("li", "p", "dd", "div"), None)
    return target if target.tag in ("li", "p", "dd", "div", "aside", "cite") else None


def _mark_inline(root: Element, address: str, notes: dict[Element, str], marker: Marker) -> None:
    for element in list(root.iter("a", "sup", "code", "br")):
        href, sign = element.get("href", "").strip(), None
        if element.tag == "br":
            _empty(element, 2 * marker.sign("break"))
        elif element.tag == "sup":
            sign = marker.sign("raised")
        elif element.tag == "code":
            sign = marker.sign("code") if element.find(".//a") is None else None
        elif href and not href.startswith("#") and (url := web_url(href, address)):
            # On a page with notes, such as Wikipedia's, a link in the text to its own site is a cross-reference.
            is_own = notes and url.hostname == hostname(address) and web_url(href) is None
            sign = None if is_own and not _is_in(element, notes) else marker.sign("link", url.href)
        elif href and not href.startswith("#") and web_url(address) is None:
            sign = marker.sign("link", href)  # Perhaps a local file, which only the user can let be read.
        if element.tag != "code":
            element.tag = "span"  # The converter would drop a note's mark, and write a power.
        if sign:
            before, after = element.makeelement("span"), element.makeelement("span")
            before.text = after.text = sign
            element.addprevious(before)
            element.append(after)


def _mark_header(table: Element) -> None:
    """The first row is the header, unless each row opens with its own."""
    rows = list(table.iter("tr"))
    if len(rows) < 2 or table.find(".//table") is not None:
        table.set("role", "presentation")
    elif {cell.tag for cell in rows[0]} == {"td"}:
        for cell in rows[0]:
            cell.tag = "th"


def _is_frame(element: Element) -> bool:
    if element.tag in _NOT_PROSE or element.get("role") in _FRAME_ROLES:
        return True
    is_margin = element.tag in ("header", "footer", "aside") and element.find(".//ol") is None
    return is_margin and next(element.iterancestors("article", "main"), None) is None


def _is_in(element: Element, notes: dict[Element, str]) -> bool:
    return any(ancestor in notes for ancestor in element.iterancestors())


def _empty(element: Element, text: str = "") -> None:
    """Its attributes stay, since a button's tell which panel it opens."""
    element.tag, element.text = "span", text
    del element[:]
