"""The styles of an OpenDocument text, and the numbers that they put before clauses and headings."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from citewatch.tasks.convert.office.numerals import numeral

# By the first numeral of each series, as the format names it.
_KINDS = {
    numeral(1, kind)[:1]: kind
    for kind in (
        *(
            "none",
            "lowerLetter",
            "upperLetter",
            "lowerRoman",
            "upperRoman",
            "decimalZero",
            "decimalFullWidth",
        ),
        *("japaneseCounting", "decimalEnclosedCircle", "aiueo", "iroha", "ideographTraditional"),
    )
}
_PLACE = re.compile(r"%(\d\d?)%")
_DEEPEST = 10


class Style(NamedTuple):
    is_unseen: bool
    is_restored: bool
    is_raised: bool
    is_bold: bool
    font: str


def name_of(element: Any) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attribute(element: Any, name: str) -> str:
    """In whatever namespace."""
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")


def whole(text: str, usual: int) -> int:
    return int(text) if text.isdecimal() and len(text) < 6 else usual


class Styles:
    def __init__(self, *roots: Any) -> None:
        """A later root's style replaces an earlier one's of the same name."""
        self._styles = {attribute(each, "name"): each for root in roots for each in root.iter("{*}style")}
        self.lists = {attribute(each, "name"): each for root in roots for each in root.iter("{*}list-style")}
        self.outline = roots[0].find(".//{*}outline-style")
        self._masters = list(roots[0].iter("{*}master-page"))
        self._named = cache(self._style)

    def of(self, element: Any) -> Style:
        return self._named(attribute(element, "style-name") if name_of(element) else "")

    def master_pages(self, content: Any) -> set[str]:
        """The names of those that some page has."""
        styles = {attribute(each, "style-name") for each in content.iter("{*}p", "{*}h", "{*}table")}
        used = {attribute(style, "master-page-name") for name in styles for style in self._lineage(name)}
        used |= {attribute(each, "name") for each in self._masters[:1]}
        return used | {
            attribute(each, "next-style-name") for each in self._masters if attribute(each, "name") in used
        }

    def _lineage(self, name: str) -> list[Any]:
        found: dict[str, Any] = {}
        while name in self._styles and name not in found:
            found[name] = self._styles[name]
            name = attribute(found[name], "parent-style-name")
        return list(found.values())

    def _style(self, name: str) -> Style:
        settings = {
            key.rpartition("}")[2]: value
            for style in reversed(self._lineage(name))
            for properties in style.iterchildren("{*}text-properties")
            for key, value in properties.items()
        }
        stroke, position = settings.get("text-line-through-style"), settings.get("text-position", "0")
        return Style(
            is_unseen=stroke not in (None, "none") or settings.get("display") == "none",
            is_restored=stroke == "none",
            is_raised=not position.startswith(("sub", "-", "0")),
            is_bold=settings.get("font-weight") == "bold",
            font=settings.get("font-name", "").rstrip("1"),
        )


class Lists:
    """Takes a document's lists and headings in order, and counts them."""

    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._by_id: dict[str, dict[int, int]] = {}
        self._by_style: dict[str, dict[int, int]] = {}
        self._open: dict[Any, tuple[Any, dict[int, int], int]] = {}
        """Each list with its style, its counts and its level."""
        self._headings: dict[int, int] = {}

    def heading_label(self, heading: Any, level: int) -> str:
        return _next_label(self._styles.outline, self._headings, level, heading)

    def items(self, listed: Any) -> Iterator[tuple[Any, str]]:
        """Each with its number, which is empty for a bullet."""
        outer = listed.getparent().getparent()
        if outer in self._open:
            style, counts, level = self._open[outer]
        else:
            style, counts, level = (
                self._styles.lists.get(attribute(listed, "style-name")),
                self._counts(listed),
                0,
            )
        self._open[listed] = (style, counts, level + 1)
        for item in listed:
            # An item that opens with a list only sets that one's level.
            is_counted = name_of(item) == "list-item" and not (len(item) and name_of(item[0]) == "list")
            yield item, _next_label(style, counts, level + 1, item) if is_counted else ""

    def _counts(self, listed: Any) -> dict[int, int]:
        name, counts = attribute(listed, "style-name"), self._by_id.get(attribute(listed, "continue-list"))
        if counts is None:
            counts = self._by_style.get(name, {}) if attribute(listed, "continue-numbering") == "true" else {}
        self._by_style[name] = self._by_id[attribute(listed, "id") or "none"] = counts
        return counts


def _next_label(style: Any, counts: dict[int, int], level: int, item: Any) -> str:
    rules = {whole(attribute(each, "level"), 0): each for each in (() if style is None else style)}
    if level not in rules or level > _DEEPEST:
        return ""
    starts = {at: whole(attribute(rule, "start-value"), 1) for at, rule in rules.items()}
    counts[level] = whole(attribute(item, "start-value"), counts.get(level, starts[level] - 1) + 1)
    for deeper in range(level + 1, _DEEPEST + 1):
        counts.pop(deeper, None)

    def written(at: int) -> str:
        kind = _KINDS.get(attribute(rules[at], "num-format")[:1], "decimal") if at in rules else "none"
        return numeral(counts.setdefault(at, starts.get(at, 1)), kind)

    rule = rules[level]
    if not attribute(rule, "num-format"):
        return ""
    if pattern := attribute(rule, "num-list-format"):
        return _PLACE.sub(lambda place: written(int(place[1])), pattern[:100])
    shown = range(max(1, level - whole(attribute(rule, "display-levels"), 1) + 1), level + 1)
    number = ".".join(filter(None, map(written, shown)))
    return attribute(rule, "num-prefix")[:50] + number + attribute(rule, "num-suffix")[:50]
