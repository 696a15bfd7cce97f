"""HTML and XHTML: the main text of a page that is no wall."""

import re

from citewatch.models.parts import Body, Link
from citewatch.tasks.convert.content import Content
from citewatch.tasks.convert.decode import decode
from citewatch.tasks.convert.page.hidden import Visibility
from citewatch.tasks.convert.page.layout import Layout
from citewatch.tasks.convert.page.lines import Line
from citewatch.tasks.convert.page.main_text import main_text
from citewatch.tasks.convert.page.metadata import metadata, page_type
from citewatch.tasks.convert.page.parse import parse
from citewatch.tasks.convert.page.walls import refuse_wall

_PDF_ADDRESS = re.compile(r"\.pdf(?:$|[?#])|/pdf/", re.IGNORECASE)
_NOT_A_PAGE = re.compile(r"\s*(?:#|javascript:|mailto:|tel:|data:)", re.IGNORECASE)


def read(body: Body) -> Content:
    root = parse(decode(body))
    visibility = Visibility(root)
    layout = Layout(root, visibility)
    declared = page_type(root)
    main = main_text(layout, declared)
    if all(line.is_link() or line.box.level for line in main.lines) and visibility.unveil():
        layout = Layout(root, visibility)
        main = main_text(layout, declared)
    refuse_wall(root, main.lines, layout.lines)
    stated = metadata(root, main.region)
    lines, headline = main.lines, None
    if main.is_article and declared == "article":
        # The headline is the title again. It heads every passage, wherever on the page it stands.
        headlines = (line for line in main.region if line.box.level == 1)
        headline = next((line.text for line in headlines if line.text in (stated.title or "")), None)
        headline = headline or (lines[0].text if lines[0].box.level == 1 else None)
        lines = [line for line in lines if line.box.level != 1 or line.text != headline]
    links = _links(stated.pdf, lines, layout.lines)
    return Content([line.block() for line in lines], stated.title, stated.published_at, links, headline)


def _links(declared_pdf: str | None, main: list[Line], everything: list[Line]) -> list[Link]:
    """A landing page's link to its PDF is often a button or in the margin."""
    links = [link for line in main for link in line.links if not _NOT_A_PAGE.match(link.href)]
    pdfs = [link for line in everything for link in line.links if _PDF_ADDRESS.search(link.href)]
    return ([Link(declared_pdf, "PDF")] if declared_pdf else []) + links + pdfs
