"""One page as its paragraphs and tables, in reading order."""

from collections.abc import Iterator
from itertools import groupby

from citewatch.tasks.convert.ocr.forms import runs_apart
from citewatch.tasks.convert.pdf.aligned import with_tables
from citewatch.tasks.convert.pdf.columns import columns_of
from citewatch.tasks.convert.pdf.geometry import Line, Page, Word, lines_of, usual_size, words_of
from citewatch.tasks.convert.pdf.grids import take_grids
from citewatch.tasks.convert.pdf.notes import Notes, note_mark
from citewatch.tasks.convert.pdf.paragraphs import Paragraph, paragraphs_of
from citewatch.tasks.convert.pdf.table import Table
from citewatch.tasks.convert.pdf.text import RAISED_START, text_of
from citewatch.tasks.convert.unwrap import Joiner, unwrap

Part = Paragraph | Table


class Layout:
    """Takes a document's pages in order, and learns its spelling and its type as it goes."""

    def __init__(self) -> None:
        self.joiner = Joiner()
        self._mono = self._words = 0
        self._open: Table | None = None

    def parts(self, page: Page) -> list[Part]:
        earlier, self._open = self._open, None
        if page.plain_text is not None:
            texts = unwrap(page.plain_text.splitlines(), hyphenated=True)
            return [Paragraph(text, page.number) for text in texts if text]
        words = words_of(page.lines)
        self.joiner.learn(" ".join(word.text for word in words))
        self._mono += sum(word.is_mono for word in words)
        self._words += len(words)
        size = usual_size(page.lines)
        grids = {_stand_in(table, size): table for table in take_grids(page, self.joiner)}
        lines = lines_of([*words_of(page.lines), *grids]) if grids else page.lines
        parts: list[Part] = []
        for column in columns_of(lines, page.rules.across):
            found = list(self._column(column, grids, page, None if parts else earlier))
            _set_notes_aside(found, size, page)
            parts += found
        self._open = _open_table(parts)
        parts += [Paragraph(word.text, page.number, is_aside=True) for word in page.sideways]
        _resolve_marks(parts, page.lines)
        return parts

    def _column(
        self, lines: list[Line], grids: dict[Word, Table], page: Page, earlier: Table | None
    ) -> Iterator[Part]:
        # In a typewritten document, type of one width is no sign of code.
        has_code = self._mono < 0.8 * self._words
        items: list[Line | Table] = []
        for is_grid, run in groupby(_with_grids(lines, grids), key=lambda item: isinstance(item, Table)):
            found = list(run)
            own = [item for item in found if isinstance(item, Line)]
            tables = with_tables(own, page.rules, self.joiner, has_code=has_code, earlier=earlier)
            items += found if is_grid else tables
            earlier = None
        is_first = True
        for _, run in groupby(items, key=lambda item: isinstance(item, Table) and item):
            found = list(run)
            if isinstance(table := found[0], Table):
                table.page, table.running_note, is_first = page.number, page.running_note, True
                yield table
                continue
            own = [item for item in found if isinstance(item, Line)]
            for apart in runs_apart(own) if page.is_scanned else [own]:
                for paragraph in paragraphs_of(apart, page.number, self.joiner, has_code=has_code):
                    paragraph.opens_column, is_first = is_first, False
                    yield paragraph


def _open_table(parts: list[Part]) -> Table | None:
    """The one that ends the page, but for notes or the name of its next section."""
    for part in [part for part in parts if isinstance(part, Table) or not part.is_aside][:-5:-1]:
        if isinstance(part, Table):
            return part
        if part.lines > 2 or part.text.endswith((".", "。")):
            break
    return None


def _stand_in(table: Table, size: float) -> Word:
    """A word as wide as the table, which keeps its place while the columns are found."""
    return Word("#", table.columns[0][0], table.columns[-1][1], table.top + size / 2, size)


def _with_grids(lines: list[Line], grids: dict[Word, Table]) -> Iterator[Line | Table]:
    for line in lines:
        tables = [grids[word] for word in line.words if word in grids] if grids else []
        if len(tables) < len(line.words):
            yield Line([word for word in line.words if word not in grids]) if tables else line
        yield from tables


def _set_notes_aside(column: list[Part], size: float, page: Page) -> None:
    """Footnotes end a column. They are in smaller type, or start with a mark low on the page."""
    paragraphs = [part for part in column if isinstance(part, Paragraph)]
    body = max((each.size for each in paragraphs if each.lines > 1 and not each.is_bold), default=size)
    for paragraph in reversed(paragraphs):
        is_marked = paragraph.text.startswith(RAISED_START) or (
            note_mark(paragraph.text) and paragraph.size < 0.95 * max(size, paragraphs[0].size)
        )
        is_low = paragraph.top > (page.top + page.bottom) / 2
        if not is_marked and not (paragraph.size < 0.92 * min(body, 1.3 * size) and is_low):
            break
        paragraph.is_aside = True


def _resolve_marks(parts: list[Part], lines: list[Line]) -> None:
    paragraphs = [part for part in parts if isinstance(part, Paragraph)]
    cells = [cell for part in parts if isinstance(part, Table) for row in part.rows for cell in row]
    starts = [each.text for each in paragraphs if each.is_aside or not each.text[:1].isascii()]
    starts += [text_of(line) for line in lines if line.words[0].is_raised]
    starts += [each.text for each in paragraphs[-3:] if not each.is_item and not each.is_bold]
    notes = Notes(
        set(filter(None, map(note_mark, starts))),
        [each.text for each in paragraphs] + [cell.text for cell in cells],
    )
    for paragraph in paragraphs:
        paragraph.text = notes.resolved(paragraph.text)
    for cell in cells:
        cell.text = notes.resolved(cell.text).strip()
