"""Markdown, read as the page that it renders to."""

import re

from markdown_it import MarkdownIt

from citewatch.models.parts import Body
from citewatch.tasks.convert.content import Content
from citewatch.tasks.convert.dates import iso_date
from citewatch.tasks.convert.decode import decode
from citewatch.tasks.convert.page.layout import Layout
from citewatch.tasks.convert.page.parse import parse

_RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_FRONT_MATTER = re.compile(r"---\r?\n(\w+:.{0,5000}?)\n---\r?\n", re.DOTALL)
_FIELD = re.compile(r"^(title|date):(.*)", re.MULTILINE)


def read(body: Body) -> Content:
    text = decode(body)
    stated = {}
    if front := _FRONT_MATTER.match(text):
        stated = {name: value.strip().strip("\"'") for name, value in _FIELD.findall(front[1])}
        text = text[front.end() :]
    lines = Layout(parse(_RENDERER.render(text))).lines
    return Content(
        [line.block() for line in lines],
        title=stated.get("title") or next((line.text for line in lines if line.box.level == 1), None),
        published_at=iso_date(stated.get("date", "")),
        links=[link for line in lines for link in line.links],
    )
