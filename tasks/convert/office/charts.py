"""A chart as the table of its data, and SmartArt as its words. Word and PowerPoint store them alike."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from citewatch.models.parts import Block, GroupKey
from citewatch.tasks.convert.limits import MAX_TABLE_COLUMNS
from citewatch.tasks.convert.office.package import parse_part
from citewatch.tasks.convert.rows import GridCell, table_rows

_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"


def drawn_blocks(holder: Any, part: Any, numbers: Iterator[int]) -> Iterator[Block]:
    """Of the charts and diagrams inside `holder`, an element of `part`. `numbers` gives each table its own."""
    for drawing in holder.iter("{*}chart", "{*}relIds"):
        link = part.rels.get(drawing.get(f"{_RELATION}id") or drawing.get(f"{_RELATION}dm"))
        if link is None or link.is_external:
            continue
        root = parse_part(link.target_part.blob)
        if drawing.tag.endswith("chart"):
            yield from _chart_blocks(root, next(numbers))
        else:
            yield from map(Block, _lines(root))


def _chart_blocks(chart: Any, number: int) -> Iterator[Block]:
    title = _title(chart.find("{*}chart"))
    series = list(chart.iter("{*}ser"))[:MAX_TABLE_COLUMNS]
    # An axis's title often has the unit or the scale.
    titles = tuple(filter(None, map(_title, chart.iter("{*}valAx"))))
    rows: dict[tuple[int, str], dict[int, str]] = {}
    for column, each in enumerate(series):
        names = _points(_child(each, "cat", "xVal"))
        for index, value in _points(_child(each, "val", "yVal")).items():
            rows.setdefault((index, names.get(index, "")), {})[column] = value
    headers = [" ".join(text.text or "" for text in each.iterfind("{*}tx//{*}v")) for each in series]
    grid = [[GridCell(name, is_header=True) for name in ("", *headers)]]
    for (_, name), values in sorted(rows.items()):
        grid.append([GridCell(name), *(GridCell(values.get(column, "")) for column in range(len(series)))])
    yield Block(title)
    key = GroupKey("table", number, title or None)
    for row in table_rows(grid) if rows else ():
        yield row._replace(part_of=key, titles=(*titles, *row.titles))


def _child(parent: Any, *names: str) -> Any:
    return next(parent.iterchildren(*(f"{{*}}{name}" for name in names)), None)


def _title(holder: Any) -> str:
    title = None if holder is None else _child(holder, "title")
    return "" if title is None else " ".join(_lines(title)) or title.findtext(".//{*}v", "")


def _lines(root: Any) -> list[str]:
    lines = ("".join(text.text or "" for text in line.iter("{*}t")) for line in root.iter("{*}p"))
    return list(filter(None, lines))


def _points(holder: Any) -> dict[int, str]:
    """By index, from the copy of the sheet's cells that the chart keeps. A group's name goes before its members'."""
    if holder is None:
        return {}
    stated = holder.findtext(".//{*}formatCode")
    tiers = [
        {int(each.get("idx")): _shown(each, stated) for each in tier.iter("{*}pt")}
        for tier in list(holder.iter("{*}lvl")) or [holder]
    ]
    points, groups = {}, [""] * len(tiers)
    for index in sorted(tiers[0]):
        groups = [tier.get(index, group) for tier, group in zip(tiers, groups, strict=True)]
        points[index] = " ".join(reversed(groups))
    return points


def _shown(point: Any, number_format: str | None) -> str:
    text: str = point.findtext("{*}v", "")
    if number_format:
        from openpyxl.utils.datetime import WINDOWS_EPOCH

        from citewatch.tasks.convert.office.number_formats import shown

        with suppress(ValueError, ArithmeticError):
            return shown(float(text), point.get("formatCode") or number_format, WINDOWS_EPOCH)
    return text
