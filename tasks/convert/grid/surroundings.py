"""Give the rows of each table of figures their labels: its title, the words that give its scale, and its sections."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from citewatch import lang
from citewatch.models.parts import Block, Group
from citewatch.tasks.convert.grid.cells import CURRENCY, is_amount
from citewatch.tasks.convert.grid.parallel import parents_of
from citewatch.tasks.convert.grid.tiers import is_only_a_note
from citewatch.text.sentences import sentence_spans
from citewatch.values.scale import scale_note

_FOR_ALL = lang.pattern("<whole tables.note_for_all>", re.IGNORECASE)
_FOR_SEVERAL = lang.pattern("<whole tables.several>", re.IGNORECASE)
_MONEY = re.compile(CURRENCY)
_MOST_LINES_TO_A_NOTE = 20
_MOST_LINES_TO_A_TITLE = 8
LONGEST_TITLE = 120
_LONGEST_LABEL = 200
_SAMPLE_ROWS = 50
_NUMBERING = "0123456789. "
_FEWEST_PAGES = 15


def label_tables(blocks: Sequence[Block], groups: Sequence[Group]) -> list[Block]:
    """`groups` are those of these blocks."""
    labelled = list(blocks)
    if not any(group.kind == "table" for group in groups):
        return labelled
    notes, margins = _Notes(blocks), _page_margins(blocks)
    parents, end = parents_of(blocks, margins), 0
    for (start, stop), group in zip(_runs(blocks), groups, strict=True):
        if group.kind != "table" or margins.issuperset(range(start, stop)):
            continue
        rows, above, end = blocks[start:stop], [at for at in range(end, start) if at not in margins], stop
        if not any(map(_has_amounts, rows[:_SAMPLE_ROWS])):
            notes.pass_over(above)
            continue
        note = notes.of(rows, above, stop)
        titles = _titles([blocks[index] for index in above[-_MOST_LINES_TO_A_TITLE:]])
        if start in parents:
            titles.insert(0, parents[start])
        if note and (own := scale_note(note)) and own.is_for_counts:
            titles += filter(None, [notes.for_money(rows)])
        if note or titles or any(row.titles or row.sections for row in rows):
            outer = [*titles, group.label] if group.label else titles
            labelled[start:stop] = [_labelled(row, outer, note) for row in rows]
            # Above a section, the table's own titles would be a passage that says nothing.
            top = list(takewhile(lambda row: row.titles and not (row.cells or row.sections), rows))
            if len(top) < len(rows) and rows[len(top)].sections:
                for index in range(start, start + len(top)):
                    labelled[index] = labelled[index]._replace(is_label=True)
    return labelled


def _page_margins(blocks: Sequence[Block]) -> set[int]:
    """The numbers and running heads of printed pages, which may part a table from the lines that lead into it."""
    lines = {
        index: block.text.strip(_NUMBERING)
        for index, block in enumerate(blocks)
        if len(block.text) <= LONGEST_TITLE and not block.level and not _has_amounts(block)
    }
    counts = Counter(lines.values())
    repeated = {line for line, count in counts.items() if count >= _FEWEST_PAGES and not scale_note(line)}
    return {index for index, line in lines.items() if not line or line in repeated}


def _runs(blocks: Sequence[Block]) -> Iterator[tuple[int, int]]:
    start = 0
    for key, run in groupby(blocks, key=lambda block: block.part_of):
        stop = start + sum(1 for _ in run)
        if key:
            yield start, stop
        start = stop


def _has_amounts(row: Block) -> bool:
    return bool(row.titles or row.sections) or any(is_amount(row.text[a:b]) for a, b, _ in row.cells)


def _labelled(row: Block, outer: Sequence[str], note: str | None) -> Block:
    names = [*outer, *row.titles]
    if note and not any(map(scale_note, row.titles)):
        names = [*(name for name in names if name != note), note]
    own = [name for name in dict.fromkeys(names) if name not in row.labels and name not in row.sections]
    return row._replace(labels=(*row.labels, *own, *row.sections))


def _titles(above: Sequence[Block]) -> list[str]:
    """The nearest lines that stand out, or else a short one that only a note parts from the table."""
    titles: list[str] = []
    is_next_to_it, has_note = True, False
    for block in reversed(above):
        if block.level or block.is_label or block.labels != above[-1].labels or len(titles) == 2:
            break
        is_short = len(block.text) <= LONGEST_TITLE and not block.part_of
        if is_short and _is_bare_note(block.text):
            has_note = True
        elif is_short and block.stands_out and not _is_sentence(block.text):
            titles.insert(0, block.text)
        elif titles:
            break
        elif is_short and is_next_to_it and has_note and not block.text.endswith((".", "。")):
            return [block.text]
        else:
            is_next_to_it = False
    return titles


class _Notes:
    """Finds each table's scale, in the order of the text."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = blocks
        self._unread: list[list[int]] = []
        self._general: str | None = None
        """For all the sums of money from here on."""
        self._by_level: dict[int, str] = {}
        """Those that stand right under the headings that are open."""
        self._previous: str | None = None
        self._headers: set[str] = set()
        self._had_money = False
        self._goes_on = False

    def pass_over(self, above: list[int]) -> None:
        self._unread.append(above)
        self._previous = None

    def of(self, rows: Sequence[Block], above: list[int], stop: int) -> str | None:
        """`above` are the lines since the table before, and `stop` is the line after this one."""
        for lines in (*self._unread, above):
            self._read(lines)
        self._unread = []
        caption = rows[0].part_of and rows[0].part_of.caption
        own = _note_in(caption or "") or self._above(above) or self._under(stop) or self._carried(rows, above)
        # A table's own note goes on to its continuation too.
        self._previous = next(filter(scale_note, rows[-1].titles), own)
        self._headers, self._had_money = _headers(rows), _has_money(rows)
        return own or self.for_money(rows)

    def for_money(self, rows: Sequence[Block]) -> str | None:
        """The note that its section or document has for all sums. None if the table has none."""
        if not _has_money(rows):
            return None
        return self._by_level[max(self._by_level)] if self._by_level else self._general

    def _read(self, lines: list[int]) -> None:
        for distance, index in zip(range(len(lines), 0, -1), lines, strict=True):
            block, level_above = self._blocks[index], self._blocks[index - 1].level if index else 0
            if block.level:
                self._by_level = {
                    level: note for level, note in self._by_level.items() if level < block.level
                }
            elif level_above and distance > 1 and _is_bare_note(block.text):
                self._by_level[level_above] = block.text
            if _FOR_ALL.search(block.text):
                for sentence in _sentences(block.text):
                    is_for_one = sentence.endswith((":", "：")) or (sentence.endswith(")") and distance < 3)
                    if _FOR_ALL.search(sentence) and not is_for_one:
                        self._general = _note_in(sentence) or self._general

    def _above(self, above: list[int]) -> str | None:
        has_passed_prose = False
        for distance, index in enumerate(reversed(above[-_MOST_LINES_TO_A_NOTE:]), 1):
            block, is_near = self._blocks[index], distance <= 2
            is_under_another = (
                index and self._blocks[index - 1].cells and not is_near and _is_bare_note(block.text)
            )
            if not is_under_another and (note := _note_in(block.text)):
                self._goes_on = bool(_FOR_SEVERAL.search(block.text))
                return note
            if block.level or (block.stands_out and (has_passed_prose or distance > 3)):
                break
            has_passed_prose = has_passed_prose or block.text.endswith((".", "。", ":"))
        return None

    def _under(self, stop: int) -> str | None:
        """Unless it stands as near to the next table."""
        line, *following = [*self._blocks[stop : stop + 3]] or [Block("")]
        is_anothers = any(block.part_of and block.part_of.kind == "table" for block in (line, *following[:1]))
        self._goes_on = self._goes_on and self._previous is not None
        return line.text if not is_anothers and not line.level and _is_bare_note(line.text) else None

    def _carried(self, rows: Sequence[Block], above: list[int]) -> str | None:
        """From the table before, if this one only continues it, or one sentence introduced both."""
        between = [self._blocks[index] for index in above[:4]]
        if len(between) > 3 or any(block.level or block.text.endswith((".", "。", ":")) for block in between):
            return None
        if self._goes_on:
            return self._previous
        # Prices that follow a table of counts, under the same years, do not continue it.
        turns_to_money = not self._had_money and _has_money(rows[:3])
        return self._previous if not (between or turns_to_money) and self._headers & _headers(rows) else None


def _has_money(rows: Sequence[Block]) -> bool:
    return any(_MONEY.search(row.text) for row in rows[:_SAMPLE_ROWS])


def _headers(rows: Sequence[Block]) -> set[str]:
    """The lowest ones, without their digits, since the next year's part has other ones."""
    lowest = {cell.headers[-1] for row in rows[:_SAMPLE_ROWS] for cell in row.cells if cell.headers}
    return {re.sub(r"\d", "0", header) for header in lowest}


def _is_sentence(text: str) -> bool:
    """`Halden Inc.` is none."""
    return text.endswith("。") or (text.endswith(".") and text.count(" ") > 4)


def _sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _note_in(text: str) -> str | None:
    """The last words of `text` that give a scale, short enough for a label."""
    if not scale_note(text):
        return None
    for sentence in reversed(_sentences(text)):
        if note := scale_note(sentence):
            ending = note.text[-_LONGEST_LABEL:].partition(" ")[2]
            return next(filter(scale_note, (note.text[:_LONGEST_LABEL], ending)), None)
    return None


def _is_bare_note(text: str) -> bool:
    return len(text) <= LONGEST_TITLE and is_only_a_note(text)
