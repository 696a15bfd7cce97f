"""Which lines of a table without boxes are its header."""

from itertools import pairwise

from citewatch.tasks.convert.grid.tiers import is_time
from citewatch.tasks.convert.pdf.geometry import Extent, Line, Rule, overlap
from citewatch.tasks.convert.pdf.table import Row, is_amount, is_data, is_scale_note, values_start
from citewatch.tasks.convert.pdf.text import text_of

_MOST_LINES = 9


def header_size(rows: list[Row], across: list[Rule]) -> tuple[int, bool]:
    """How many lines, and whether more than their place at the top says so."""
    count, is_marked = _size(rows, across)
    first = next(index for index, row in enumerate(rows) if len(row) > 1)
    # A centred name of the first section is over no column of values.
    while count > first + 1 and len(rows[count - 1]) == 1 and _is_between(rows[count - 1][0], rows):
        count -= 1
    while is_marked and count + 1 < len(rows) and _is_periods(rows[count], values_start(rows)):
        count += 1
    if count and count + 1 < len(rows) and all(is_scale_note(text_of(cell)) for cell in rows[count]):
        count += 1
    return count, is_marked


def _is_periods(row: Row, left: float) -> bool:
    """The columns' dates may stand under the header's rule. `left` is where the values start."""
    texts = [text_of(cell) for cell in row if cell.right > left]
    is_named = len(texts) < len(row) and not row[0].is_bold
    return len(texts) > 1 and not is_named and all(is_time(text) and not is_amount(text) for text in texts)


def _is_between(line: Line, rows: list[Row]) -> bool:
    return min(row[0].right for row in rows if len(row) > 1) < line.left < line.right < values_start(rows)


def _size(rows: list[Row], across: list[Rule]) -> tuple[int, bool]:
    left, right = min(row[0].left for row in rows), max(row[-1].right for row in rows)
    stub = min(row[0].right for row in rows if len(row) > 1)
    values = [[text_of(cell) for cell in row if cell.left > stub] for row in rows[: _MOST_LINES + 3]]
    labelled = [row[0].left <= stub for row in rows]
    data = [index for index, texts in enumerate(values) if is_data(texts) and (labelled[index] or index > 1)]
    first = next(index for index, row in enumerate(rows) if len(row) > 1)
    ruled = [
        index
        for index in range(first + 1, min(len(rows), _MOST_LINES + 1))
        if _is_ruled_off(rows[index - 1], rows[index], across, (left, right))
    ]
    bold = next((index for index, row in enumerate(rows) if not all(cell.is_bold for cell in row[-2:])), 0)
    # Numbers can head columns too, and then the rule is under them alone.
    if ruled and (
        not data or ruled[0] <= data[0] or (ruled[0] == data[0] + 1 and _are_names(values[data[0]]))
    ):
        before_data = [
            index for index in ruled if data and index <= data[0] and not any(labelled[ruled[0] : index - 1])
        ]
        if data or ruled[0] <= first + 3:
            return max(before_data, default=ruled[0]), True
    if data and data[0] > first:
        count = data[0]
        while (
            count > first + 1
            and labelled[count - 1]
            and (len(rows[count - 1]) == 1 or 0 < bold < count or _is_full(rows, count - 1, first))
        ):
            count -= 1
        return count, True
    if first < bold <= _MOST_LINES and (not data or _are_names(values[data[0]])):
        return bold, True
    widest = max(map(len, rows))
    is_named = not data and widest > 2 and len(rows[first]) >= widest - 1 and len(rows) > 2
    return (first + 1 if is_named and _is_plain(rows[first]) else 0), False


def _is_ruled_off(above: Row, below: Row, across: list[Rule], extent: Extent) -> bool:
    between = [rule for rule in across if above[0].base < rule.at < below[0].base - 0.4 * below[0].size]
    return any(overlap(rule[1:], extent) > 0.85 * (extent[1] - extent[0]) for rule in between)


def _are_names(texts: list[str]) -> bool:
    """Words, or whole numbers that count up."""
    numbers = [text.rstrip("%") for text in texts if is_amount(text)]
    if all(number.isdecimal() for number in numbers):
        return len(numbers) > 1 and all(int(a) < int(b) for a, b in pairwise(numbers))
    return any(sign in text[1:] for text in numbers for sign in "-–")


def _is_full(rows: list[Row], index: int, first: int) -> bool:
    """A row of the body that happens to have no figures, under a header that is already whole."""
    return len(rows[first]) >= len(rows[index + 1]) and all(
        not text_of(cell)[0].islower() and text_of(cell)[0] != "(" for cell in rows[index]
    )


def _is_plain(row: Row) -> bool:
    texts = [text_of(cell) for cell in row]
    return (
        all(len(text) < 40 and ":" not in text and text[0].isalpha() for text in texts[1:])
        and texts[0][0].isalpha()
        and ":" not in texts[0]
    )
