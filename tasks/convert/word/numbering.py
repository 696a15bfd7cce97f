"""The numbers that Word puts before clauses. A file holds only the rules, so they are counted here."""

import re
from typing import Any, NamedTuple

from docx.oxml.ns import qn

from citewatch.tasks.convert.office.numerals import numeral
from citewatch.tasks.convert.word.styles import Styles, query

_DEPTHS = 9
_PLACE = re.compile(r"%([1-9])")
_LONGEST_PATTERN = 100
_OVERRIDES = query("w:lvlOverride")


class Number(NamedTuple):
    label: str
    """As it is shown: `2.2`, `(a)`, `第3条`. Empty for a bullet."""
    value: int | None
    depth: int


class _Level(NamedTuple):
    start: int = 0
    kind: str = "decimal"
    pattern: str = ""
    style: str = ""
    restarts_under: int = _DEPTHS
    """It starts again after a paragraph of a depth less than this."""
    is_legal: bool = False


class _List(NamedTuple):
    definition: str
    """Lists with one definition share their counts."""
    levels: dict[int, _Level]
    restarts: dict[int, int]


class Numbering:
    def __init__(self, root: Any, styles: Styles) -> None:
        self._styles = styles
        self._counts: dict[str, dict[int, int]] = {}
        definitions = {
            each.get(qn("w:abstractNumId")): each for each in root.iterchildren(qn("w:abstractNum"))
        }
        by_style = {_value(each, "styleLink"): name for name, each in definitions.items()}
        levels = {name: _levels(each) for name, each in definitions.items()}
        self._lists: dict[str, _List] = {}
        for each in root.iterchildren(qn("w:num")):
            if (name := _value(each, "abstractNumId")) in definitions:
                linked = _value(definitions[name], "numStyleLink")
                name = by_style.get(linked, name) if linked else name
                own, restarts = dict(levels[name]), {}
                for override in _OVERRIDES(each):
                    own |= _levels(override)
                    if start := _value(override, "startOverride"):
                        restarts[_whole(override.get(qn("w:ilvl")))] = _whole(start)
                self._lists[each.get(qn("w:numId"))] = _List(name, own, restarts)

    def next(self, paragraph: Any) -> Number | None:
        """Counts the paragraph. Each is to be given once, in order."""
        listed = self._lists.get(self._styles.list_of(paragraph) or "")
        if not listed:
            return None
        depth = self._depth(paragraph, listed)
        levels, counts = listed.levels, self._counts.setdefault(listed.definition, {})
        level = levels.get(depth, _Level())
        counts[depth] = listed.restarts.pop(depth, counts.get(depth, level.start - 1) + 1)
        for other in range(_DEPTHS):
            rule = levels.get(other, _Level())
            if other < depth:
                counts[other] = listed.restarts.pop(other, counts.get(other, rule.start))
            elif other > depth and depth < rule.restarts_under:
                counts.pop(other, None)
        if level.kind == "bullet":
            return Number("", None, depth)

        def written(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            kind = levels.get(at, _Level()).kind
            return numeral(counts.get(at, 0), "decimal" if level.is_legal and kind != "decimalZero" else kind)

        return Number(_PLACE.sub(written, level.pattern), counts[depth], depth)

    def _depth(self, paragraph: Any, listed: _List) -> int:
        if (depth := self._styles.list_depth(paragraph)) is not None:
            return min(depth, _DEPTHS - 1)
        by_style = {level.style: depth for depth, level in listed.levels.items()}
        return next((by_style[style] for style in self._styles.ids(paragraph) if style in by_style), 0)


def _levels(parent: Any) -> dict[int, _Level]:
    return {
        _whole(level.get(qn("w:ilvl"))): _Level(
            _whole(_value(level, "start")),
            _value(level, "numFmt") or "decimal",
            _value(level, "lvlText")[:_LONGEST_PATTERN],
            _value(level, "pStyle"),
            _whole(_value(level, "lvlRestart") or str(_DEPTHS)),
            level.find(qn("w:isLgl")) is not None and _value(level, "isLgl") not in ("0", "false"),
        )
        for level in parent.iterchildren(qn("w:lvl"))
    }


def _value(parent: Any, name: str) -> str:
    child = parent.find(qn(f"w:{name}"))
    return "" if child is None else str(child.get(qn("w:val"), ""))


def _whole(text: str | None) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else 0
