"""Tables whose columns show only in how their text is aligned."""

from bisect import insort
from collections.abc import Iterator
from itertools import pairwise

from citewatch.tasks.convert.pdf.body import body_cells
from citewatch.tasks.convert.pdf.cells import cells_of
from citewatch.tasks.convert.pdf.geometry import Extent, Line, Rule, Rules, overlap
from citewatch.tasks.convert.pdf.headers import header_size
from citewatch.tasks.convert.pdf.table import (
    CAPTION,
    Row,
    Table,
    is_data,
    is_value,
    spanned_columns,
    values_start,
)
from citewatch.tasks.convert.pdf.text import BLANK_LINE_EMS, is_in_capitals, text_of
from citewatch.tasks.convert.pdf.tiers import header_cells, wrapped_onto
from citewatch.tasks.convert.unwrap import Joiner

_MOST_LINES_BETWEEN_ROWS = 8


def with_tables(
    lines: list[Line], rules: Rules, joiner: Joiner, *, has_code: bool, earlier: Table | None = None
) -> Iterator[Line | Table]:
    """`earlier` ended the page before, and may go on at the top of these lines."""
    rows = [[line] if has_code and line.is_mono else cells_of(line, rules.down) for line in lines]
    edges = {round(row[0].right) for row in rows if len(row) == 1 and len(row[0].words) > 3}
    rows = [
        [line]
        if (len(row) == 2 and CAPTION.match(text_of(row[0]))) or (len(row) > 1 and _is_stretched(line, edges))
        else row
        for line, row in zip(lines, rows, strict=True)
    ]
    done = index = 0
    if earlier and (rest := _rest_of(earlier, rows)):
        start, end = rest
        body = body_cells(rows[start:end], earlier.columns, rules.across, joiner)
        yield from lines[:start]
        yield Table(body, earlier.columns, lines[start].top, lines[end - 1].base, 0, False, rest_of=earlier)
        done = index = end
    while index < len(rows):
        if len(rows[index]) < 2:
            index += 1
            continue
        start, end = _start(rows, index, done, rules.across), _end(rows, index)
        if table := aligned_table(rows[start:end], rules, joiner):
            yield from lines[done:start]
            yield table
            done = end
        index = end if table or end - index > 20 else index + 1
    yield from lines[done:]


def _rest_of(earlier: Table, rows: list[Row]) -> tuple[int, int] | None:
    """The first and the end of the lines that go on with its figures, with no header of their own."""
    first = next((index for index, row in enumerate(rows[:5]) if len(row) > 1), None)
    if first is None:
        return None
    texts, columns = [text_of(cell) for cell in rows[first]], earlier.columns
    if is_value(texts[0]) or not is_data(texts[1:]) or not all(map(is_value, texts[1:])):
        return None
    end = _end(rows, first)
    for row in rows[first:end]:
        places = [spanned_columns(cell, columns)[0] for cell in row]
        is_under = all(
            overlap(columns[at], (cell.left, cell.right)) > -cell.size
            for at, cell in zip(places, row, strict=True)
        )
        if len(row) > 1 and not (is_under and len(set(places)) == len(row)):
            return None
    start, size = first, rows[first][0].size
    while start:
        above, below = rows[start - 1][0], rows[start][0]
        is_name = above.left < columns[0][0] + 4 * size and above.right < columns[1][0]
        if not is_name or above.size > 1.15 * size or below.base - above.base > 2.2 * size:
            break
        start -= 1
    return start, end


def _is_stretched(line: Line, edges: set[int]) -> bool:
    """In a narrow justified column, a few words are spread evenly up to the edge of the prose around them."""
    if edges.isdisjoint((int(line.right), int(line.right) + 1)):
        return False
    gaps = [after.left - before.right for before, after in pairwise(line.words)]
    is_even = max(gaps) - min(gaps) < 0.12 * line.size and max(gaps) < 6 * line.size
    return is_even and any(word.text.islower() for word in line.words)


def _start(rows: list[Row], first: int, done: int, across: list[Rule]) -> int:
    """Headers over several columns may stand alone on the lines above, but under the table's top rule."""
    full = [row for row in rows[first : first + 5] if len(row) > 1]
    stub = min(full, key=lambda row: row[0].left)[0]
    tops = [rule.at for rule in across if rule.start < stub.right and rule.end > full[0][-1].left]
    left, right = values_start([row for row in rows[first : first + 8] if len(row) > 1]), full[0][-1].right
    middle = (stub.left + max(row[-1].right for row in full)) / 2
    own = [rule for rule in across if rule.start > stub.right and rule.at < rows[first][0].base + stub.size]
    start = first
    for index in reversed(range(max(done, first - 4), first)):
        above, below = rows[index][0], rows[index + 1][0]
        is_close = below.base - above.base < 2 * below.size and above.size < 1.15 * below.size
        if not is_close or CAPTION.match(text_of(above)):
            break
        if above.left < stub.right:
            if above.right > left or len(rows[index]) > 1:
                break
            continue  # It is the corner's first line, if a header stands higher.
        is_ruled = any(at > above.base and a - 1 < above.left and above.right < b + 1 for at, a, b in own)
        is_over_values = abs(above.middle - (left + right) / 2) < 0.1 * (right - left) and above.left > left
        is_title = (
            (above.middle < left and not is_ruled)
            or any(above.base < at < below.base for at in tops)
            or (abs(above.middle - middle) < 0.25 * above.size and not wrapped_onto(above, rows[index + 1]))
        )
        if is_title and not (is_over_values and left - stub.left > 0.3 * (right - stub.left)):
            break
        if not is_ruled and (start > index + 1 or index < first - 3):
            break
        start = index
    return start


def _end(rows: list[Row], first: int) -> int:
    last, pitch = first, 0.0
    for index in range(first + 1, len(rows)):
        row, above = rows[index], rows[index - 1]
        step, size = row[0].base - above[0].base, above[0].size
        if index - last > _MOST_LINES_BETWEEN_ROWS or CAPTION.match(text_of(row[0])):
            break
        if step > max(3.3 * size, 1.3 * pitch) and not (step < 5 * size and _resumes(rows, index, last)):
            break
        recent = [each for each in rows[max(first, last - 3) : last + 1] if len(each) > 1]
        widest = max(recent, key=len)
        covered = [
            cell for cell in widest if overlap((cell.left, cell.right), (row[0].left, row[0].right)) > 0
        ]
        if len(row) > 1:
            # Under a section's name, the same header again goes on with the table.
            is_same = list(map(text_of, row[1:])) == list(map(text_of, rows[first][1:]))
            lines = rows[index - 1 if is_same and row[0].left < rows[last][0].right else last : index + 1]
            gap = max(below[0].base - upper[0].base for upper, below in pairwise(lines))
            if index - first > 2 and gap > 1.7 * size and _is_new_header(row, rows[last], rows[first]):
                break
            last, pitch = index, step
            continue
        is_larger = row[0].size > 1.15 * max(widest[0].size, rows[last][0].size)
        is_across = len(covered) > 1 and covered[0] is widest[0]
        is_over_text = step > BLANK_LINE_EMS * size and [
            len(each) for each in rows[index + 1 : index + 2]
        ] == [1]
        is_heading = is_over_text and is_in_capitals(text_of(row[0]))
        if (is_larger or is_across or is_heading) and not _resumes(rows, index, last):
            break
    return _with_wrapped_tail(rows, last)


def _resumes(rows: list[Row], index: int, last: int) -> bool:
    """After a gap or a few names, figures go on in the columns that end with the row `last`."""
    ahead = rows[index : index + 5]
    count = next((at for at, row in enumerate(ahead) if len(row) > 1), None)
    if count is None:
        return False
    row, names = ahead[count], [each[0] for each in ahead[:count]]
    if any(name.size > 1.15 * row[0].size or text_of(name).endswith((".", "。")) for name in names):
        return False
    recent = [each for each in rows[max(0, last - 3) : last + 1] if len(each) > 1]
    extents = [(cell.left, cell.right) for each in recent for cell in each]
    is_under = all(any(overlap((cell.left, cell.right), each) > 0 for each in extents) for cell in row[1:])
    texts = [text_of(cell) for cell in row]
    if not is_under or not is_data(texts):
        return False
    if not is_data([text_of(cell) for cell in rows[last][1:]]):
        return True  # So far there is only a header, which has often fewer cells.
    is_alike = min(3, len(rows[last])) <= len(row) <= max(map(len, recent)) + 1
    return is_alike and sum(not is_value(text) for text in texts[1:]) <= (len(row) == len(rows[last]) > 2)


def _is_new_header(row: Row, above: Row, first: Row) -> bool:
    texts = [text_of(cell) for cell in row[1:]]
    is_words = all(any(map(str.isalnum, text)) for text in texts) and not is_data(texts)
    is_alike = row[-1].is_bold == first[-1].is_bold
    is_whole = len(row) >= len(first) or row[0].left > above[0].right
    return is_words and is_alike and is_whole and all(is_value(text_of(cell)) for cell in above[1:])


def _with_wrapped_tail(rows: list[Row], last: int) -> int:
    end = last + 1
    while end < len(rows) and len(rows[end]) == 1:
        line, above = rows[end][0], rows[end - 1][0]
        is_under_cell = any(abs(cell.left - line.left) < 2 for cell in rows[last][1:])
        is_label = line.right < rows[last][1].left and text_of(line)[0].islower()
        if line.base - above.base > 1.45 * line.size or not (is_under_cell or is_label):
            break
        end += 1
    return end


def aligned_table(rows: list[Row], rules: Rules, joiner: Joiner) -> Table | None:
    full = [row for row in rows if len(row) > 1]
    if len(full) < 2:
        return None
    left, right = min(row[0].left for row in rows), max(row[-1].right for row in rows)
    top, bottom = rows[0][0].top, rows[-1][0].base
    across = [
        rule for rule in rules.across if top < rule.at < bottom and overlap(rule[1:], (left, right)) > 0
    ]
    count, is_marked = header_size(rows, across)
    columns = _columns([row for row in rows[count:] if len(row) > 1], rows[:count])
    if len(columns) < 2 or not _is_aligned(full, columns):
        return None
    if not count and len(columns) == 2 and _is_beside_prose(full):
        return None
    body = body_cells(rows[count:], columns, across, joiner)
    header = header_cells(rows[:count], columns, Rules(across, rules.down), joiner)
    return Table(header + body, columns, top, bottom, len(header), is_marked)


def _is_beside_prose(rows: list[Row]) -> bool:
    """An icon or a word in the margin, with a sentence that runs past it."""
    return (
        len(rows) < 4 and all(len(row[-1].words) > 3 for row in rows) and text_of(rows[-1][-1])[0].islower()
    )


def _columns(body: list[Row], header: list[Row]) -> list[Extent]:
    """The fullest rows lay them out. Other cells widen one, add one, or span several."""
    columns: list[Extent] = []
    for row in sorted(body, key=len, reverse=True):
        for cell in row:
            met = [each for each in columns if overlap(each, (cell.left, cell.right)) > 0]
            if len(met) == 1:
                columns.remove(met[0])
            if len(met) < 2:
                insort(
                    columns, (min([cell.left, *(a for a, _ in met)]), max([cell.right, *(b for _, b in met)]))
                )
    names = max(header, key=len, default=[])
    if len(names) > len(columns):  # A column may be empty on this page.
        for cell in names:
            if all(overlap(each, (cell.left, cell.right)) < 0 for each in columns):
                insort(columns, (cell.left, cell.right))
    return columns


def _is_aligned(rows: list[Row], columns: list[Extent]) -> bool:
    fitting = sum(
        len({spanned_columns(cell, columns)[0] for cell in row}) == len(row)
        and all(len(spanned_columns(cell, columns)) == 1 for cell in row)
        for row in rows
    )
    filled = sum(map(len, rows)) / (len(rows) * len(columns))
    return fitting >= max(2, 0.5 * len(rows)) and filled > 0.3
