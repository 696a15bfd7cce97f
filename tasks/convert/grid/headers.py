"""Tell which rows of a table of figures are its headers, where nothing marks them."""

from collections import Counter
from collections.abc import Sequence
from string import digits
from typing import Literal

from citewatch.tasks.convert.grid.cells import Row, filled, is_amount, is_nil
from citewatch.tasks.convert.grid.tiers import is_only_a_note, is_time, is_unit, tells_apart
from citewatch.values.periods import period_in
from citewatch.values.scale import scale_note

Kind = Literal["blank", "alone", "header", "words", "figures"]
"""`alone` is one text and no figure: a title, a note or a section. `words` is data without figures."""

MOST_TIERS = 6


def is_marked_header(row: Row) -> bool:
    named = [cell for cell in row[1:] if cell.text]
    return bool(named) and all(cell.is_header for cell in named) and (row[0].is_header or not row[0].text)


def figure_columns(grid: Sequence[Row]) -> list[int]:
    """Those, after the first, that have mostly amounts from their first one down."""
    balance = Counter[int]()
    for row in grid:
        if not is_marked_header(row) and any(is_amount(cell.text) for cell in row[1:]):
            for column, cell in enumerate(row):
                if column and cell.text and cell is not row[0]:
                    balance[column] += 1 if is_amount(cell.text) or is_nil(cell.text) else -1
    return sorted(column for column, lead in balance.items() if lead >= 0)


def row_kinds(grid: Sequence[Row], figures: Sequence[int]) -> list[Kind]:
    kinds = [_plain_kind(row) for row in grid]
    top = next((index for index, kind in enumerate(kinds) if kind not in ("blank", "alone")), 0)
    if _names_by_numbers(grid[top]) and "figures" in kinds[top + 1 :]:
        kinds[top] = "header"
    last = max((index for index, kind in enumerate(kinds) if kind == "figures"), default=0)
    below = kinds[kinds.index("figures") :] if last else []
    is_statement = below.count("figures") > below.count("words")
    tiers: list[Row] = []
    seen: set[str] = set()
    is_top = True
    for index, row in enumerate(grid):
        if kinds[index] == "words" and index < last and len(tiers) < MOST_TIERS:
            if is_top and not tiers:
                heads = _opens_table(row, figures, is_statement)
            elif tiers:
                heads = _is_next_tier(row, tiers, figures)
            else:
                heads = is_statement and _heads_again(row, seen)
            if heads and (not row[0].text or any(row[column].text for column in figures)):
                kinds[index] = "header"
        if kinds[index] == "header":
            tiers.append(row)
            seen.update(cell.text for cell in row)
        elif kinds[index] in ("words", "figures") or (
            kinds[index] == "alone" and tiers and tells_apart(tiers, figures)
        ):
            tiers, is_top = [], False
    return kinds


def _plain_kind(row: Row) -> Kind:
    cells = filled(row)
    if not cells:
        return "blank"
    if cells == [row[0]]:
        return "alone"
    if is_marked_header(row):
        return "header"
    values = [cell.text for cell in cells if cell is not row[0]]
    if any(map(is_amount, values)) and not all(map(is_unit, values)):
        return "figures"
    return "figures" if all(map(is_nil, values)) and row[0].text else "words"


def _names_by_numbers(row: Row) -> bool:
    """Models such as `737` and `747` head columns, in bold beside an empty corner."""
    cells = filled(row)
    numbers = [cell.text for cell in cells if is_amount(cell.text)]
    is_set_so = not row[0].text and all(cell.is_bold for cell in cells if cell.text in numbers)
    return is_set_so and len(set(numbers)) == len(numbers) > 1 and all(map(str.isdecimal, numbers))


def _opens_table(row: Row, figures: Sequence[int], is_statement: bool) -> bool:
    """`Founded | 1987` above `Staff | 200` is data."""
    values = filled(row[1:])
    if not row[0].text or is_unit(row[0].text) or all(is_unit(cell.text) for cell in values):
        return True
    if row[0].is_header or not is_statement:
        return False
    if len(row) > 2 or all(cell.is_bold for cell in values):
        return True
    return is_time(values[0].text) and (is_time(row[0].text) or row[0].text.endswith(","))


def _is_next_tier(row: Row, tiers: Sequence[Row], figures: Sequence[int]) -> bool:
    """`Released | 2019 | 2021` under `Basic | Pro` is data."""
    corner, values = row[0], filled(row[1:])
    if not corner.text or corner is tiers[-1][0] or is_unit(corner.text):
        return True
    if all(is_unit(cell.text) for cell in values) or all(is_only_a_note(cell.text) for cell in values[:1]):
        return True
    if _frames(corner.text) and all(is_time(cell.text) for cell in values):
        return True
    has_corner = any(tier[0].text and tier[0].is_header for tier in tiers)
    is_set_alike = all(cell.is_bold for cell in (*values, *filled(tiers[-1])))
    return not has_corner and (is_set_alike or not tells_apart(tiers, figures))


def _heads_again(row: Row, seen: set[str]) -> bool:
    """Part-way down. `seen` are the headers so far."""
    corner, values = row[0].text, filled(row[1:])
    if not corner or scale_note(corner):
        return True
    if len(values) > 1 and all(cell.is_bold or cell.text in seen for cell in values):
        return True
    return _frames(corner) and all(is_time(cell.text) or is_unit(cell.text) for cell in values)


def _frames(corner: str) -> bool:
    """It leads into its columns' years, as `December 31,` does. `May 2020` may name a row of figures like 1987."""
    period = period_in(corner)
    return is_time(corner) and not (period and period.years) and corner[-1] not in digits
