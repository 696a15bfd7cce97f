"""A word processor's text as HTML, which the readers of web pages and of drafts both lay out."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from importlib import import_module
from typing import NamedTuple

from citewatch.causes import Cause
from citewatch.models.parts import Body
from citewatch.tasks.convert import route
from citewatch.tasks.convert.grid.cells import GridCell
from citewatch.tasks.convert.office.text import guess_header, without_page_numbers

_MODULES = {route.ODT: "odt", route.RTF: "rtf", route.EPUB: "epub"}
_TAG = re.compile(r"<[^<>]*>")


class Markup(NamedTuple):
    html: str
    title: str | None = None
    published_at: str | None = None
    caveats: Sequence[Cause] = ()


class TableCell(NamedTuple):
    html: str
    columns: int = 1
    rows: int = 1
    is_header: bool = False


def markup_of(body: Body) -> Markup:
    found: Markup = import_module(f"{__package__}.{_MODULES[route.media_type(body)]}").page(body)
    return found


class PageWriter:
    """Keeps each note until its section ends, so that it stands under the same heading as its mark."""

    def __init__(self) -> None:
        self._margins: dict[str, None] = {}
        self._notes: list[str] = []
        self._count = 0

    def add_margin(self, lines: Iterable[str]) -> None:
        """The lines of a header or a footer, as HTML."""
        self._margins |= dict.fromkeys(without_page_numbers(_TAG.sub("", line)) for line in lines)

    def note(self, html: str) -> str:
        """Returns its mark."""
        self._count += 1
        self._notes.append(f'<div id="note-{self._count}">{html}</div>')
        return f'<sup><a href="#note-{self._count}">{self._count % 1000}</a></sup>'

    def waiting_notes(self) -> int:
        return len(self._notes)

    def heading(self, level: int, html: str, earlier_notes: int) -> str:
        """After the notes of the section that it ends."""
        notes, self._notes = self._notes[:earlier_notes], self._notes[earlier_notes:]
        level = max(1, min(level, 6))
        return f"{''.join(notes)}<h{level}>{html}</h{level}>"

    def whole(self, body: str) -> str:
        margins = "".join(f"<p>{line}</p>" for line in self._margins)
        return f"<html><body><header>{margins}</header>{body}{''.join(self._notes)}</body></html>"


def table(rows: Sequence[Sequence[TableCell]]) -> str:
    grid = [[GridCell(_TAG.sub("", cell.html), cell.is_header, cell.columns) for cell in row] for row in rows]
    if len(grid) > 1:
        guess_header(grid)
    html = ""
    for row, guessed in zip(rows, grid, strict=True):
        tags = ("th" if cell.is_header else "td" for cell in guessed)
        cells = (
            f'<{tag} colspan="{cell.columns}" rowspan="{cell.rows}">{cell.html}</{tag}>'
            for tag, cell in zip(tags, row, strict=True)
        )
        html += f"<tr>{''.join(cells)}</tr>"
    return f"<table>{html}</table>"


def linked(html: str, addresses: Sequence[str]) -> str:
    """A citation of several works has one text, so the others' addresses are marks after it."""
    first, *others = addresses or [""]
    more = "".join(f'<a href="{escape(address)}"></a>' for address in others)
    return f'<a href="{escape(first)}">{html}</a>{more}' if first else html
