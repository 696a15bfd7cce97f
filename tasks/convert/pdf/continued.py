"""Read each table as one, although a page or a column cuts it in two."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from citewatch.models.parts import Block
from citewatch.tasks.convert.grid.cells import CURRENCY, GridCell
from citewatch.tasks.convert.pdf.geometry import overlap
from citewatch.tasks.convert.pdf.layout import Part
from citewatch.tasks.convert.pdf.paragraphs import Paragraph
from citewatch.tasks.convert.pdf.table import CAPTION, Table
from citewatch.tasks.convert.rows import table_rows
from citewatch.values.scale import scale_note

_LONGEST_SUBTITLE = 40
_MOST_LINES_TO_A_NOTE = 4


def with_stranded_rows(parts: list[Part]) -> list[Part]:
    """A line between the two parts of a table is a row of it: a section's name, or the start of a row's."""
    kept: list[Part] = []
    for part in parts:
        if isinstance(part, Table) and (earlier := part.rest_of):
            between = []
            while (last := kept.pop()) is not earlier:
                between.append(last)
            kept.append(earlier)
            for each in reversed(between):
                if isinstance(each, Paragraph) and _is_stranded(each, earlier):
                    earlier.rows.append([GridCell(each.text, columns=len(earlier.columns))])
                    earlier.bottom = each.bottom
                else:
                    kept.append(each)
        kept.append(part)
    return kept


def _is_stranded(paragraph: Paragraph, table: Table) -> bool:
    is_close = paragraph.page == table.page and 0 < paragraph.top - table.bottom < 2.5 * paragraph.size
    return is_close and not paragraph.is_aside and any(map(str.isalpha, paragraph.text))


def rows_of_tables(parts: Sequence[Part], captions: Mapping[Table, str]) -> dict[Table, list[Block]]:
    """Each table's lines. One that goes on from another has that one's headers, open sections and scale."""
    _link(parts, captions)
    pieces: dict[Table, list[Table]] = {}
    notes: dict[Table, str | None] = {}
    lent: dict[Table, str | None] = {}
    for table, own in _tables_with_notes(parts):
        earlier = table.rest_of
        pieces[table] = pieces.pop(earlier) if earlier else []
        pieces[table].append(table)
        notes[table] = own or (notes[earlier] if earlier else _running_note(table))
        lent[table] = None if own else notes[table]
    lines = {}
    for first, *later in pieces.values():
        for row in first.rows[: first.header_rows]:
            for cell in row:
                cell.is_header = True
        bodies = {first: first.rows} | {table: table.rows[table.header_rows :] for table in later}
        blocks = table_rows([row for body in bodies.values() for row in body])
        for table, body in bodies.items():
            lines[table] = [_with_note(block, lent[table]) for block in islice(blocks, len(body))]
    return lines


def _link(parts: Sequence[Part], captions: Mapping[Table, str]) -> None:
    earlier: Table | None = None
    caption: str | None = None
    is_after_text = False
    for part in parts:
        if isinstance(part, Table):
            earlier = part.rest_of or earlier
            goes_on = earlier and _continues(part, earlier) and captions.get(part) in (None, caption)
            part.rest_of = earlier if goes_on and (not is_after_text or not part.is_header_marked) else None
            caption = caption if part.rest_of else captions.get(part)
            earlier, is_after_text = part, False
        elif not part.is_aside:
            # A short line may title the next rows of the same table.
            if len(part.text) >= _LONGEST_SUBTITLE or is_after_text or CAPTION.match(part.text):
                earlier = None
            is_after_text = True


def _tables_with_notes(parts: Sequence[Part]) -> Iterator[tuple[Table, str | None]]:
    """Each with the scale that the lines just above it set."""
    above: list[str] = []
    for part in parts:
        if isinstance(part, Table):
            notes = filter(None, map(scale_note, reversed(above[-_MOST_LINES_TO_A_NOTE:])))
            yield part, next((note.text for note in notes), None)
        if isinstance(part, Table) or part.level:
            above = []
        if isinstance(part, Paragraph):
            above.append(part.text)


def _running_note(table: Table) -> str | None:
    """One that is about money says nothing of a table without any."""
    note = scale_note(table.running_note or "")
    is_money = note and any(re.search(CURRENCY, cell.text) for row in table.rows for cell in row)
    return note.text if note and (is_money or not note.scales[0].unit) else None


def _with_note(row: Block, note: str | None) -> Block:
    return row._replace(titles=(*row.titles, note)) if note and not any(map(scale_note, row.titles)) else row


def _continues(table: Table, earlier: Table) -> bool:
    """If so, the table is given the earlier one's header."""
    if len(table.columns) != len(earlier.columns) or table.page - earlier.page > 1:
        return False
    header = earlier.rows[: earlier.header_rows]
    if header and _words(table.rows[: len(header)]) == _words(header):
        table.header_rows = len(header)
        return True
    # Facing pages have different margins.
    shift = earlier.columns[-1][1] - table.columns[-1][1]
    is_aligned = any(
        all(
            overlap((left + by, right + by), other) > 0
            for (left, right), other in zip(table.columns, earlier.columns, strict=True)
        )
        for by in (0, shift)
    )
    is_next = table.page > earlier.page or table.top < earlier.top or not table.header_rows
    if not is_aligned or not is_next or table.is_header_marked:
        return False
    table.rows, table.header_rows = header + table.rows, len(header)
    return True


def _words(rows: list[list[GridCell]]) -> list[str]:
    return [cell.text for row in rows for cell in row]
