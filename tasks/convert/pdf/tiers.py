"""Which columns each cell of a table's header heads, where no boxes say so."""

from collections import Counter
from itertools import groupby, pairwise, takewhile
from math import inf
from operator import itemgetter

from citewatch.tasks.convert.grid.cells import GridCell, is_year
from citewatch.tasks.convert.grid.tiers import is_time
from citewatch.tasks.convert.pdf.geometry import Extent, Line, Rules, cut, overlap, split_at_gaps
from citewatch.tasks.convert.pdf.table import Row, is_scale_note, spanned_columns
from citewatch.tasks.convert.pdf.text import text_of
from citewatch.tasks.convert.unwrap import Joiner

Headed = dict[Line, list[int]]
"""The cells of one line, each with its columns."""


def header_cells(
    rows: list[Row], columns: list[Extent], rules: Rules, joiner: Joiner
) -> list[list[GridCell]]:
    """One row for each tier. Lines that head the same columns are one cell."""
    if not rows:
        return []
    lines: list[Headed] = []
    for row in reversed(rows):
        below = lines[0] if lines else {}
        cells = [part for cell in row for part in _by_column(cell, row, below, columns, rules)]
        lines.insert(0, _headed(cells, below, columns, rules))
    _date_repeated_columns(lines, columns)
    for above, line in pairwise(lines):
        _widen(line, above)
    tiers = [
        [(headed, joiner.joined(text for _, text in run)) for headed, run in groupby(own, key=itemgetter(0))]
        for own in _names(lines, columns)
    ]
    depth = max(map(len, tiers))
    padded = [[([column], "")] * (depth - len(own)) + own for column, own in enumerate(tiers)]
    return [
        [GridCell(text, columns=len(list(run))) for (_, text), run in groupby(tier)]
        for tier in zip(*padded, strict=True)
    ]


def wrapped_onto(cell: Line, below: Row) -> Line | None:
    """The cell that is set as the next line of the same name: close beneath, and centred or flush with it."""
    under = [other for other in below if overlap((cell.left, cell.right), (other.left, other.right)) > 0]
    if len(under) != 1 or under[0].base - cell.base > 1.45 * cell.size:
        return None
    if _is_scale_of_periods(below, [cell]):
        return None
    return under[0] if _is_in_line(cell, (under[0].left, under[0].right), 1.5) else None


def _is_scale_of_periods(line: Row, above: Row) -> bool:
    """A scale that is alone on its line is for all the periods, though it stands under only the middle one."""
    return (
        len(line) == 1 and is_scale_note(text_of(line[0])) and all(is_time(text_of(cell)) for cell in above)
    )


def _is_in_line(cell: Line, extent: Extent, within: float) -> bool:
    left, right = extent
    return min(abs(cell.left - left), abs(cell.right - right), abs(cell.middle - (left + right) / 2)) < within


def _names(lines: list[Headed], columns: list[Extent]) -> list[list[tuple[list[int], str]]]:
    """For each column, the texts over it, each with all the columns that it heads."""
    names: list[list[tuple[list[int], str]]] = [[] for _ in columns]
    for line in lines:
        for cell, headed in line.items():
            for column in headed:
                names[column].append((headed, text_of(cell)))
    return names


def _widen(line: Headed, above: Headed) -> None:
    """The lower lines of a name head the same columns as its first, though that alone is ruled or as wide."""
    if len(above) > 1 and _is_scale_of_periods(list(line), list(above)):
        line |= {note: sorted({column for headed in above.values() for column in headed}) for note in line}
    if len(line) == len(above) > 1:
        pairs = list(zip(line, above, strict=True))
        if all(abs(cell.middle - other.middle) < 1.5 for cell, other in pairs):
            line |= {cell: above[other] for cell, other in pairs if len(above[other]) > len(line[cell])}
    for period, headed in above.items():
        rest = wrapped_onto(period, list(line)) if is_time(text_of(period)) else None
        if rest and [cell for cell in line if set(line[cell]) & set(headed)] == [rest]:
            line[rest] = max(headed, line[rest], key=len)


def _date_repeated_columns(lines: list[Headed], columns: list[Extent]) -> None:
    """A period may be set flush right over the last of its columns. The others then have twins elsewhere."""
    names = [tuple(text for _, text in own if not is_time(text)) for own in _names(lines, columns)]
    counts = Counter(names)
    for line in lines:
        taken = {column for headed in line.values() for column in headed}
        dated = [cell for cell in line if line[cell][0] and is_time(text_of(cell))]
        are_unlike = len(set(map(text_of, dated))) > 1
        if not are_unlike or any(abs(cell.right - columns[line[cell][-1]][1]) > cell.size for cell in dated):
            continue
        free = {at for at in range(1, len(columns)) if at not in taken and counts[names[at]] > 1}
        widest = [
            [*takewhile(free.__contains__, range(line[cell][0] - 1, 0, -1)), *line[cell]] for cell in dated
        ]
        width = min(map(len, widest))
        for cell, own in zip(dated, widest, strict=True):
            line[cell] = max(line[cell], sorted(own)[-width:], key=len)


def _by_column(cell: Line, row: Row, below: Headed, columns: list[Extent], rules: Rules) -> list[Line]:
    """The headers of narrow columns can be as close as words are."""
    words = cell.words
    places = [spanned_columns(Line([word]), columns) for word in words]
    cuts = [index for index in range(1, len(words)) if places[index][0] > places[index - 1][-1]]
    wide = _cuts_at_gaps(cell, columns)
    is_one_name = (len(row) > 1 and _ruled_extent(cell, row, below, rules)) or wrapped_onto(cell, list(below))
    if (
        is_one_name
        or (below and len(row) < 3)
        or any(len(place) > 1 for place in places)
        or any(words[index].text[0].islower() for index in cuts)
    ):
        return cut(cell, wide)
    parts = cut(cell, cuts)
    is_set_apart = all(
        _is_in_line(part, columns[spanned_columns(part, columns)[0]], cell.size) for part in parts
    )
    return parts if is_set_apart else cut(cell, wide)


def _cuts_at_gaps(cell: Line, columns: list[Extent]) -> list[int]:
    """Where more than a space parts words that stand over different columns."""
    parts = split_at_gaps(cell, 0.7 if cell.is_mono else 0.42)
    return [
        cell.words.index(after.words[0])
        for before, after in pairwise(parts)
        if spanned_columns(before, columns)[-1] < spanned_columns(after, columns)[0]
    ]


def _headed(cells: Row, below: Headed, columns: list[Extent], rules: Rules) -> Headed:
    if len(cells) == len(columns):
        return {cell: [index] for index, cell in enumerate(cells)}
    headed = {cell: spanned_columns(cell, columns) for cell in cells}
    text = text_of(cells[0])
    is_over_a_group = len(below) == 1 and all(len(own) > 1 for own in below.values())
    if len(cells) == 1 and (is_over_a_group and is_time(text) if below else is_scale_note(text)):
        left, right = columns[1][0], columns[-1][1]
        if abs(cells[0].middle - (left + right) / 2) < 0.1 * (right - left):
            return {cells[0]: list(range(1, len(columns)))}
    over_values = [cell for cell in cells if headed[cell] != [0]]
    is_wrapped = all(_shares_a_rule(cell, below, rules) for cell in over_values)
    groups = [] if is_wrapped else _even_groups(over_values, columns, list(below))
    for order, cell in enumerate(over_values):
        extent, rest = _ruled_extent(cell, cells, below, rules), wrapped_onto(cell, list(below))
        if extent and not (rest and _is_boxed_with_others(cell, extent, rules)):
            covered = [
                at for at, column in enumerate(columns) if at and extent[0] < sum(column) / 2 < extent[1]
            ]
            headed[cell] = covered or headed[cell]
        elif groups:
            headed[cell] = groups[order]
        elif rest:
            headed[cell] = max(below[rest], headed[cell], key=len)
    return headed


def _is_boxed_with_others(cell: Line, extent: Extent, rules: Rules) -> bool:
    """It stands off to one side between two walls, with no rule under it."""
    is_walled = any(rule.at == extent[0] for rule in rules.down)
    return is_walled and not _is_in_line(cell, extent, 2 * cell.size)


def _shares_a_rule(cell: Line, below: Headed, rules: Rules) -> bool:
    """Where each column's name has a rule of its own, one over several columns would have one too."""
    rest = wrapped_onto(cell, list(below))
    if not rest or is_year(text_of(rest)) or is_time(text_of(cell)):
        return False
    extent = _ruled_extent(rest, list(below), {}, Rules(rules.across, []))
    return extent is not None and extent[0] - 1 < cell.left and cell.right < extent[1] + 1


def _ruled_extent(cell: Line, row: Row, below: Headed, rules: Rules) -> Extent | None:
    """Between the rules beside it, or along the rule under it, if these are its own."""
    walls = [rule.at for rule in rules.down if rule.start < cell.base - 0.3 * cell.size < rule.end]
    under = (other.base for other in below if overlap((cell.left, cell.right), (other.left, other.right)) > 0)
    lowest = min([cell.base + 1.2 * cell.size, *under])
    extents = [rule[1:] for rule in rules.across if cell.base < rule.at < lowest]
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
    # What may be the first line of one column's name has to be right in the middle of the others.
    may_wrap = all((rest := wrapped_onto(cell, below)) and not is_year(text_of(rest)) for cell in cells)
    slack = 0.04 if may_wrap else 0.2
    for skipped in (1, 2) if may_wrap or (is_narrow and len(cells) == 1) else (1, 2, 0):
        size, spare = divmod(len(columns) - skipped, len(cells) or 1)
        if spare or size < 2 or len(below) <= len(cells):
            continue
        groups = [list(range(start, start + size)) for start in range(skipped, len(columns), size)]
        extents = [(columns[group[0]][0], columns[group[-1]][1]) for group in groups]
        if cells and all(
            abs(cell.middle - (left + right) / 2) < slack * (right - left)
            or (len(cells) > 1 and abs(cell.left - left) < cell.size)
            for cell, (left, right) in zip(cells, extents, strict=True)
        ):
            return groups
    return []
