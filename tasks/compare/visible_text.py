"""All that a page shows, beside its main text. New markup can move the edge between the two."""

from citewatch.models.parts import Body
from citewatch.tasks.compare.noise import wording


def visible_wording(html: bytes) -> str:
    # Few runs get here, and the rest need not load the HTML parser.
    from citewatch.tasks.convert.decode import decode
    from citewatch.tasks.convert.page.hidden import Visibility
    from citewatch.tasks.convert.page.layout import Layout
    from citewatch.tasks.convert.page.parse import parse

    root = parse(decode(Body(data=html, url="")))
    return "".join(wording(line.text) for line in Layout(root, Visibility(root)).lines)
