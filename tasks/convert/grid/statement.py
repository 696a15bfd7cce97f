"""Read a table of figures: for each row, its headers, and the titles and sections that it stands under."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from citewatch.models.parts import Headers
from citewatch.tasks.convert.grid.cells import Row, filled
from citewatch.tasks.convert.grid.headers import MOST_TIERS, Kind, row_kinds
from citewatch.tasks.convert.grid.sections import Entry, is_first_section, sections_of, without_empty_records
from citewatch.tasks.convert.grid.tiers import Heading, heading, is_only_a_note, is_time, is_unit, tells_apart
from citewatch.values.scale import scale_note

_LONGEST_TITLE = 200


@dataclass(slots=True)
class Reading:
    """Of one row."""

    text: str | None = None
    """Its line, unless it is data."""
    columns: list[Headers] = field(default_factory=list)
    written: list[Headers] = field(default_factory=list)
    titles: tuple[str, ...] = ()
    sections: tuple[str, ...] = ()


def read_statement(grid: Sequence[Row], figures: Sequence[int]) -> list[Reading]:
    kinds = row_kinds(grid, figures)
    _free_lone_texts(grid, kinds, figures)
    readings = [Reading("") for _ in grid]
    titles: list[str] = []
    above = Heading([], [], [])
    for number, (top, body) in enumerate(_parts(kinds)):
        tiers = [index for index in top if kinds[index] == "header"][-MOST_TIERS:]
        said = {index: [filled(grid[index])[0].text] for index in top if kinds[index] == "alone"}
        if tiers:
            names = [grid[index][0].text for index in body if kinds[index] != "alone"]
            own = heading([grid[index] for index in tiers], figures, names)
            is_whole = not number or tells_apart([grid[index] for index in tiers], figures)
            above = own if is_whole or not above.columns else _beneath(above, own)
            said |= dict(zip(tiers, own.titles, strict=True))
        own_titles = [text for index in top for text in said.get(index, []) if len(text) <= _LONGEST_TITLE]
        titles = _replaced(titles, own_titles)
        for index in top:
            readings[index] = Reading(" ".join(said.get(index, [])), titles=tuple(titles))
        rows, entries = [], []
        for index in body:
            name = grid[index][0]
            text = filled(grid[index])[0].text if kinds[index] == "alone" else None
            if text and is_only_a_note(text):
                titles = _replaced(titles, [text])
            elif not text or _is_name(text):
                rows.append(index)
                is_set_off = name.is_bold or name.is_header or name is grid[index][1] or not name.text
                entries.append(Entry(text or name.text, name.indent, bool(text), is_set_off))
            readings[index] = Reading(text, above.columns, above.written, tuple(titles))
        if (
            tiers
            and is_first_section(corner := grid[tiers[-1]][0].text, entries)
            and above.columns[0] == (corner,)
        ):
            # The rows' readings share these lists.
            above.columns[0] = above.written[0] = ()
            readings[tiers[-1]].text = " ".join([*said[tiers[-1]], corner])
            rows.insert(0, tiers[-1])
            entries.insert(0, Entry(corner, is_section=True, is_set_off=True))
        entries = without_empty_records(entries, bool(above.columns and above.columns[0]))
        for index, entry, sections in zip(rows, entries, sections_of(entries), strict=True):
            readings[index].sections = sections
            if not (entry.is_section or entry.is_set_off):
                readings[index].text = None
    return readings


def _is_name(text: str) -> bool:
    """A remark is no section."""
    return len(text) <= _LONGEST_TITLE and not text.endswith((".", "。")) and any(map(str.isalnum, text))


def _parts(kinds: Sequence[Kind]) -> Iterator[tuple[list[int], list[int]]]:
    """The rows down to the last of a run of headers, and those from there to the next run."""
    top: list[int] = []
    body: list[int] = []
    rows = (index for index, kind in enumerate(kinds) if kind != "blank")
    for is_data, group in groupby(rows, key=lambda index: kinds[index] in ("words", "figures")):
        run = list(group)
        last = max((index for index in run if kinds[index] == "header"), default=-1)
        if not is_data and last >= 0:
            if body:
                yield top, body
            top, body = [index for index in run if index <= last], []
        body += [index for index in run if index > last]
    yield top, body


def _free_lone_texts(grid: Sequence[Row], kinds: list[Kind], figures: Sequence[int]) -> None:
    """One text over the figures, with no header beneath it, is a section or a note once the columns have names."""
    rows = [index for index, kind in enumerate(kinds) if kind != "blank"]
    tiers: list[Row] = []
    has_headers = False
    for index, following in zip(rows, [*rows[1:], None], strict=True):
        if kinds[index] != "header":
            tiers = []
            continue
        row, cells = grid[index], filled(grid[index])
        is_last = following is None or kinds[following] != "header"
        if has_headers and is_last and len(cells) == 1 and len(figures) > 1:
            covers_all = all(row[column] is cells[0] for column in figures)
            if not tiers or (covers_all and not is_unit(cells[0].text) and tells_apart(tiers, figures)):
                kinds[index] = "alone"
        has_headers = True
        tiers = [*tiers[-MOST_TIERS:], row]


def _beneath(above: Heading, own: Heading) -> Heading:
    """New units or dates part-way down take the place of the old ones, and the other tiers stay."""

    def joined(old: Headers, new: Headers) -> Headers:
        has_unit, has_time = any(map(is_unit, new)), any(map(is_time, new))
        kept = (text for text in old if not (has_unit and is_unit(text)) and not (has_time and is_time(text)))
        return tuple(dict.fromkeys([*kept, *new]))

    return Heading(
        list(map(joined, above.columns, own.columns)), list(map(joined, above.written, own.written)), []
    )


def _replaced(old: Sequence[str], new: Sequence[str]) -> list[str]:
    """A new scale, period or title takes the place of the one before. The scale comes last."""
    kinds = set(map(_rank, new))
    return sorted(dict.fromkeys([*(text for text in old if _rank(text) not in kinds), *new]), key=_rank)


def _rank(text: str) -> int:
    return 2 if scale_note(text) else int(is_time(text))
