"""Tables whose columns show only in how their text is aligned."""

import re
from bisect import insort
from collections.abc import Iterator, Sequence
from itertools import pairwise

from citewatch.tasks.convert.pdf.geometry import Extent, Line, Rule, Rules, Word, cut, overlap
from citewatch.tasks.convert.pdf.headers import header_cells, header_size
from citewatch.tasks.convert.pdf.table import CAPTION, LEADER, Row, Table, is_data, is_figure, spanned_columns
from citewatch.tasks.convert.pdf.text import BULLET, ITEM_MARK, text_of
from citewatch.tasks.convert.rows import GridCell
from citewatch.tasks.convert.unwrap import Joiner

_PREFIX = re.compile(r"[$€£¥(<>≤≥±△▲−]+")
_SUFFIX = re.compile(r"[%)*†‡±]+")
_MOST_LINES_BETWEEN_ROWS = 8


def with_tables(lines: list[Line], rules: Rules, joiner: Joiner, *, has_code: bool) -> Iterator[Line | Table]:
    rows = [[line] if has_code and line.is_mono else cells_of(line, rules.down) for line in lines]
    edges = {round(row[0].right) for row in rows if len(row) == 1 and len(row[0].words) > 3}
    rows = [
        [line]
        if (len(row) == 2 and CAPTION.match(text_of(row[0]))) or (len(row) > 1 and _is_stretched(line, edges))
        else row
        for line, row in zip(lines, rows, strict=True)
    ]
    done = index = 0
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


def _is_stretched(line: Line, edges: set[int]) -> bool:
    """In a narrow justified column, a few words are spread evenly up to the edge of the prose around them."""
    if edges.isdisjoint((int(line.right), int(line.right) + 1)):
        return False
    gaps = [after.left - before.right for before, after in pairwise(line.words)]
    is_even = max(gaps) - min(gaps) < 0.12 * line.size and max(gaps) < 6 * line.size
    return is_even and any(word.text.islower() for word in line.words)


def cells_of(line: Line, down: Sequence[Rule]) -> Row:
    walls = [rule.at for rule in down if rule.start < line.base - 0.3 * line.size < rule.end]
    words = _without_leaders(line.words)
    line = line if len(words) == len(line.words) or not words else Line(words)
    words = line.words
    gaps = [after.left - before.right for before, after in pairwise(words)]
    least = 0.45 * line.size
    if not walls and max(gaps, default=0) < least:
        return [line]
    # Justified prose has wide spaces too, but they are all alike.
    space = sorted(gaps)[len(gaps) // 4] if len(gaps) > 3 else 0
    is_justified = least < space < 1.6 * line.size and 2 * sum(word.text.islower() for word in words) > len(
        words
    )
    wide = max(0.8 * line.size, 1.8 * space if is_justified else 0)
    cuts = [
        index + 1
        for index, gap in enumerate(gaps)
        if (walls and any(words[index].right - 1 < x < words[index + 1].left + 1 for x in walls))
        or (gap > least and _parts(words[index], words[index + 1], gap, wide, is_first=not index))
    ]
    return cut(line, cuts)


def _without_leaders(words: list[Word]) -> list[Word]:
    if not any(word.text == "." or word.text.endswith(("..", "…")) for word in words):
        return words
    for word, following in pairwise(words):
        if (
            following.text == "."
            and word.text.endswith(".")
            and word.text[:-1].isalpha()
            and not word.text.istitle()
        ):
            word.text = word.text[:-1]
    for word in words:
        if (kept := LEADER.sub("", word.text)) and word.text.startswith(kept):
            word.right = word.left + (word.right - word.left) * len(kept) / len(word.text)
            word.text = kept
    dots = [not word.text.strip(".·…") for word in words]
    is_leader = sum(len(word.text) for word, is_dots in zip(words, dots, strict=True) if is_dots) > 3
    return [
        word
        for word, is_dots in zip(words, dots, strict=True)
        if not (is_leader and is_dots and word.text not in ("..", "..."))
    ]


def _parts(before: Word, after: Word, gap: float, wide: float, *, is_first: bool) -> bool:
    if _PREFIX.fullmatch(before.text) or (is_first and (before.is_raised or BULLET.fullmatch(before.text))):
        return False
    if gap < 2.5 * after.size and (
        (_SUFFIX.fullmatch(after.text) and gap < wide * 1.3)
        or (is_first and ITEM_MARK.fullmatch(before.text))
    ):
        return False
    if (
        is_figure(before.text)
        and (is_figure(after.text) or after.text in "$€£")
        and before.text[-1] not in ",."
    ):
        return gap > (0.5 if before.is_mono else 0.45) * after.size
    return gap > wide


def _start(rows: list[Row], first: int, done: int, across: list[Rule]) -> int:
    """Headers over several columns may stand alone on the lines above, but under the table's top rule."""
    full = [row for row in rows[first : first + 5] if len(row) > 1]
    stub = min(full, key=lambda row: row[0].left)[0]
    tops = [rule.at for rule in across if rule.start < stub.right and rule.end > full[0][-1].left]
    start = first
    while start > max(done, first - 3):
        above, below = rows[start - 1][0], rows[start][0]
        is_close = below.base - above.base < 2 * below.size and above.size < 1.15 * below.size
        if above.left < stub.right or not is_close or CAPTION.match(text_of(above)):
            break
        if any(above.base < at < below.base for at in tops):
            break
        start -= 1
    return start


def _end(rows: list[Row], first: int) -> int:
    last, pitch = first, 0.0
    for index in range(first + 1, len(rows)):
        row, above = rows[index], rows[index - 1]
        step, size = row[0].base - above[0].base, above[0].size
        if (
            step > max(3.3 * size, 1.3 * pitch)
            or index - last > _MOST_LINES_BETWEEN_ROWS
            or CAPTION.match(text_of(row[0]))
        ):
            break
        recent = [each for each in rows[max(first, last - 3) : last + 1] if len(each) > 1]
        widest = max(recent, key=len)
        covered = [
            cell for cell in widest if overlap((cell.left, cell.right), (row[0].left, row[0].right)) > 0
        ]
        if len(row) > 1:
            if index - first > 2 and step > 1.7 * size and _is_new_header(row, rows[last], rows[first]):
                break
            last, pitch = index, step
        elif row[0].size > 1.15 * widest[0].size or (len(covered) > 1 and covered[0] is widest[0]):
            break
    return _with_wrapped_tail(rows, last)


def _is_new_header(row: Row, above: Row, first: Row) -> bool:
    texts = [text_of(cell) for cell in row[1:]]
    is_words = all(any(map(str.isalnum, text)) for text in texts) and not is_data(texts)
    is_alike = row[-1].is_bold == first[-1].is_bold
    return (
        is_words
        and is_alike
        and len(row) >= len(first)
        and all(is_figure(text_of(cell)) for cell in above[1:])
    )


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
    body = _body(rows[count:], columns, across, joiner)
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


def _body(rows: list[Row], columns: list[Extent], across: list[Rule], joiner: Joiner) -> list[list[GridCell]]:
    """Lines become rows: a cell's text may be wrapped over several."""
    long = [rule.at for rule in across if rule.end - rule.start > 0.6 * (columns[-1][1] - columns[0][0])]
    ruled = [any(above[0].base < at < row[0].base for at in long) for above, row in pairwise(rows)]
    placed = [_placed(row, columns) for row in rows]
    is_ruled = sum(ruled) >= max(2, 0.6 * sum(bool(texts[0]) and any(texts[1:]) for texts in placed) - 1)
    steps = [row[0].base - above[0].base for above, row in pairwise(rows)]
    merged = placed[:1]
    for index, texts in enumerate(placed[1:]):
        last, size = merged[-1], rows[index][0].size
        clash = any(is_figure(a) and is_figure(b) for a, b in zip(last[1:], texts[1:], strict=True))
        is_close = steps[index] < 1.5 * size and rows[index][0].is_bold == rows[index + 1][0].is_bold
        is_staggered = steps[index] < 0.8 * size
        if (
            not ruled[index]
            and not clash
            and (
                is_staggered
                or (is_ruled and not is_data(last[1:] + texts[1:]))
                or (is_close and _continues(last, texts, is_ruled))
            )
        ):
            merged[-1] = [joiner.joined(pair) for pair in zip(last, texts, strict=True)]
        else:
            merged.append(texts)
    return [
        [GridCell(text) for text in texts] if any(texts[1:]) else [GridCell(texts[0], columns=len(texts))]
        for texts in merged
    ]


def _placed(row: Row, columns: list[Extent]) -> list[str]:
    texts = [""] * len(columns)
    for cell in row:
        column = spanned_columns(cell, columns)[0]
        texts[column] = f"{texts[column]} {text_of(cell)}".strip()
    return texts


def _continues(last: list[str], texts: list[str], is_ruled: bool) -> bool:
    goes_on = (
        texts[0][:1].islower() or texts[0].startswith("(") or last[0].endswith((",", "-", " and", " of"))
    )
    if not any(last[1:]):
        return goes_on and not last[0].endswith(":")
    if not texts[0]:
        return not is_data(texts[1:])
    return is_ruled or (
        goes_on and (not any(texts[1:]) or (not all(texts) and not any(map(is_figure, texts)) and all(last)))
    )
