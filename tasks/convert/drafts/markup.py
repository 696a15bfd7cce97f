"""An ODT, RTF or EPUB file, as the page that it shows."""

from citewatch.models.draft import Draft
from citewatch.models.parts import Body
from citewatch.tasks.convert.drafts import html
from citewatch.tasks.convert.markup.page import markup_of


def read(body: Body) -> Draft:
    page = markup_of(body).html.encode(errors="ignore")
    return html.read(Body(data=page, content_type="text/html; charset=utf-8", url=body.url))
