"""Which lines of a table without boxes are its header, and which columns each of their cells heads."""

from itertools import chain, groupby, pairwise
from math import inf
from operator import itemgetter

from citewatch.tasks.convert.grid.cells import GridCell
from citewatch.tasks.convert.pdf.geometry import Extent, Line, Rule, Rules, cut, overlap
from citewatch.tasks.convert.pdf.table import (
    Row,
    is_amount,
    is_data,
    is_scale_note,
    spanned_columns,
    values_start,
)
from citewatch.tasks.convert.pdf.text import text_of
from citewatch.tasks.convert.unwrap import Joiner

_MOST_LINES = 9


def header_size(rows: list[Row], across: list[Rule]) -> tuple[int, bool]:
    """How many lines, and whether more than their place at the top says so."""
    count, is_marked = _size(rows, across)
    first = next(index for index, row in enumerate(rows) if len(row) > 1)
    # A centred name of the first section is over no column of values.
    while count > first + 1 and len(rows[count - 1]) == 1 and _is_between(rows[count - 1][0], rows):
        count -= 1
    if count and count + 1 < len(rows) and all(is_scale_note(text_of(cell)) for cell in rows[count]):
        count += 1
    return count, is_marked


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


def header_cells(
    rows: list[Row], columns: list[Extent], rules: Rules, joiner: Joiner
) -> list[list[GridCell]]:
    """One row for each tier. Lines that head the same columns are one cell."""
    if not rows:
        return []
    names: list[list[tuple[list[int], str]]] = [[] for _ in columns]
    lines: list[dict[Line, list[int]]] = []
    for row, below in reversed(list(zip(rows, [*rows[1:], None], strict=True))):
        cells = row
        if len(row) > 2 or not below:
            # Over a name of several columns stands more of that name.
            wide = [spanned_columns(cell, columns) for line in lines[:1] for cell in line]
            parts = (
                [cell] if spanned_columns(cell, columns) in wide else _by_column(cell, columns)
                for cell in row
            )
            cells = list(chain(*parts))
        lines.insert(0, dict(zip(cells, _headed(cells, below, columns, rules), strict=True)))
    for line, other in [*pairwise(lines), *pairwise(reversed(lines))]:
        _widen(other, line)
    for line in lines:
        for cell, headed in line.items():
            for column in headed:
                names[column].append((headed, text_of(cell)))
    tiers = [
        [(headed, joiner.joined(text for _, text in run)) for headed, run in groupby(own, key=itemgetter(0))]
        for own in names
    ]
    depth = max(map(len, tiers))
    padded = [[([column], "")] * (depth - len(own)) + own for column, own in enumerate(tiers)]
    return [
        [GridCell(text, columns=len(list(run))) for (_, text), run in groupby(tier)]
        for tier in zip(*padded, strict=True)
    ]


def _widen(line: dict[Line, list[int]], beside: dict[Line, list[int]]) -> None:
    """Cells centred on those of the next line are lines of the same names, of which one has the rule."""
    if len(line) == len(beside) > 1:
        pairs = list(zip(line, beside, strict=True))
        if all(abs(cell.middle - other.middle) < 1.5 for cell, other in pairs):
            line |= {cell: beside[other] for cell, other in pairs if len(beside[other]) > len(line[cell])}


def _by_column(cell: Line, columns: list[Extent]) -> list[Line]:
    """The headers of narrow columns can be as close as words are."""
    spanned = spanned_columns(cell, columns)
    places = [spanned_columns(Line([word]), columns) for word in cell.words]
    if (
        len(spanned) < 2
        or any(len(place) > 1 for place in places)
        or len(list(groupby(places))) != len(spanned)
    ):
        return [cell]
    cuts = [index for index in range(1, len(places)) if places[index] != places[index - 1]]
    return cut(cell, cuts) if not any(cell.words[index].text[0].islower() for index in cuts) else [cell]


def _headed(cells: Row, below: Row | None, columns: list[Extent], rules: Rules) -> list[list[int]]:
    if len(cells) == len(columns):
        return [[index] for index in range(len(cells))]
    headed = [spanned_columns(cell, columns) for cell in cells]
    if len(cells) == 1 and not below and is_scale_note(text_of(cells[0])):
        left, right = columns[1][0], columns[-1][1]
        if abs(cells[0].middle - (left + right) / 2) < 0.1 * (right - left):
            return [list(range(1, len(columns)))]
    over_values = [index for index, each in enumerate(headed) if each != [0]]
    groups = _even_groups([cells[index] for index in over_values], columns, below or [])
    for order, index in enumerate(over_values):
        if extent := _ruled_extent(cells[index], cells, rules):
            covered = [
                at for at, column in enumerate(columns) if at and extent[0] < sum(column) / 2 < extent[1]
            ]
            headed[index] = covered or headed[index]
        elif groups:
            headed[index] = groups[order]
    return headed


def _ruled_extent(cell: Line, row: Row, rules: Rules) -> Extent | None:
    """Between the rules beside it, or along the rule under it, if these are its own."""
    walls = [rule.at for rule in rules.down if rule.start < cell.base - 0.3 * cell.size < rule.end]
    extents = [rule[1:] for rule in rules.across if cell.base < rule.at < cell.base + 1.2 * cell.size]
    extents += pairwise(sorted([*walls, inf]) if walls else ())
    own = [
        (left, right)
        for left, right in extents
        if [each for each in row if left < each.middle < right] == [cell]
    ]
    return min(own, key=lambda extent: extent[1] - extent[0], default=None)


def _even_groups(cells: Row, columns: list[Extent], below: Row) -> list[list[int]]:
    """Cells that are each centred over an equal share of the columns, or that each start one."""
    under = [each for each in below for cell in cells if abs(cell.middle - each.middle) < 1]
    if len(cells) == len(under) == 1 and text_of(under[0])[0].islower():
        return []
    is_narrow = all(len(spanned_columns(cell, columns)) == 1 for cell in cells)
    if is_narrow and len(below) < len(columns) - 1 and len(cells) in (1, len(under)):
        return []  # The first lines of long names, each of one column.
    for skipped in (1, 2, 0):
        size, rest = divmod(len(columns) - skipped, len(cells) or 1)
        if rest or size < 2 or len(below) <= len(cells):
            continue
        groups = [list(range(start, start + size)) for start in range(skipped, len(columns), size)]
        extents = [(columns[group[0]][0], columns[group[-1]][1]) for group in groups]
        if cells and all(
            abs(cell.middle - (left + right) / 2) < 0.2 * (right - left)
            or (len(cells) > 1 and abs(cell.left - left) < cell.size)
            for cell, (left, right) in zip(cells, extents, strict=True)
        ):
            return groups
    return []
