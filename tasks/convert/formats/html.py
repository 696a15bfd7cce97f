"""HTML and XHTML: the main text of a page that is no wall."""

import re

from citewatch.models.parts import Block, Body, Link
from citewatch.tasks.convert.content import Content
from citewatch.tasks.convert.page.buy_box import with_buy_box
from citewatch.tasks.convert.page.edition import edition_of
from citewatch.tasks.convert.page.embedded import embedded_blocks
from citewatch.tasks.convert.page.hidden import Visibility
from citewatch.tasks.convert.page.layout import Layout
from citewatch.tasks.convert.page.lines import Line
from citewatch.tasks.convert.page.main_text import main_text
from citewatch.tasks.convert.page.metadata import metadata, page_type
from citewatch.tasks.convert.page.pager import pager_of
from citewatch.tasks.convert.page.parse import parse_body
from citewatch.tasks.convert.page.rendered import rendered_text
from citewatch.tasks.convert.page.wall_phrases import SCRIPT_SHELL
from citewatch.tasks.convert.page.walls import SHELL_UNDER_NOTICE, find_wall, refusal

_PDF_ADDRESS = re.compile(r"\.pdf(?:$|[?#])|/pdf/", re.IGNORECASE)
_NOT_A_PAGE = re.compile(r"\s*(?:#|javascript:|mailto:|tel:|data:)", re.IGNORECASE)
_LONGEST_WAIT = 15  # `Loading...`


def read(body: Body) -> Content:
    root = parse_body(body)
    visibility = Visibility(root)
    layout = Layout(root, visibility, labelled=False)
    declared = page_type(root)
    main = main_text(layout, declared)
    if not any(map(_says_something, main.lines)) and visibility.unveil():
        layout = Layout(root, visibility, labelled=False)
        main = main_text(layout, declared)
    wall = find_wall(root, main.lines, layout.lines)
    main = main if wall else main._replace(lines=with_buy_box(main.lines, layout.lines, declared))
    is_open = wall in (None, SCRIPT_SHELL, SHELL_UNDER_NOTICE)
    embedded = embedded_blocks(root, main.lines, layout.lines) if is_open else []
    if wall and not embedded:
        raise refusal(wall)
    stated = metadata(root, main.region)
    lines, headline = [line for line in main.lines if line.box.level or not wall], None
    if main.is_article and declared == "article":
        # The headline is the title again. It heads every passage, wherever on the page it stands.
        headlines = (line for line in main.region if line.box.level == 1)
        headline = next((line.text for line in headlines if line.text in (stated.title or "")), None)
        headline = headline or (lines[0].text if lines[0].box.level == 1 else None)
        lines = [line for line in lines if line.box.level != 1 or line.text != headline]
    links = _links(stated.pdf, lines, layout.lines)
    blocks = _with_embedded([line.block() for line in lines], embedded)
    content = Content(blocks, stated.title, stated.published_at, links, headline, stated.modified_at)
    return content._replace(
        pager=pager_of(root, layout.lines, main.lines),
        edition=edition_of(root, layout.lines),
        rendered=rendered_text(root, visibility),
    )


def _says_something(line: Line) -> bool:
    is_waiting = len(line.text) < _LONGEST_WAIT and SCRIPT_SHELL.phrase.search(line.text.lower())
    return not (line.is_link() or line.box.level or is_waiting)


def _with_embedded(shown: list[Block], embedded: list[Block]) -> list[Block]:
    """It goes before the first section, or it would seem to stand under the last one's heading."""
    headings = [index for index, block in enumerate(shown) if block.level]
    sections = headings[1:] if headings and shown[headings[0]].level == 1 else headings
    place = sections[0] if sections else len(shown)
    return shown[:place] + embedded + shown[place:]


def _links(declared_pdf: str | None, main: list[Line], everything: list[Line]) -> list[Link]:
    """A landing page's link to its PDF is often a button or in the margin."""
    links = [link for line in main for link in line.links if not _NOT_A_PAGE.match(link.href)]
    named = (link for line in everything for link in line.links if "pdf" in link.href.lower())
    pdfs = [link for link in named if _PDF_ADDRESS.search(link.href)]
    return ([Link(declared_pdf, "PDF")] if declared_pdf else []) + links + pdfs
