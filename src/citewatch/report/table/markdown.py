"""A table as Markdown, in which each answer links to its quote."""

from collections.abc import Iterable, Iterator, Sequence

from citewatch.models.table import Cell, Row, Table
from citewatch.report.escape import clip, markdown_link, markdown_text
from citewatch.report.markdown import sections_markdown
from citewatch.report.outlines.table import table_outline
from citewatch.report.table import wording
from citewatch.report.wording import site

_LONGEST_CELL = 200


def table_markdown(table: Table) -> str:
    outline = table_outline(table)
    unfinished, *sections = outline.sections
    tally = ", ".join(words.text for words in outline.summary if words.role == "badge")
    left = " ".join("".join(words.pieces()) for words in unfinished.lead)
    blocks = [
        f"# {markdown_text(outline.name)}",
        f"**{outline.title}:** {tally}. {markdown_text(left)}".strip(),
        grid(table.rows),
        sections_markdown(sections),
        "---",
        markdown_text(outline.footer),
    ]
    return "\n\n".join(blocks) + "\n"


def grid(rows: Sequence[Row]) -> str:
    given = wording.brief_headers(rows[0])
    headers = [*given, *(wording.head(name, rows) for name in rows[0].cells)]
    lines = [_line(map(markdown_text, headers)), _line("---" for _ in headers)]
    return "\n".join([*lines, *(_line(_values(row, given)) for row in rows)])


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _values(row: Row, given: Sequence[str]) -> Iterator[str]:
    yield from (markdown_text(clip(row.input[each], _LONGEST_CELL)) for each in given)
    yield from map(_cell, row.cells.values())


def _cell(cell: Cell) -> str:
    remarks = ", ".join(remark.text for remark in wording.remarks(cell))
    best = next(wording.citations(cell), None)
    if best is None:
        return f"*{remarks}*"
    shown = clip(wording.shown(cell), _LONGEST_CELL)
    link = f"{markdown_text(shown)} ({_sides(cell)})" if cell.conflicts else markdown_link(shown, best.link)
    return f"{link} *({remarks})*" if remarks else link


def _sides(cell: Cell) -> str:
    """A link to the quote of each claim in dispute."""
    sides = dict.fromkeys(side for conflict in cell.conflicts for side in conflict.claims)
    links = (cell.claims[side].citations[0].link for side in sides)
    return ", ".join(markdown_link(site(link.partition("#")[0]), link) for link in links)
