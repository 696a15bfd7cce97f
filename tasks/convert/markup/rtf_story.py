"""RTF's paragraphs, lists and tables as HTML. It marks only where each ends, so they are gathered here."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape

from citewatch.tasks.convert.markup.page import PageWriter, TableCell, table
from citewatch.tasks.convert.markup.rtf_groups import Word

_BODY_TEXT = 9
# Rows of one table may differ by a few twips in where their cells end.
_SAME_EDGE = 40


@dataclass
class _Column:
    right: int = 0
    joins: set[str] = field(default_factory=set)
    """`clmrg` joins the cell to the one on its left, and `clvmrg` to the one above."""


_Row = list[tuple[_Column, TableCell]]


class Story:
    """A run of paragraphs: the body, a note, a header or a text box."""

    def __init__(self, writer: PageWriter, heading_levels: Mapping[int | None, int]) -> None:
        self._writer, self._heading_levels = writer, heading_levels
        self.pieces: list[str] = []
        """Of the open paragraph."""
        self.label = ""
        self.boxes: list[str] = []
        self._tags: Sequence[str] = ()
        self._done: list[str] = []
        self._level, self._is_in_table, self._is_header = 0, False, False
        self._earlier_notes = writer.waiting_notes()
        self._cell, self._cells, self._columns, self._rows = "", list[str](), [_Column()], list[_Row]()

    def write(self, html: str, tags: Sequence[str] = ()) -> None:
        opening, closing = "".join(f"<{tag}>" for tag in tags), "".join(f"</{tag}>" for tag in reversed(tags))
        # Each accent is written apart from its word.
        if tags and tags == self._tags and self.pieces and self.pieces[-1].endswith(closing):
            self.pieces[-1], opening = self.pieces[-1].removesuffix(closing), ""
        self.pieces.append(opening + html + closing)
        self._tags = tags

    def take(self, word: Word) -> None:
        name, value = word
        if name in ("par", "\n", "\r", "sect", "nestrow") or (name == "page" and self.pieces):
            self._end_paragraph()
        elif name == "pard":
            self._level, self._is_in_table = 0, False
        elif name == "s":
            self._level = self._heading_levels.get(value, 0)
        elif name == "outlinelevel":
            self._level = (value or 0) + 1 if (value or 0) < _BODY_TEXT else 0
        elif name == "nestcell":
            self.write(" ")
        else:
            self._take_for_table(word)

    def html(self) -> str:
        self._is_in_table = False
        self._end_paragraph()
        return "".join(self._done).replace("</ul><ul>", "")

    def _take_for_table(self, word: Word) -> None:
        name, value = word
        if name == "intbl":
            self._is_in_table = True
        elif name == "trowd":
            self._columns, self._is_header = [_Column()], False
        elif name == "trhdr":
            self._is_header = True
        elif name in ("clmrg", "clvmrg"):
            self._columns[-1].joins.add(name)
        elif name == "cellx":
            self._columns[-1].right = value or 0
            self._columns.append(_Column())
        elif name == "cell":
            self._is_in_table = True
            self._end_paragraph()
            self._cells.append(self._cell)
            self._cell = ""
        elif name == "row":
            columns = [*self._columns, *(_Column() for _ in self._cells)]
            cells = (TableCell(html, is_header=self._is_header) for html in self._cells)
            self._rows.append(list(zip(columns, cells, strict=False)))
            self._cells = []

    def _end_paragraph(self) -> None:
        label = self.label if any(map(str.isalnum, self.label)) and self.label != "o" else ""
        html = (f"{escape(label)} " if label else "") + "".join(self.pieces)
        if self._is_in_table:
            self._cell += f"<p>{html}</p>{''.join(self.boxes)}"
        else:
            self._end_table()
            if self._level:
                html = self._writer.heading(self._level, html, self._earlier_notes)
            else:
                html = f"<ul><li>{html}</li></ul>" if self.label else f"<p>{html}</p>"
            self._done += [html, *self.boxes]
        self.pieces, self.label, self.boxes = [], "", []
        self._earlier_notes = self._writer.waiting_notes()

    def _end_table(self) -> None:
        if self._rows:
            self._done.append(table(_spanned(self._rows)))
        self._done += [*self._cells, self._cell]  # Of a row that never ended.
        self._rows, self._cells, self._cell = [], [], ""


def _spanned(rows: list[_Row]) -> list[list[TableCell]]:
    """A cell covers as many columns as other rows have edges within it."""
    edges: list[int] = []
    for right in sorted({column.right for row in rows for column, _ in row}):
        if not edges or right - edges[-1] > _SAME_EDGE:
            edges.append(right)
    grid: list[list[TableCell]] = []
    above: dict[int, tuple[list[TableCell], int]] = {}
    for row in rows:
        cells: list[TableCell] = []
        grid.append(cells)
        start = 0
        for column, cell in row:
            width = max(1, bisect_right(edges, column.right) - start)
            if "clmrg" in column.joins and cells:
                cells[-1] = cells[-1]._replace(columns=cells[-1].columns + width)
            elif "clvmrg" in column.joins and start in above:
                holder, at = above[start]
                holder[at] = holder[at]._replace(rows=holder[at].rows + 1)
            else:
                above[start] = (cells, len(cells))
                cells.append(cell._replace(columns=width))
            start += width
    return grid
