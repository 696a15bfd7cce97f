"""An e-book's chapters, in the order of its spine."""

import posixpath
import re
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from citewatch.causes import Cause
from citewatch.models.parts import Body
from citewatch.tasks.convert.content import Refusal
from citewatch.tasks.convert.dates import iso_date
from citewatch.tasks.convert.decode import decode
from citewatch.tasks.convert.grid.cells import GridCell
from citewatch.tasks.convert.limits import MAX_TEXT_BYTES, MAX_UNPACKED_BYTES
from citewatch.tasks.convert.markup.page import Markup
from citewatch.tasks.convert.office.package import open_package, parse_part
from citewatch.tasks.convert.office.text import guess_header
from citewatch.tasks.convert.page.parse import Element, parse, text_of
from citewatch.tasks.convert.page.typeset import RAISED

# XHTML may close any element in its start tag. Read as HTML, `<title/>` would swallow the chapter.
_SELF_CLOSED = re.compile(r"<(?!(?:br|hr|img|meta|link|input|col)\b)([\w:]+)(\s[^<>]*)?/>")
_CLASS = re.compile(r"(?:span)?\.([\w-]+)")
_LONGEST_POWER = 6
_OUTSIDE = re.compile(r"[a-z][a-z\d+.-]*:", re.IGNORECASE)


def page(body: Body) -> Markup:
    package = open_package(body)
    place = parse_part(package.read("META-INF/container.xml")).find(".//{*}rootfile").get("full-path")
    book = parse_part(package.read(place))
    items = {item.get("id"): item for item in book.iter("{*}item")}
    spine = (items.get(each.get("idref")) for each in book.iter("{*}itemref"))
    chapters = [
        item for item in spine if item is not None and "nav" not in item.get("properties", "").split()
    ]
    paths = list(dict.fromkeys(_resolved(place, item.get("href")) for item in chapters))
    if not _encrypted(package).isdisjoint(paths):
        raise Refusal("protected")
    present = set(package.namelist())
    if sum(package.getinfo(path).file_size for path in paths if path in present) > MAX_TEXT_BYTES:
        raise Refusal("unpacks_too_far", xml=MAX_TEXT_BYTES // 10**6, whole=MAX_UNPACKED_BYTES // 10**6)
    # They say which text is hidden, struck or raised.
    sheets = {
        _resolved(place, item.get("href")) for item in items.values() if item.get("media-type") == "text/css"
    }
    styles = b"".join(package.read(path) for path in sorted(sheets & present)).decode(errors="ignore")
    raised = _raised_classes(styles)
    html = "".join(_chapter(package.read(path), path, raised) for path in paths if path in present)
    return Markup(
        f"<html><head><style>{styles.replace('<', ' ')}</style></head><body>{html}</body></html>",
        book.findtext(".//{*}title"),
        iso_date(book.findtext(".//{*}date", "")),
        [Cause.of("part_unread", Cause.of("empty"), name=path) for path in paths if path not in present],
    )


def _resolved(place: str, href: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(place), unquote(href))) if href else place


def _encrypted(package: ZipFile) -> set[str]:
    """A book that anyone may read can still have encrypted fonts."""
    if "META-INF/encryption.xml" not in package.namelist():
        return set()
    listed = parse_part(package.read("META-INF/encryption.xml")).iter("{*}CipherReference")
    return {unquote(each.get("URI", "")) for each in listed}


def _raised_classes(styles: str) -> set[str]:
    rules = (rule.rpartition("{") for rule in styles.split("}"))
    selectors = (each for named, _, style in rules if RAISED.search(style) for each in named.split(","))
    return {found[1] for selector in selectors if (found := _CLASS.fullmatch(selector.strip()))}


def _chapter(data: bytes, path: str, raised: set[str]) -> str:
    """Ids are made the book's own, so that a mark finds its note in any chapter."""
    root = parse(_SELF_CLOSED.sub(r"<\1\2></\1>", decode(Body(data=data, url=""))))
    shown = root.find("body")
    if shown is None:
        return ""
    for element in shown.iter():
        if name := element.get("id"):
            element.set("id", f"{path}:{name}")
        if (href := element.get("href")) and not _OUTSIDE.match(href):
            file, _, name = href.partition("#")
            element.set("href", f"#{_resolved(path, file)}:{name}")
        if element.tag == "span" and len(element.text or "") <= _LONGEST_POWER:
            is_raised = not raised.isdisjoint(element.get("class", "").split())
            if (is_raised or RAISED.search(element.get("style", ""))) and element.find(".//sup") is None:
                element.tag = "sup"
        if element.tag == "aside":
            element.tag = "div"  # In a book it is a note, and no margin.
    for table in shown.iter("table"):
        _mark_header(table)
    shown.tag = "div"
    return etree.tostring(shown, encoding="unicode", method="html")


def _mark_header(table: Element) -> None:
    """A word processor's export marks none."""
    rows = list(table.iter("tr"))[:3]
    if len(rows) > 1 and table.find(".//th") is None:
        grid = [
            [GridCell(text_of(cell), columns=1 + (cell.get("colspan", "1") != "1")) for cell in row]
            for row in rows
        ]
        guess_header(grid)
        for row, guessed in zip(rows, grid, strict=True):
            for cell, own in zip(row, guessed, strict=True):
                cell.tag = "th" if own.is_header else cell.tag
