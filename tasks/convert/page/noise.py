"""Drop what says nothing from a page that is no article: controls, menus, and text shown again."""

import re
from collections import Counter
from collections.abc import Iterator

from citewatch.tasks.convert.page.lines import PRICE, Line, prose_in
from citewatch.tasks.convert.page.metadata import PageType
from citewatch.values.scale import scale_note

_UNFILLED_TEMPLATE = re.compile(r"\{\{[^{}]*\}\}")
_WORD = re.compile(r"\w")
_CONTROL = re.compile(
    r"\W*(?:(?:read|learn|view|see|show|find out|load|shop) (?:more|all|less|details|now)(?: \w+)?"
    r"|(?:click|tap) to \w+|add to (?:cart|bag|basket|wish ?list|compare|favou?rites)|quick (?:view|add|shop)"
    r"|(?:skip|back) to [a-z ]+|sort by|write a review|loading|compare|share|reply|expand|toggle \w+)\W*",
    re.IGNORECASE,
)
# The initial that stands for a portrait, a post's number, its likes.
_AROUND_A_POST = re.compile(r"[A-Z]|#\d+|\d+ (?:[Ll]ikes?|[Pp]osts|[Vv]iews)")
_LONGEST_CONTROL = 35
_LONGEST_MENU_ITEM = 60
_SHORTEST_QUOTE = 40


def without_noise(lines: list[Line], page_type: PageType) -> list[Line]:
    return list(_without_controls(_without_repeated_sections(lines), page_type))


def _without_controls(lines: list[Line], page_type: PageType) -> Iterator[Line]:
    counts = Counter(line.text for line in lines)
    menu = {
        line
        for line in lines
        if line.box.tag == "li" and len(line.text) < _LONGEST_MENU_ITEM and line.is_link()
    }
    # On an index, the lists of links are the content.
    if not prose_in(lines) or 2 * sum(len(line.text) for line in menu) > sum(
        len(line.text) for line in lines
    ):
        menu = set()
    seen: set[str] = set()
    said: set[tuple[str, str, tuple[str, ...]]] = set()
    heading = ""
    for line in lines:
        text = line.text
        if line.box.level:
            heading = text
        if not (line.is_row or line.box.is_code or line.box.level or _may_head_table(line)):
            is_again = text in seen and not line.is_label and not PRICE.search(text)
            if line in menu or (line.is_link() and (is_again or counts[text] > 2)):
                continue
            if len(text) < _LONGEST_CONTROL and not line.is_label and _is_control(line, page_type):
                continue
            # The same words in two lists, or under two terms or headings, say something new.
            if len(text) >= _SHORTEST_QUOTE and line.box.tag != "li" and text in seen:
                is_quote = next(line.box.element.iterancestors("blockquote"), None) is not None
                if (
                    (text, heading, line.labels) in said
                    or page_type == "forum"
                    or is_quote
                    or line.box.tag == "blockquote"
                ):
                    continue
            if not _WORD.search(_UNFILLED_TEMPLATE.sub("", text)):
                continue
        seen.add(text)
        said.add((text, heading, line.labels))
        yield line


def _may_head_table(line: Line) -> bool:
    """Each statement of a report has the same note on its scale."""
    return line.is_above_table and not line.linked and scale_note(line.text) is not None


def _is_control(line: Line, page_type: PageType) -> bool:
    if line.box.tag in ("li", "dt", "dd") and not line.linked:
        return False  # A step or a term in a manual.
    return bool(
        _CONTROL.fullmatch(line.text) or (page_type == "forum" and _AROUND_A_POST.fullmatch(line.text))
    )


def _without_repeated_sections(lines: list[Line]) -> list[Line]:
    """Carousels, and layouts for narrow screens, have the same section again under the same heading."""
    starts = [index for index, line in enumerate(lines) if line.box.level]
    kept = lines[: starts[0]] if starts else lines
    path: list[Line] = []
    seen = set()
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        heading = lines[start]
        path = [each for each in path if each.box.level < heading.box.level]
        key = (path[-1].text if path else "", heading.labels, *(line.text for line in lines[start:end]))
        has_subsections = end < len(lines) and lines[end].box.level > heading.box.level
        if key not in seen or has_subsections:
            kept += lines[start:end]
        seen.add(key)
        path.append(heading)
    return kept
