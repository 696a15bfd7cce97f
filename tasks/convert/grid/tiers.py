"""Give each column its headers, and set aside what the header rows say of the whole table."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from citewatch import lang
from citewatch.models.parts import Headers
from citewatch.tasks.convert.grid.cells import CURRENCY, Row, filled
from citewatch.values.periods import FRAMING, period_in
from citewatch.values.scale import scale_note

_BARE_UNIT = re.compile(rf"[(（]?(?:[%％]|{CURRENCY}|['’]?000s?)[)）]?")
_ROW_OF_PERIODS = lang.pattern("<periods.row_names>")
_LONGEST_HEADER = 40
_MOST_UNDER_A_HEADER = 12
_LONGEST_UNIT = 6
_LONGEST_BESIDE_A_NOTE = 30


class Heading(NamedTuple):
    columns: list[Headers]
    written: list[Headers]
    """Without the tier that all columns share, where that is among `titles`."""
    titles: list[list[str]]
    """For each header row, what it says of the whole table."""


def is_time(text: str) -> bool:
    return period_in(text) is not None or FRAMING.search(text) is not None


def is_unit(text: str) -> bool:
    return _BARE_UNIT.fullmatch(text) is not None or scale_note(text) is not None


def is_only_a_note(text: str) -> bool:
    """It gives a scale and little else. `Shares (in thousands)` names something too."""
    note = scale_note(text)
    return note is not None and len(note.rest) <= (_LONGEST_BESIDE_A_NOTE if note.text == text else 1)


def tells_apart(tiers: Sequence[Row], figures: Sequence[int]) -> bool:
    """Whether each column of figures has headers, and no two the same."""
    names = {" ".join(tier[column].text for tier in tiers).strip() for column in figures}
    return len(names - {""}) == len(figures)


def heading(tiers: Sequence[Row], figures: Sequence[int], names: Sequence[str]) -> Heading:
    """`names` are those of the rows beneath."""
    texts = [[cell.unbroken or cell.text for cell in tier] for tier in tiers]
    titles: list[list[str]] = [[] for _ in tiers]
    has_spans = any(cell.columns > 1 for tier in tiers for cell in filled(tier))
    is_dated = sum(any(is_time(tier[column]) for tier in texts) for column in figures) >= min(2, len(figures))
    for index, (tier, own) in enumerate(zip(texts, titles, strict=True)):
        if tier[0] and _is_about_the_table(tier[0], names, is_dated):
            if not (_ROW_OF_PERIODS.fullmatch(tier[0]) or any(tier[0] in above for above in titles)):
                own.append(tier[0])
            for column, cell in enumerate(tiers[index]):
                if not column or (cell is tiers[index][0] and column < figures[0]):
                    tier[column] = ""
        note = _lone_note(tier) if len(tiers) > 1 else None
        if note and (not index or _covers_all(tier, note, figures, has_spans, is_dated)):
            own.append(note)
            tier[1:] = [""] * (len(tier) - 1)
    if not has_spans:
        for index in reversed(range(len(texts) - 1)):
            _spread(texts[index], texts[index + 1 :], figures)
        # A year may head two columns, such as a sum and its share.
        lowest = texts[-1]
        if len(figures) > 2 and all(
            bool(lowest[column]) != place % 2 for place, column in enumerate(figures)
        ):
            for left, right in zip(figures[::2], figures[1::2], strict=False):
                lowest[right] = lowest[left] if is_time(lowest[figures[0]]) else ""
    return _with_shared_titles(texts, titles, figures)


def _with_shared_titles(texts: list[list[str]], titles: list[list[str]], figures: Sequence[int]) -> Heading:
    """What stands over every column may be said once, as a title."""
    if len(figures) > _MOST_UNDER_A_HEADER:
        _date_last_column(texts, figures)
    columns = _columns(texts)
    for index, tier in enumerate(texts[:-1]):
        text = tier[figures[0]]
        # Over columns with more tiers, the same text stands higher.
        is_shared = text and all(text in columns[column][:-1] for column in figures)
        if is_shared and _is_said_once(text, len(figures)):
            titles[index].append(text)
            for upper in texts[:-1]:
                upper[:] = ["" if own == text else own for own in upper]
            if not is_time(text):
                columns = [tuple(header for header in headers if header != text) for headers in columns]
    return Heading(columns, _columns(texts), titles)


def _date_last_column(texts: list[list[str]], figures: Sequence[int]) -> None:
    """The one date of a wide table may stop short of its totals."""
    columns, last = _columns(texts), figures[-1]
    date = next(filter(period_in, columns[figures[0]][:-1]), None)
    is_shared = all(date in columns[column] for column in figures[:-1])
    free = [tier for tier in texts[:-1] if not tier[last]]
    if date and is_shared and free and not any(map(period_in, columns[last])):
        free[-1][last] = date


def _columns(texts: Sequence[Sequence[str]]) -> list[Headers]:
    return [tuple(dict.fromkeys(filter(None, column))) for column in zip(*texts, strict=True)]


def _is_about_the_table(corner: str, names: Sequence[str], is_dated: bool) -> bool:
    """`Year` above years, like `Port` above ports, is their header."""
    if scale_note(corner):
        return True
    if is_time(corner):
        return 2 * sum(map(is_time, names)) <= len(names) or is_dated
    return is_dated and len(corner) > _LONGEST_HEADER


def _is_said_once(tier: str, columns: int) -> bool:
    """A figure's year stays beside it."""
    period = period_in(tier)
    is_title = len(tier) > _LONGEST_HEADER or (columns > _MOST_UNDER_A_HEADER and not is_unit(tier))
    return not (period and period.years) and (is_time(tier) or is_title)


def _lone_note(tier: Sequence[str]) -> str | None:
    """`(In millions)` alone in its row. `€m` is a column's unit, and `Sales (€m)` its name."""
    texts = set(filter(None, tier[1:]))
    if len(texts) != 1 or len(text := texts.pop()) <= _LONGEST_UNIT:
        return None
    return text if is_only_a_note(text) else None


def _covers_all(
    tier: Sequence[str], text: str, figures: Sequence[int], has_spans: bool, is_dated: bool
) -> bool:
    """Under one of several unlike headers, a note is that column's."""
    places = [column for column, own in enumerate(tier) if own == text]
    if set(places) >= set(figures) or ((note := scale_note(text)) and note.exceptions and len(places) == 1):
        return True
    is_central = figures[0] < places[0] < figures[-1]
    return not has_spans and len(places) == 1 and (is_dated or is_central)


def _spread(tier: list[str], lower: Sequence[Sequence[str]], figures: Sequence[int]) -> None:
    """Without spans, a tier's text stands in just one of the columns that it covers."""
    under = {at: name for at in range(1, len(tier)) if (name := " ".join(row[at] for row in lower).strip())}
    places = [column for column in range(1, len(tier)) if tier[column]]
    columns = [column for column in under if column in figures or tier[column]]
    if not places or len(places) >= len(columns):
        return
    dated = [column for column in columns if period_in(under[column])]
    if len(places) == 1:
        text, undated = tier[places[0]], [column for column in columns if column not in dated]
        if places[0] in dated:
            covered = dated
        elif is_time(text):
            covered = columns
        else:
            covered = undated if dated else []
        owners = dict.fromkeys(covered, places[0])
    else:
        repeats = len({under[column] for column in columns}) < len(columns)
        owners = (
            _owners(places, columns) if repeats or dated or all(is_time(tier[at]) for at in places) else {}
        )
    for column, place in owners.items():
        tier[column] = tier[column] or tier[place]


def _owners(places: list[int], columns: list[int]) -> dict[int, int]:
    """For each column, where the text stands that covers it: in equal shares if that fits, else the nearest."""
    share = len(columns) // len(places)
    shares = [columns[at : at + share] for at in range(len(columns) % len(places), len(columns), share)]
    fits = all(place in own for place, own in zip(places, shares, strict=True))
    if fits and share > 1 and not len(columns) % len(places):
        return {column: place for place, own in zip(places, shares, strict=True) for column in own}
    if all(right == left + 1 for left, right in pairwise(places)):
        return {}
    if places[0] <= columns[0]:
        return {column: max(place for place in places if place <= column) for column in columns}
    return {column: min(places, key=lambda place: (abs(place - column), -place)) for column in columns}
