"""The lines under a table's header as its rows: a cell's text may be wrapped over several."""

from itertools import pairwise

from citewatch.tasks.convert.grid.cells import GridCell
from citewatch.tasks.convert.pdf.geometry import Extent, Line, Rule
from citewatch.tasks.convert.pdf.table import Row, is_data, is_figure, is_value, spanned_columns
from citewatch.tasks.convert.pdf.text import text_of, without_raised
from citewatch.tasks.convert.unwrap import CJK, Joiner


def body_cells(
    rows: list[Row], columns: list[Extent], across: list[Rule], joiner: Joiner
) -> list[list[GridCell]]:
    long = [rule.at for rule in across if rule.end - rule.start > 0.6 * (columns[-1][1] - columns[0][0])]
    ruled = [any(above[0].base < at < row[0].base for at in long) for above, row in pairwise(rows)]
    placed = [_placed(row, columns) for row in rows]
    is_ruled = sum(ruled) >= max(2, 0.6 * sum(bool(texts[0]) and any(texts[1:]) for texts in placed) - 1)
    steps = [row[0].base - above[0].base for above, row in pairwise(rows)]
    pitch = _pitch(placed, steps)
    merged, firsts = placed[:1], rows[:1]
    for index, texts in enumerate(placed[1:]):
        last, above, line, step = merged[-1], rows[index][0], rows[index + 1][0], steps[index]
        clash = any(is_figure(a) and is_figure(b) for a, b in zip(last[1:], texts[1:], strict=True))
        is_close = step < 1.5 * above.size and above.is_bold == line.is_bold
        is_staggered = step < 0.8 * above.size
        is_one_row = (
            is_staggered
            or (is_ruled and not is_data(last[1:] + texts[1:]))
            or (is_close and _continues(last, texts, is_ruled))
            or (step < 1.5 * above.size and _is_name_only(last) and _is_values_only(texts))
            or (is_close and _is_wrapped(last, texts, above, line, columns, pitch))
        )
        if is_one_row and not ruled[index] and not clash:
            merged[-1] = [joiner.joined(pair) for pair in zip(last, texts, strict=True)]
        else:
            merged.append(texts)
            firsts.append(rows[index + 1])
    return [_cells(texts, row[0], columns[0][0]) for texts, row in zip(merged, firsts, strict=True)]


def _cells(texts: list[str], name: Line, margin: float) -> list[GridCell]:
    """`name` is the first line of the row's name."""
    indent = round(name.left - margin) if texts[0] else 0
    first = GridCell(texts[0], indent=indent, is_bold=name.is_bold)
    if not any(texts[1:]):
        first.columns = len(texts)
        return [first]
    return [first, *map(GridCell, texts[1:])]


def _placed(row: Row, columns: list[Extent]) -> list[str]:
    texts = [""] * len(columns)
    for cell in row:
        text = text_of(cell)
        # A section's name may be centred, and so nearer to the figures than to the other names.
        is_name = len(row) == 1 and cell.right < columns[1][0] and not is_value(text)
        column = 0 if is_name else spanned_columns(cell, columns)[0]
        texts[column] = f"{texts[column]} {text}".strip()
    return texts


def _pitch(placed: list[list[str]], steps: list[float]) -> float:
    """The least usual step from one row of figures to the next; 0 if it has no such rows."""
    whole = [bool(texts[0]) and is_data(texts[1:]) for texts in placed]
    between = sorted(step for step, pair in zip(steps, pairwise(whole), strict=True) if all(pair))
    return between[len(between) // 4] if between else 0


def _is_name_only(texts: list[str]) -> bool:
    return not any(texts[1:]) and not without_raised(texts[0]).endswith((":", "："))


def _is_values_only(texts: list[str]) -> bool:
    return not texts[0] and all(map(is_value, filter(None, texts)))


def _fills(line: Line, below: Line, columns: list[Extent]) -> bool:
    """The next word would not have fitted into the first column."""
    first = below.words[0]
    width = first.size if CJK.match(first.text) else first.right - first.left
    return line.right + width + line.size > columns[1][0] and line.right > columns[0][1] - width - line.size


def _is_wrapped(
    last: list[str], texts: list[str], above: Line, line: Line, columns: list[Extent], pitch: float
) -> bool:
    """The lines of one name are closer than rows are, or the first has no room left."""
    if not texts[0] or not last[0]:
        return False
    step, is_full = line.base - above.base, _fills(above, line, columns)
    is_tight = step < min(0.88 * pitch, 1.3 * above.size)
    if _is_name_only(last):
        return (is_tight and above.right > sum(columns[0]) / 2) or (is_full and step < 1.05 * pitch)
    return is_tight and is_full and any(last[1:]) and _is_name_only(texts)


def _continues(last: list[str], texts: list[str], is_ruled: bool) -> bool:
    name = without_raised(texts[0])
    # Neither `iPhone` nor `(Gain) loss on sales` goes on from the line above.
    is_lower = name[:1].islower() and not name[1:2].isupper()
    is_remark = name.startswith("(") and not (name[1:2].isupper() and ") " in name)
    goes_on = is_lower or is_remark or last[0].endswith((",", "-", " and", " of"))
    if not any(last[1:]):
        return goes_on and _is_name_only(last)
    if not texts[0]:
        return not is_data(texts[1:])
    if not any(texts[1:]):
        return goes_on or (is_ruled and not is_data(last[1:]))
    if is_lower and is_data(texts[1:]) and not any(map(all, zip(last[1:], texts[1:], strict=True))):
        return not any(
            map(is_value, last[1:])
        )  # Words stand level with its first line, figures with its last.
    return is_ruled or (goes_on and not all(texts) and not any(map(is_figure, texts)) and all(last))
