"""Tables whose cells are boxed in by rules."""

from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise, product

from citewatch.tasks.convert.grid.cells import GridCell
from citewatch.tasks.convert.pdf.aligned import aligned_table
from citewatch.tasks.convert.pdf.cells import cells_of
from citewatch.tasks.convert.pdf.geometry import Line, Page, Rule, Rules, Word, lines_of, words_of
from citewatch.tasks.convert.pdf.table import Table, is_amount, is_data
from citewatch.tasks.convert.pdf.text import text_of
from citewatch.tasks.convert.unwrap import Joiner

Place = tuple[int, int]

_TOUCH = 3
_MOST_CROSSINGS = 250_000
_MOST_LINES_IN_CELL = 30


def take_grids(page: Page, joiner: Joiner) -> list[Table]:
    """Their words leave the page."""
    tables = []
    for rules in sorted(_connected(page.rules), key=lambda rules: rules.across[-1].at - rules.across[0].at):
        xs, ys = _edges(rules.down, rules.across), _edges(rules.across, rules.down)
        if len(xs) < 3 or len(ys) < 3:
            continue
        inside = [
            word
            for word in words_of(line for line in page.lines if ys[0] < line.base < ys[-1] + 5)
            + page.sideways
            if xs[0] < _middle(word)[0] < xs[-1] and ys[0] < _middle(word)[1] < ys[-1]
        ]
        if inside and (table := _table(inside, xs, ys, rules, joiner)):
            tables.append(table)
            taken = set(inside)
            kept = ([word for word in line.words if word not in taken] for line in page.lines)
            page.lines = [Line(words) for words in kept if words]
            page.sideways = [word for word in page.sideways if word not in taken]
    return tables


def _connected(rules: Rules) -> Iterator[Rules]:
    if len(rules.across) * len(rules.down) > _MOST_CROSSINGS:
        return
    groups: list[tuple[set[Rule], list[Rule]]] = []
    for down in rules.down:
        crossed = {
            across
            for across in rules.across
            if down.start - _TOUCH <= across.at <= down.end + _TOUCH
            and across.start - _TOUCH <= down.at <= across.end + _TOUCH
        }
        if crossed:
            met = [group for group in groups if not crossed.isdisjoint(group[0])]
            groups = [group for group in groups if crossed.isdisjoint(group[0])]
            groups.append((crossed.union(*(a for a, _ in met)), [down, *(d for _, ds in met for d in ds)]))
    yield from (Rules(sorted(across), sorted(down)) for across, down in groups)


def _edges(rules: list[Rule], crossing: list[Rule]) -> list[float]:
    """A table may be open at its sides, and then ends where the crossing rules do."""
    edges = sorted({rule.at for rule in rules})
    start, end = min(rule.start for rule in crossing), max(rule.end for rule in crossing)
    return [start][: start < edges[0] - 6] + edges + [end][: end > edges[-1] + 6]


def _middle(word: Word) -> tuple[float, float]:
    return (word.left + word.right) / 2, word.base - 0.3 * word.size


def _table(words: list[Word], xs: list[float], ys: list[float], rules: Rules, joiner: Joiner) -> Table | None:
    owners = _owners(xs, ys, rules)
    squares = {word: (bisect(ys, _middle(word)[1]) - 1, bisect(xs, _middle(word)[0]) - 1) for word in words}
    _part_listed_rows(owners, squares)
    held: dict[Place, list[Word]] = {}
    for word, square in squares.items():
        held.setdefault(owners[square], []).append(word)
    lines = {place: lines_of(each) for place, each in held.items()}
    rows, columns = (sorted({place[axis] for place in held}) for axis in (0, 1))
    if len(rows) < 2 or len(columns) < 2:
        return None
    # The boxes of a form share few of their edges.
    if len(xs) > 8 and len(set(owners.values())) < 0.3 * len(owners):
        return None
    if _lacks_rules(lines, rules):
        return aligned_table([cells_of(line, rules.down) for line in lines_of(words)], rules, joiner)
    # A chart's grid is nearly empty, and a frame round columns of prose has few cells and long ones.
    if 6 * len(held) < len(set(owners.values())) or max(map(len, lines.values())) > min(
        _MOST_LINES_IN_CELL, 6 * len(rows)
    ):
        return None
    cells = {
        place: GridCell(joiner.joined(map(text_of, lines.get(place, ())))) for place in set(owners.values())
    }
    grid = [[cells[owners[row, column]] for column in columns] for row in rows]
    bold = {cells[place] for place, each in lines.items() if all(line.is_bold for line in each)}
    count, is_marked = _header_rows(grid, bold)
    extents = [(xs[column], xs[column + 1]) for column in columns]
    return Table(_spanned(grid), extents, ys[0], ys[-1], count, is_marked)


def _owners(xs: list[float], ys: list[float], rules: Rules) -> dict[Place, Place]:
    """For each square of the grid, the first square of the cell that it is part of."""
    across: dict[float, list[Rule]] = {}
    down: dict[float, list[Rule]] = {}
    for by_place, each in ((across, rules.across), (down, rules.down)):
        for rule in each:
            by_place.setdefault(rule.at, []).append(rule)
    owners: dict[Place, Place] = {}
    for (row, (top, bottom)), (column, (left, right)) in product(
        enumerate(pairwise(ys)), enumerate(pairwise(xs))
    ):
        if column and not any(rule.start < (top + bottom) / 2 < rule.end for rule in down[left]):
            owners[row, column] = owners[row, column - 1]
        elif row and not any(rule.start < (left + right) / 2 < rule.end for rule in across[top]):
            owners[row, column] = owners[row - 1, column]
        else:
            owners[row, column] = row, column
    return owners


def _part_listed_rows(owners: dict[Place, Place], squares: dict[Word, Place]) -> None:
    """A box beside many rows, with a fresh line level with each, holds their labels."""
    starts = {square: word.text[0] for word, square in reversed(squares.items())}
    spans: dict[Place, list[Place]] = {}
    for square, owner in owners.items():
        spans.setdefault(owner, []).append(square)
    for (_, column), span in spans.items():
        rows = {row for row, _ in span}
        fresh = {square[0] for square in span if square in starts and not starts[square].islower()}
        if len(rows) > 3 and len(fresh) >= 0.8 * len(rows):
            owners.update({square: (square[0], column) for square in span})


def _lacks_rules(lines: dict[Place, list[Line]], rules: Rules) -> bool:
    """Figures that stand above or beside each other in one box belong to several rows or columns."""
    crowded = alone = 0
    for each in lines.values():
        texts = [text_of(cell) for line in each for cell in cells_of(line, rules.down)]
        amounts = sum(is_amount(text) and not text.startswith(("(", "[")) for text in texts)
        crowded += amounts if amounts > 1 and 2 * amounts >= len(texts) else 0
        alone += amounts == 1
    return crowded > max(3, alone)


def _header_rows(grid: list[list[GridCell]], bold: set[GridCell]) -> tuple[int, bool]:
    """Titles across the whole table count among them."""
    first = next((index for index, row in enumerate(grid) if len(set(row)) > 1), 0)
    row, below = grid[first], grid[first + 1 :]
    if not below:
        return 0, False

    def is_bold(cells: list[GridCell]) -> bool:
        return all(cell in bold for cell in cells[1:] if cell.text) and any(cell.text for cell in cells[1:])

    is_marked = is_bold(row) and not all(map(is_bold, below))
    has_data = any(is_data([cell.text for cell in each[1:]]) for each in below)
    if not is_marked and (
        _is_pairs(grid[first:], bold) or (row[0].text and is_data([cell.text for cell in row[1:]]))
    ):
        return 0, False
    count = first + 1
    while count < min(first + 4, len(grid) - 1) and _divides(grid[count - 1], grid[count]):
        count += 1
    return count, is_marked or (has_data and not any(is_amount(cell.text) for cell in row))


def _is_pairs(grid: list[list[GridCell]], bold: set[GridCell]) -> bool:
    """Labels beside their values, as on a form or a fact sheet."""
    if any(":" in cell.text[:-1] or cell.text.endswith(":") for cell in grid[0][::2]):
        return True
    if len(grid[0]) > 2:
        return False
    return grid[0][0] in bold or not all(is_amount(row[1].text) for row in grid[1:] if row[1].text)


def _divides(upper: list[GridCell], lower: list[GridCell]) -> bool:
    """The lower row is a header too if it names the parts of a cell above, or shares one with it."""
    splits = any(
        a is b and c is not d and d.text
        for (a, b), (c, d) in zip(pairwise(upper), pairwise(lower), strict=True)
    )
    is_shared = upper[0] is lower[0] or not lower[0].text
    has_data = is_data([cell.text for cell in lower[1:] if cell not in upper])
    return (splits and (upper[0] is lower[0] or not has_data)) or (
        is_shared and not has_data and len(set(lower)) > 2 and upper[0] is lower[0]
    )


def _spanned(grid: list[list[GridCell]]) -> list[list[GridCell]]:
    """A cell that spans rows is repeated in each, so that a table can be cut and joined between any two."""
    rows = []
    for row in grid:
        cells = [GridCell(row[0].text)]
        for before, cell in pairwise(row):
            if cell is before:
                cells[-1].columns += 1
            else:
                cells.append(GridCell(cell.text))
        rows.append(cells)
    return rows
