"""Tell a page that stands in the way of the content from the content."""

import re

from citewatch.tasks.convert.content import Refusal
from citewatch.tasks.convert.page import wall_phrases
from citewatch.tasks.convert.page.lines import Line, length
from citewatch.tasks.convert.page.metadata import window_title
from citewatch.tasks.convert.page.parse import Element
from citewatch.tasks.convert.page.wall_phrases import BOT_CHECK, CONSENT, LOGIN, PAYWALL, SCRIPT_SHELL, Wall

_WALLS = (BOT_CHECK, wall_phrases.NOT_FOUND, PAYWALL, LOGIN, CONSENT, SCRIPT_SHELL)
_LONGEST_WALL = 1500
_LONGEST_CONSENT_PAGE = 6000
_LONGEST_STUB = 1000
_LONGEST_NOTICE = 800
_QUOTED = re.compile(r'"[^"]{0,200}"|“[^“”]{0,200}”|「[^「」]{0,200}」|(?<!\w)[‘\'][^‘’\']{0,200}[’\'](?!\w)')
_SITE_NAME_SEPARATOR = re.compile(r" [-–—·] |[|｜]")


def refuse_wall(root: Element, main: list[Line], everything: list[Line]) -> None:
    if wall := _wall(root, main, everything):
        raise Refusal("wall", f"the page is {wall.name}", needs_browser=wall is SCRIPT_SHELL)


def _wall(root: Element, main: list[Line], everything: list[Line]) -> Wall | None:
    content = [line for line in main if not line.is_link()]
    size = sum(length(line.text) for line in content)
    if size > _LONGEST_CONSENT_PAGE:
        return None
    headlines = [window_title(root), *(line.text for line in main if line.box.level == 1)]
    titles = [
        part.strip(" .…!?。！") for each in headlines for part in _SITE_NAME_SEPARATOR.split(each[:300])
    ]
    if size > _LONGEST_WALL:
        return CONSENT if _has_title(CONSENT, titles) and _is_spoken(CONSENT, everything) else None
    for wall in _WALLS:
        if _is_notice(wall, content, size) or (_has_title(wall, titles) and _bears_out(wall, content, size)):
            return wall
    if size < _LONGEST_STUB and _is_spoken(PAYWALL, everything):
        return PAYWALL
    if any(line.prose or line.is_row for line in main) or len(main) > 12:
        return None
    return _behind_empty_page(root, content, everything)


def _has_title(wall: Wall, titles: list[str]) -> bool:
    return any(map(wall.title.fullmatch, titles))


def _bears_out(wall: Wall, content: list[Line], size: int) -> bool:
    """A manual's page may be called "Login" or "404 Not Found" too."""
    return size < 300 or _is_spoken(wall, content)


def _is_notice(wall: Wall, content: list[Line], size: int) -> bool:
    """Its phrases are much of the text, or several of them are in a short one."""
    found = {line: phrases for line in content if (phrases := _phrases(wall, line))}
    distinct = set().union(*found.values())
    spoken = sum(length(line.text) for line in found)
    if len(distinct) > 1:
        return spoken >= 0.5 * size or (size < _LONGEST_NOTICE and spoken >= 0.25 * size)
    return bool(found) and spoken >= 0.5 * size and size < _LONGEST_NOTICE / 2


def _is_spoken(wall: Wall, lines: list[Line]) -> bool:
    return any(_phrases(wall, line) for line in lines[:1000])


def _phrases(wall: Wall, line: Line) -> set[str]:
    """Words in quotation marks or in code are mentioned, not said."""
    return set() if line.box.is_code else set(wall.phrase.findall(_QUOTED.sub("", line.text[:_LONGEST_WALL])))


def _behind_empty_page(root: Element, content: list[Line], everything: list[Line]) -> Wall | None:
    """Why a page has not one sentence."""
    if root.find(".//input[@type='password']") is not None:
        return LOGIN
    if any(not line.box.level and not SCRIPT_SHELL.phrase.search(line.text) for line in content):
        return None
    if _is_spoken(BOT_CHECK, everything):
        return BOT_CHECK
    has_script = any("json" not in script.get("type", "") for script in root.iter("script"))
    if _is_spoken(CONSENT, everything):
        return CONSENT
    return SCRIPT_SHELL if has_script else None
