"""ODT, RTF and EPUB, each read as the page that it shows."""

from collections.abc import Iterator

from citewatch.models.parts import Block, Body
from citewatch.tasks.convert.content import Content
from citewatch.tasks.convert.cover import own_title
from citewatch.tasks.convert.labelled import margin_lines
from citewatch.tasks.convert.markup.notes import label_of, labels_by_id
from citewatch.tasks.convert.markup.page import markup_of
from citewatch.tasks.convert.office.clauses import with_clauses
from citewatch.tasks.convert.page.layout import Layout
from citewatch.tasks.convert.page.lines import Line
from citewatch.tasks.convert.page.parse import parse


def read(body: Body) -> Content:
    markup = markup_of(body)
    root = parse(markup.html)
    notes, lines = labels_by_id(root), Layout(root).lines
    return Content(
        with_clauses(_blocks(lines, notes)),
        title=own_title(markup.title) or next((line.text for line in lines if line.box.level == 1), None),
        published_at=markup.published_at,
        links=[link for line in lines for link in line.links if not link.href.startswith("#")],
        caveats=markup.caveats,
    )


def _blocks(lines: list[Line], notes: dict[str, str]) -> Iterator[Block]:
    for line in lines:
        block = line.block()
        if label := label_of(line.box, notes):
            yield block._replace(labels=(*block.labels, label))
        elif line.box.parent and line.box.parent.tag == "header" and not block.level:
            yield from margin_lines(block)
        else:
            yield block
