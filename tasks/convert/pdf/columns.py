"""Cut a page into columns and bands, in reading order, by where its text stands."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from citewatch.tasks.convert.pdf.geometry import (
    Line,
    Rule,
    Word,
    cut,
    lines_of,
    split_at_gaps,
    usual_size,
    words_of,
)

_GUTTER_EMS = 0.6
_NARROWEST_EMS = 8.5
_DEEPEST = 12
_MOST_CANDIDATES = 12


class _Row(NamedTuple):
    """A line that leaves a gutter free, and its text on either side."""

    number: int
    line: Line
    before: Line | None
    after: Line | None


def columns_of(lines: list[Line], rules: list[Rule], depth: int = 0) -> Iterator[list[Line]]:
    size = usual_size(lines)
    pieces = [split_at_gaps(line, 1.1) for line in lines]
    found = [
        (score, x, run[0].number, run[-1].number + 1)
        for x in (_column_starts(lines, size) if depth < _DEEPEST else ())
        for free in _free_runs(lines, pieces, x, size, rules)
        if (run := _trimmed(free, size, len(lines))) and (score := _score(run, size))
    ]
    if not found:
        yield from [lines][: bool(lines)]
        return
    _, x, start, end = max(found)
    words = words_of(lines[start:end])
    left, right = (
        lines_of(word for word in words if word.left < x),
        lines_of(word for word in words if word.left >= x),
    )
    for part in (lines[:start], left, right, lines[end:]):
        yield from columns_of(part, rules, depth + 1)


def _column_starts(lines: list[Line], size: float) -> list[float]:
    """Just before each place where several lines start, away from the margin."""
    margin = min((line.left for line in lines), default=0) + 0.8 * _NARROWEST_EMS * size
    starts = Counter(
        round(piece.left / 2) * 2
        for line in lines
        for piece in split_at_gaps(line, _GUTTER_EMS)
        if piece.left > margin and piece.width > 3 * size
    )
    return [
        x - max(2.5, size / 4)  # OCR places a line's start only roughly.
        for x, count in starts.most_common(_MOST_CANDIDATES)
        if count + starts[x - 2] + starts[x + 2] > 1
    ]


def _free_runs(
    lines: list[Line], pieces: list[list[Line]], x: float, size: float, rules: list[Rule]
) -> Iterator[list[_Row]]:
    crossing = [rule.at for rule in rules if rule.start < x - 3 * size and rule.end > x + 3 * size]
    run: list[_Row] = []
    for index, line in enumerate(lines):
        sides = _sides(pieces[index], x, size)
        if run and (not sides or any(run[-1].line.base < at < line.base for at in crossing)):
            yield run
            run = []
        if sides:
            run.append(_Row(index, line, *sides))
    yield run


def _sides(pieces: list[Line], x: float, size: float) -> tuple[Line | None, Line | None] | None:
    """The nearest text before and after x; None if some crosses it."""
    at = bisect_left(pieces, x, key=lambda piece: piece.left)
    before, after = pieces[at - 1] if at else None, pieces[at] if at < len(pieces) else None
    if before and before.right > x:
        index = bisect_left(before.words, x, key=lambda word: word.left)
        if index == len(before.words) or not _is_gutter(
            before.words[index - 1], before.words[index], x, size
        ):
            return None
        before, after = cut(before, [index])
    return before, after


def _is_gutter(before: Word, after: Word, x: float, size: float) -> bool:
    return before.right <= x and after.left - before.right >= _GUTTER_EMS * size


def _trimmed(run: list[_Row], size: float, count: int) -> list[_Row]:
    """Without the title, table or next heading that happens to leave the gutter free above or below."""
    bands: list[list[_Row]] = []
    for row in run:
        if not bands or row.line.top - bands[-1][-1].line.base > 1.1 * size:
            bands.append([])
        bands[-1].append(row)
    while bands and _is_across(bands[0], size):
        bands.pop(0)
    if (
        len(bands) > 1
        and len(bands[-1]) < 3
        and run[-1].number + 1 < count
        and not any(row.after for row in bands[-1])
    ):
        bands.pop()
    while bands and _is_across(bands[-1], size):
        bands.pop()
    return [row for band in bands for row in band]


def _is_across(band: list[_Row], size: float) -> bool:
    """Rows of cells on both sides."""
    tied = [
        row
        for row in band
        if row.before
        and row.after
        and not _is_wide(row.before, size)
        and not _is_wide(row.after, size)
        and len(split_at_gaps(row.line, 1.1)) > 2
    ]
    return 2 * len(tied) > len(band)


def _is_wide(line: Line, size: float) -> bool:
    return line.width >= _NARROWEST_EMS * min(size, line.size)


def _score(run: list[_Row], size: float) -> int:
    """How many lines the gutter parts; 0 if it runs between the cells of a table."""
    left, right = [row.before for row in run if row.before], [row.after for row in run if row.after]
    if (
        not left
        or len(right) < 2
        or left[0].base > right[-1].base + size
        or right[0].base > left[-1].base + size
    ):
        return 0
    wrapped = [_wrapped_lines(side, size) for side in (left, right)]
    shares = [count / len(side) for count, side in zip(wrapped, (left, right), strict=True)]
    tied = sum(abs(row.before.base - row.after.base) < 0.5 for row in run if row.before and row.after)
    is_loose = tied < 0.5 * min(len(left), len(right))
    if (min(shares) >= 0.2 and (min(wrapped) >= 2 or len(run) < 5)) or min(wrapped) >= 6:
        is_prose = _is_justified(left, size) and _is_justified(right, size)
        return 0 if _is_in_rows(run) and not is_prose else len(left) + len(right)
    # Prose beside a list, a table or a chart: their lines are not level, or the prose goes on regardless.
    prose = (left, right)[shares[1] > shares[0]]
    is_steady = max(wrapped) >= 5 and max(shares) >= 0.45
    return len(prose) if is_steady and (is_loose or max(shares) >= 0.7) and not _is_hanging(run, size) else 0


def _wrapped_lines(side: list[Line], size: float) -> int:
    """Lines that fill their column and whose sentence goes on in the next."""
    widths = sorted(line.width for line in side)
    full = 0.72 * widths[len(widths) * 3 // 4]
    return sum(
        _is_wide(line, size)
        and line.width >= full
        and below.base - line.base < 2.5 * line.size
        and _goes_on(line, below)
        for line, below in pairwise(side)
    )


def _goes_on(line: Line, below: Line) -> bool:
    first = below.words[0].text[0]
    is_sentence = len(line.words) > 2 or not line.words[0].text.isascii()
    return is_sentence and (
        (first.isalpha() and not first.isupper())
        or line.words[-1].text[-1] in ",-"
        or (line.words[-1].text.islower() and line.words[-1].text.isalpha() and first.isdigit())
    )


def _is_in_rows(run: list[_Row]) -> bool:
    """In a table of prose, both sides start afresh on the same lines."""
    starts = [
        _starts([row.before for row in run if row.before]),
        _starts([row.after for row in run if row.after]),
    ]
    shared = len(starts[0] & starts[1])
    return shared >= 3 and shared >= 0.7 * max(map(len, starts)) and len(run) < 7 * shared


def _is_justified(side: list[Line], size: float) -> bool:
    """Most lines end together, as a table's cells do not. Japanese prose is spaced as widely as rows are."""
    edge = max(line.right for line in side)
    return 2 * sum(edge - line.right < 0.7 * size for line in side) > len(side)


def _starts(side: list[Line]) -> set[int]:
    return {round(line.base) for above, line in pairwise(side) if line.base - above.base > 1.5 * line.size}


def _is_hanging(run: list[_Row], size: float) -> bool:
    """Terms beside their descriptions: each starts where one of those does."""
    firsts = [next(rows) for has_both, rows in groupby(run, key=lambda row: bool(row.before)) if has_both]
    return sum(bool(row.after) for row in firsts) >= 0.7 * len(firsts) and sum(
        bool(row.before and _is_wide(row.before, size)) for row in run
    ) < 0.4 * len(run)
