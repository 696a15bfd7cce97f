"""Tell a page that stands in the way of the content from the content."""

import re
from functools import lru_cache

from citewatch import lang
from citewatch.tasks.convert.content import Refusal
from citewatch.tasks.convert.page import wall_phrases
from citewatch.tasks.convert.page.hidden import Visibility
from citewatch.tasks.convert.page.lines import Line, length
from citewatch.tasks.convert.page.metadata import window_title
from citewatch.tasks.convert.page.names import is_overlay
from citewatch.tasks.convert.page.parse import Element
from citewatch.tasks.convert.page.prices import gives_price
from citewatch.tasks.convert.page.proof_of_work import LONGEST_GATE, is_gate
from citewatch.tasks.convert.page.wall_phrases import BOT_CHECK, CONSENT, LOGIN, PAYWALL, SCRIPT_SHELL, Wall
from citewatch.tasks.convert.page.wall_topics import LOGIN_WORDS, TOPICS
from citewatch.text.patterns import Pattern

_WALLS = (BOT_CHECK, wall_phrases.NOT_FOUND, PAYWALL, LOGIN, CONSENT, SCRIPT_SHELL)
SHELL_UNDER_NOTICE = CONSENT._replace(title=SCRIPT_SHELL.title)
"""Nothing but a notice about cookies, on a page that scripts may fill whatever the reader answers."""
_MOST_GATE_LINES = 50
_MOST_PASSWORDS = 10
_LONGEST_WALL = 1500
_LONGEST_CONSENT_PAGE = 6000
_LONGEST_STUB = 1000
_LONGEST_NOTICE = 800
_QUOTED = re.compile(r'"[^"]{0,200}"|“[^“”]{0,200}”|「[^「」]{0,200}」|(?<!\w)[‘\'][^‘’\']{0,200}[’\'](?!\w)')
_NARRATED = lang.pattern("<whole page.narration>")
_FIGURE = lang.pattern(
    r"(?<![\w#:.])(?!4\d\d\b)\d{1,4} (?!seconds|partners|vendors)[a-zA-Z]|\d%|<page.figures>"
)
_SITE_NAME_SEPARATOR = re.compile(r" [-–—·] |[|｜]")


def refusal(wall: Wall) -> Refusal:
    return Refusal(wall.code)


def mentions_paywall(lines: list[Line]) -> bool:
    return _is_spoken(PAYWALL, lines)


def find_wall(root: Element, main: list[Line], everything: list[Line]) -> Wall | None:
    content = [line for line in main if not line.is_link()]
    size = sum(length(line.text) for line in content)
    if size > _LONGEST_CONSENT_PAGE:
        return None
    headlines = [window_title(root), *(line.text for line in main if line.box.level == 1)]
    titles = [
        part.strip(" .…!?。！") for each in headlines for part in _SITE_NAME_SEPARATOR.split(each[:300])
    ]
    is_short = size <= LONGEST_GATE and len(everything) <= _MOST_GATE_LINES
    if is_short and is_gate(root, titles, list(map(_said, everything)), content):
        return BOT_CHECK
    if size > _LONGEST_WALL:
        return CONSENT if _has_title(CONSENT, titles) and _is_spoken(CONSENT, everything) else None
    # A shop invites its customers to log in, and shows its goods all the same.
    sells = any(gives_price(line.text) for line in main) and not _has_title(LOGIN, titles)
    for wall in _WALLS:
        if wall is LOGIN and sells:
            continue
        if _is_notice(wall, content, size) or (_has_title(wall, titles) and _bears_out(wall, content, size)):
            return wall
    if (pleading := _by_topic(root, content, everything)) and not (pleading is LOGIN and sells):
        return pleading
    if size < _LONGEST_STUB and mentions_paywall(everything):
        return PAYWALL
    if sells or any(line.prose or line.is_row for line in main) or len(main) > 12:
        return None
    return _behind_empty_page(root, content, everything)


def _has_title(wall: Wall, titles: list[str]) -> bool:
    return any(map(wall.title.fullmatch, titles))


def _bears_out(wall: Wall, content: list[Line], size: int) -> bool:
    """A manual's page may be called "Login" or "404 Not Found" too."""
    return (size < 300 and not _informs(content)) or _is_spoken(wall, content)


def _informs(content: list[Line]) -> bool:
    """It has a table, code, or a sentence with a figure that is not one of a wall's own."""
    return any(
        line.is_row or line.box.is_code or (line.prose and _FIGURE.search(line.text)) for line in content
    )


def _is_notice(wall: Wall, content: list[Line], size: int) -> bool:
    """Its phrases are much of the text, or several of them are in a short one."""
    found = {line: phrases for line in content if (phrases := _phrases(wall, line))}
    distinct = set().union(*found.values())
    spoken = sum(length(line.text) for line in found)
    if len(distinct) > 1:
        return spoken >= 0.5 * size or (size < _LONGEST_NOTICE and spoken >= 0.25 * size)
    return bool(found) and spoken >= 0.5 * size and size < _LONGEST_NOTICE / 2


def _by_topic(root: Element, content: list[Line], everything: list[Line]) -> Wall | None:
    """Nearly all of a short text is on a wall's topic, and the page pleads as that wall does."""
    said = [_said(line) for line in content]
    size = sum(length(line.text) for line in content)

    def is_about(words: Pattern) -> bool:
        return 0 < 0.6 * size <= sum(length(text) for text in said if words.search(text))

    if size > _LONGEST_NOTICE or _informs(content):
        return None
    for wall, words, plea in TOPICS:
        # A button is not among the main text.
        pleas = map(_said, everything[:1000]) if wall is CONSENT else said
        if is_about(words) and any(map(plea.search, pleas)):
            return wall
    return LOGIN if is_about(LOGIN_WORDS) and _asks_for_password(root) else None


def _asks_for_password(root: Element) -> bool:
    """In the page itself: many keep a form for it hidden, or in a dialog."""
    fields = root.findall(".//input[@type='password']")[:_MOST_PASSWORDS]
    if not fields:
        return False
    visibility = Visibility(root)
    return any(
        not any(is_overlay(each) or visibility.hides(each, str(each.tag)) for each in field.iterancestors())
        for field in fields
    )


def _is_spoken(wall: Wall, lines: list[Line]) -> bool:
    return any(_phrases(wall, line) for line in lines[:1000])


def _phrases(wall: Wall, line: Line) -> set[str]:
    return set(wall.phrase.findall(_said(line).lower()))


def _said(line: Line) -> str:
    """Words in quotation marks, in code or in an account of others are mentioned, not said."""
    return "" if line.box.is_code else _unquoted(line.text[:_LONGEST_WALL])


@lru_cache(maxsize=1000)
def _unquoted(text: str) -> str:
    return "" if _NARRATED.search(text) else _QUOTED.sub("", text)


def _behind_empty_page(root: Element, content: list[Line], everything: list[Line]) -> Wall | None:
    """Why a page has not one sentence."""
    others = [line for line in content if not line.box.level and not LOGIN_WORDS.search(line.text)]
    if (
        _asks_for_password(root)
        and len(others) < 4
        and any(LOGIN_WORDS.search(line.text) for line in everything)
    ):
        return LOGIN
    if any(not line.box.level and not SCRIPT_SHELL.phrase.search(line.text.lower()) for line in content):
        return None
    if _is_spoken(BOT_CHECK, everything):
        return BOT_CHECK
    has_script = any("json" not in script.get("type", "") for script in root.iter("script"))
    if _is_spoken(CONSENT, everything):
        return SHELL_UNDER_NOTICE if has_script else CONSENT
    return SCRIPT_SHELL if has_script else None
