"""Whether a page is one of a numbered run, and where its neighbours are. A next chapter or post is no such thing."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from lxml import etree

from citewatch import lang
from citewatch.models.parts import Pager
from citewatch.tasks.convert.page.lines import Line
from citewatch.tasks.convert.page.parse import Element, name_words, text_of

_NAMING = ("class", "id", "aria-label")
_MAY_BE_PAGERS = etree.XPath(
    "|".join(f"descendant::*/@{name}[contains(., 'pag') or contains(., 'Pag')]/.." for name in _NAMING)
)
_PAGER = re.compile(r"\b(?:paginat\w+|pager|paging|page ?(?:nav\w*|numbers?|links|list)|pages$)")
# These have pages of their own, beside a text that is whole.
_OF_A_PART = re.compile(r"\b(?:swiper|slick|splide|glide|carousel|slider|gallery|comments?|reviews?)\b")
_PAGED_ADDRESS = re.compile(
    r"[?&;](?:[\w\[\]%.-]{0,30}page[\w\]%]{0,10}|pg|offset|start|skip)=\d|[?&](?:cursor|after|before|page_?token)=."
    r"|(?:^|[/_.-])(?:page|pg)[/_=-]?\d{1,5}(?:\.\w+|/)?(?:$|[?#])",
    re.IGNORECASE,
)
_COUNTED_ADDRESS = re.compile(r"(?<!\d)\d{1,3}(?:\.\w+|/)?$")
_PART_OF_A_BOOK = re.compile(r"(?:ch|chap|chapter|sect?|section|part|step|lesson|node)[_-]?\d", re.IGNORECASE)
_WORDS = {side: lang.pattern(f"<pager.{side}>", re.IGNORECASE) for side in ("previous", "next")}
_NAMES = {"previous": re.compile(r"\bprev(?:ious)?\b"), "next": re.compile(r"\bnext\b")}
_ARROWS = {"previous": "‹<←«≪＜", "next": "›>→»≫＞"}
_AROUND_A_LABEL = " ‹<←«≪＜›>→»≫＞.…|[]"
_LOAD_MORE = lang.pattern("<pager.load_more>", re.IGNORECASE)
_ANY_WORDS = lang.pattern("<pager.previous>|<pager.next>|<pager.load_more>", re.IGNORECASE)
_POSITIONS = lang.patterns("pager.position", re.IGNORECASE, n=r"\d[\d,]{0,8}")
_NO_ADDRESS = re.compile(r"\s*(?:#(?![!/])|javascript:|$)", re.IGNORECASE)
_HAS_DIGIT = re.compile(r"\d")
_LONGEST_LABEL = 40
_LONGEST_POSITION = 100
_LINES_BELOW_A_LIST = 4
_MOST_PAGERS = 20
_MOST_CONTROLS = 300


class _Control(NamedTuple):
    href: str
    """Empty where a script turns the page."""
    label: str
    in_pager: bool
    element: Element


def pager_of(root: Element, lines: list[Line], main: list[Line]) -> Pager | None:
    """`lines` are all that the page shows."""
    inside = [each for pager in _pagers(root) for each in islice(pager.iter("*"), _MOST_CONTROLS)]
    controls = list(_controls(root, set(inside)))
    position, numbered = _position(lines), _by_numbers(inside)
    found: dict[str, str] = {}
    is_numbered = bool(position or numbered)
    for side in ("previous", "next"):
        named = sorted(_leading(controls, side), key=lambda control: not control.href)
        is_numbered = is_numbered or any(_PAGED_ADDRESS.search(control.href) for control in named)
        if side in numbered and (numbered[side] or not named):
            found[side] = numbered[side]
        elif likely := [control for control in named if _turns_a_page(control, side, bool(position))]:
            found[side] = likely[0].href
    if position:
        found = {side: found.get(side, "") for side, is_there in position.items() if is_there}
    buttons = [each for each in controls if _LOAD_MORE.fullmatch(each.label)][:_MOST_PAGERS]
    more = [each for each in buttons if _follows(each, lines, main)]
    if more:
        found.setdefault("next", more[0].href)
    # With neither a number nor an address, an arrow may as well turn a picture.
    if not (is_numbered or any(found.values()) or more):
        return None
    return Pager(found.get("previous"), found.get("next"), is_numbered) if found else None


def _pagers(root: Element) -> Iterator[Element]:
    named = (
        element
        for element in _MAY_BE_PAGERS(root)
        if element.tag not in ("html", "body", "main")
        and any(_PAGER.search(name_words(element.get(key, ""))) for key in _NAMING)
        and not _is_of_a_part(element)
        and element.find(".//h1") is None
    )
    return islice(named, _MOST_PAGERS)


def _controls(root: Element, in_pagers: set[Element]) -> Iterator[_Control]:
    """The links and buttons that may turn the page."""
    for element in root.iter("a", "link", "button"):
        label, in_pager = _label(element), element in in_pagers
        rel = element.get("rel", "").lower()
        is_likely = in_pager or _ANY_WORDS.fullmatch(label) or "next" in rel or "prev" in rel
        if is_likely and not _is_disabled(element) and not _is_of_a_part(element):
            yield _Control(_href(element), label, in_pager, element)


def _leading(controls: list[_Control], side: str) -> Iterator[_Control]:
    """Those that say that they lead that way, the surest first."""
    names = _NAMES[side]
    yield from (each for each in controls if names.search(each.element.get("rel", "").lower()))
    yield from (each for each in controls if _WORDS[side].fullmatch(each.label))
    own = [each for each in controls if each.in_pager and not each.label]
    yield from (each for each in own if names.search(_names(each.element)))
    for arrow in _ARROWS[side]:
        yield from (each for each in own if text_of(each.element) == arrow)


def _turns_a_page(control: _Control, side: str, has_position: bool) -> bool:
    if has_position or _PAGED_ADDRESS.search(control.href):
        return True
    element = control.element
    names_its_target = any(
        text and not _WORDS[side].fullmatch(text)
        for text in (control.label, element.get("title", "").strip())
    )
    if names_its_target or element.get("accesskey") or _PART_OF_A_BOOK.search(control.href):
        return False
    # Manuals, too, call the box of their `Next` a pagination.
    is_declared = control.in_pager and (not control.href or "?" in control.href or "rel" in element.attrib)
    return is_declared or bool(_COUNTED_ADDRESS.search(control.href))


def _follows(control: _Control, lines: list[Line], main: list[Line]) -> bool:
    """Whether it is shown just below some of the main text."""
    place = next((place for place, line in enumerate(lines) if line.text.startswith(control.label)), 0)
    return not set(lines[max(0, place - _LINES_BELOW_A_LIST) : place]).isdisjoint(main)


def _by_numbers(inside: list[Element]) -> dict[str, str]:
    """In `1 2 3`, the neighbours of the one that is marked as current, or is no link."""
    links: dict[int, str] = {}
    marked, plain = [], []
    for element in inside:
        for text, holder in ((element.text, element), (element.tail, element.getparent())):
            digits = (text or "").strip(_AROUND_A_LABEL + "\n\t\r\xa0")
            if holder is None or not digits.isdecimal() or len(digits) > 5:
                continue
            around = [holder, *islice(holder.iterancestors(), 2)]
            control = next((each for each in around if each.tag in ("a", "button")), None)
            if any(map(_is_current, around)):
                marked.append(int(digits))
            elif control is None:
                plain.append(int(digits))
            else:
                links.setdefault(int(digits), _href(control))
    if not links:
        return {}
    own = next(iter(marked or plain), 1)
    steps = {"previous": own - 1, "next": own + 1}
    return {side: links[number] for side, number in steps.items() if number in links}


def _position(lines: list[Line]) -> dict[str, bool] | None:
    """Whether there are pages before and after, by `Page 2 of 5` or `21-40 of 95`. A printout has many such lines."""
    found = set()
    for line in lines:
        if (
            len(line.text) <= _LONGEST_POSITION
            and not line.prose > _LONGEST_LABEL
            and _HAS_DIGIT.search(line.text)
        ):
            match = next(filter(None, (pattern.search(line.text) for pattern in _POSITIONS)), None)
            if match and not _is_of_a_part(line.box.element) and not _OF_A_PART.search(line.text.lower()):
                numbers = {name: int(text.replace(",", "") or 1) for name, text in match.groupdict().items()}
                found.add((numbers.get("first", numbers["last"]), numbers["last"], numbers["all"]))
    if len(found) != 1:
        return None
    first, last, whole = found.pop()
    return {"previous": first > 1, "next": last < whole} if first <= last <= whole else None


def _label(element: Element) -> str:
    if element.tag == "link":
        return ""
    text = text_of(element) if len(element) else (element.text or "").strip()
    label = text.strip(_AROUND_A_LABEL + "\xa0") or element.get("aria-label") or element.get("title") or ""
    return label[: _LONGEST_LABEL + 1]


def _href(element: Element) -> str:
    href = element.get("href", "").strip()
    return "" if _NO_ADDRESS.match(href) else href


def _names(element: Element, levels: int = 1) -> str:
    around = (element, *islice(element.iterancestors(), levels))
    own = (each for each in around if each.tag not in ("html", "body"))
    return " ".join(name_words(f"{each.get('class', '')} {each.get('id', '')}") for each in own)


def _is_current(element: Element) -> bool:
    is_named = re.search(r"\b(?:current|active|selected)\b", _names(element, 0))
    return bool(is_named) or element.get("aria-current") in ("page", "true")


def _is_disabled(element: Element) -> bool:
    is_marked = "disabled" in element.attrib or element.get("aria-disabled") == "true"
    return is_marked or bool(re.search(r"(?<!\S)\S*disabled(?!\S)", _classes(element)))


def _classes(element: Element) -> str:
    return " ".join(each.get("class", "") for each in (element, *islice(element.iterancestors(), 1)))


def _is_of_a_part(element: Element) -> bool:
    return bool(_OF_A_PART.search(_names(element, 3)))
