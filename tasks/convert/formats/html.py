"""HTML and XHTML: the main text of a page that is no wall."""

from citewatch.models.document import Body, Link
from citewatch.tasks.convert.content import Content
from citewatch.tasks.convert.decode import decode
from citewatch.tasks.convert.page.layout import Layout
from citewatch.tasks.convert.page.main_text import main_text
from citewatch.tasks.convert.page.metadata import metadata
from citewatch.tasks.convert.page.parse import parse


def read(body: Body) -> Content:
    root = parse(decode(body))
    main = main_text(Layout(root))
    stated = metadata(root, main)
    links = [Link(stated.pdf, "PDF")] if stated.pdf else []
    links += [link for line in main for link in line.links]
    return Content([line.block() for line in main], stated.title, stated.published_at, links)
