"""An outline on a terminal, in colour and with links, or as plain text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.cells import cell_len, set_cell_size
from rich.console import Console, ConsoleOptions, RenderResult
from rich.style import Style
from rich.table import Table
from rich.text import Text

from citewatch.models.check import CheckReport
from citewatch.models.report import Report
from citewatch.report.outline import Item, Line, Outline, Section, Words, notes_in, spaced
from citewatch.report.outlines.check import check_outline
from citewatch.report.outlines.history import history_outline
from citewatch.report.outlines.research import report_outline
from citewatch.report.timeline import Beyond
from citewatch.report.wrap import wrap

_WIDEST = 100
_STYLES = {
    None: "none",
    "good": "bold green",
    "warn": "bold yellow",
    "bad": "bold red",
    "faint": "dim",
    "details": "dim",
    "strong": "bold",
    "quote": "italic",
    "mark": "cyan",
    "address": "cyan",
    "source": "cyan",
    "code": "bold",
    "command": "bold cyan",
}
_MARKED = "bold underline"


@dataclass(frozen=True)
class _Grid:
    rows: list[list[Text]]

    @property
    def plain(self) -> str:
        widths = [max(cell_len(cell.plain) for cell in column) for column in zip(*self.rows, strict=True)]
        padded = (map(set_cell_size, (cell.plain for cell in row), widths) for row in self.rows)
        return "\n".join("  ".join(row).rstrip() for row in padded)

    def folded(self) -> Table:
        table = Table(box=None, pad_edge=False, header_style="bold")
        for head in self.rows[0]:
            table.add_column(head, overflow="fold")
        for row in self.rows[1:]:
            table.add_row(*row)
        return table


# What stands in the margin, and the text that hangs from it.
_Row = tuple[str, Line | _Grid]
_BLANK: _Row = ("", [])


@dataclass(frozen=True)
class View:
    """Print it with `soft_wrap=True` to leave a long address whole, for the terminal to fold."""

    outline: Outline

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width = min(options.max_width, _WIDEST)
        for margin, line in _styled_rows(self.outline):
            if isinstance(line, _Grid):
                yield from console.render(line.folded(), options.update(no_wrap=False, overflow="fold"))
                continue
            lines = wrap(line, max(width - len(margin), 2), options.overflow == "ignore")
            for index, text in enumerate(lines):
                yield Text.assemble((" " * len(margin) if index else margin, "dim"), text)


def report_view(report: Report) -> View:
    return View(report_outline(report))


def check_view(report: CheckReport) -> View:
    return View(check_outline(report))


def history_view(name: str, reports: Sequence[Report], beyond: Beyond | None = None) -> View:
    return View(history_outline(name, reports, beyond or Beyond()))


def plain_text(outline: Outline) -> str:
    """No line is broken, so that a quote or an address can be searched for and copied."""
    return "".join(f"{margin}{line.plain}\n" for margin, line in _styled_rows(outline))


def plain_items(items: Sequence[Item]) -> str:
    """For a place that holds only text, such as a spreadsheet's note."""
    return "\n".join(margin + styled(line).plain for item in items for margin, line in _item(item, ""))


def _styled_rows(outline: Outline) -> Iterator[tuple[str, Text | _Grid]]:
    for margin, line in _rows(outline):
        if isinstance(line, _Grid):
            yield margin, line
            continue
        for index, text in enumerate(styled(line).split("\n", allow_blank=True)):
            yield " " * len(margin) if index else margin, text


def _rows(outline: Outline) -> Iterator[_Row]:
    yield "", [Words(outline.title, "strong")]
    if outline.summary:
        yield "", outline.summary
    for section in outline.sections:
        if section.items or section.lead or section.grid:
            yield from _section(section)
    if outline.footer:
        yield from (_BLANK, ("", [Words(outline.footer, "faint")]))


def _section(section: Section) -> Iterator[_Row]:
    yield _BLANK
    if section.heading:
        yield "", [Words(section.heading + section.aside, "strong")]
    if section.lead:
        yield "", section.lead
    if section.grid:
        yield "", _Grid([list(map(styled, row)) for row in section.grid])
    for number, item in enumerate(section.items, 1):
        if section.layout in ("spaced", "timeline", "prose") and (number > 1 or section.lead):
            yield _BLANK
        yield from _item(item, {"numbered": f"  [{number}] ", "prose": ""}.get(section.layout, "  • "))
    if notes := list(notes_in([section])):
        yield _BLANK
    for note in notes:
        faint = [[words._replace(style=words.style or "faint") for words in line] for line in note.lines]
        yield from _item(Item(faint[0], faint[1:]), f"    [{note.number}] ")


def _item(item: Item, margin: str) -> Iterator[tuple[str, Line]]:
    indent = " " * len(margin)
    yield margin, item.line
    for note in item.notes:
        yield indent, note
    for child in item.children:
        yield from _item(child, f"{indent or '  '}– ")


def styled(line: Line) -> Text:
    return Text().join(Text(space) + _styled_words(words) for space, words in spaced(line))


def _styled_words(words: Words) -> Text:
    before, mark, after = words.pieces()
    style = Style.parse(_STYLES[words.style]) + Style(link=words.href)
    return Text.assemble((before, style), (mark, style + Style.parse(_MARKED)), (after, style))
