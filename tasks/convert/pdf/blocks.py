"""Paragraphs and tables as the blocks of a document, with its tables, lists and code marked."""

from collections.abc import Iterator, Sequence
from itertools import count

from citewatch.models.parts import Block, Cell, GroupKey, GroupKind
from citewatch.tasks.convert.pdf.continued import rows_of_tables
from citewatch.tasks.convert.pdf.layout import Part
from citewatch.tasks.convert.pdf.paragraphs import Paragraph
from citewatch.tasks.convert.pdf.table import CAPTION, Table
from citewatch.tasks.convert.pdf.text import BULLET


def blocks_of(parts: Sequence[Part]) -> Iterator[Block]:
    numbers = count()
    key: GroupKey | None = None
    captions = _captions(parts)
    rows = rows_of_tables(parts, captions)
    for part in parts:
        if isinstance(part, Table):
            if not (part.rest_of and key and key.kind == "table"):
                key = GroupKey("table", next(numbers), captions.get(part))
            yield from (row._replace(page=part.page, part_of=key) for row in rows[part])
        elif part.is_aside:
            yield Block(part.text, page=part.page)
        else:
            kind = _kind(part)
            key = kind and (key if key and key.kind == kind else GroupKey(kind, next(numbers)))
            text = _text(part)
            cells = tuple(_filled_in(part, text))
            yield Block(text, part.level, part.page, part_of=key, cells=cells, stands_out=part.is_bold)


def _kind(paragraph: Paragraph) -> GroupKind | None:
    if paragraph.level:
        return None
    return "code" if paragraph.is_mono else "list" if paragraph.is_item else None


def _text(paragraph: Paragraph) -> str:
    """Without its bullet, as in HTML."""
    text = paragraph.text
    return (
        text[1:]
        if paragraph.is_item and not paragraph.is_mono and BULLET.match(text) and text[0] not in "*–"
        else text
    )


def _filled_in(paragraph: Paragraph, text: str) -> Iterator[Cell]:
    """Where the values of a form's fields have come to stand, each after its label."""
    end = 0
    for label, value in paragraph.entries:
        at = text.find(label, end)
        if at >= 0 and (start := text.find(value, at + len(label))) >= 0:
            end = start + len(value)
            yield Cell(start, end, (label,))


def _captions(parts: Sequence[Part]) -> dict[Table, str]:
    """Each caption goes to the nearer of the tables above and below it."""
    captions: dict[Table, str] = {}
    for index, part in enumerate(parts):
        if isinstance(part, Paragraph) and (match := CAPTION.match(part.text)) and match["table"]:
            near = []
            above = parts[index - 1] if index else None
            if isinstance(above, Table) and above.page == part.page and above not in captions:
                near.append((abs(part.top - above.bottom), part.text, above))
            # A title or a unit may stand between.
            text, bottom = part.text, part.bottom
            for below in parts[index + 1 : index + 4]:
                if isinstance(below, Table):
                    near += [(abs(below.top - bottom), text, below)][: below.page == part.page]
                if isinstance(below, Table):
                    break
                if below.lines > 2 or below.level:
                    if match.end() < len(part.text) or below.lines > 3:
                        break
                    bottom = below.bottom  # A bare number, over the table's own heading.
                else:
                    text, bottom = f"{text} {below.text}", below.bottom
            if near:
                _, text, table = min(near, key=lambda each: each[0])
                captions[table] = text
    return captions
