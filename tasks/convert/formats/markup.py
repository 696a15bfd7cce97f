"""ODT, RTF and EPUB, each read as the page that it shows."""

from citewatch.models.parts import Body
from citewatch.tasks.convert.content import Content
from citewatch.tasks.convert.markup.page import markup_of
from citewatch.tasks.convert.page.layout import Layout
from citewatch.tasks.convert.page.parse import parse


def read(body: Body) -> Content:
    markup = markup_of(body)
    lines = Layout(parse(markup.html)).lines
    return Content(
        [line.block() for line in lines],
        title=markup.title or next((line.text for line in lines if line.box.level == 1), None),
        published_at=markup.published_at,
        links=[link for line in lines for link in line.links if not link.href.startswith("#")],
        caveats=markup.caveats,
    )
