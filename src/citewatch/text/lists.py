"""The lines that introduce an item of a list or a sub-clause, without which it may say the opposite.

Markup does not always show them: a PDF has no lists, and a document's text keeps no nesting.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

from citewatch import lang
from citewatch.models.derived import per_document
from citewatch.models.document import Document
from citewatch.models.parts import Group
from citewatch.text.grammar import subject_span
from citewatch.text.negation import negations
from citewatch.text.sentences import sentence_spans
from citewatch.text.terms import is_unspaced

_MARKER = lang.pattern(
    r"(?:(?P<bullet>[•◦▪‣●○■・]|[-–*](?= ))|(?P<circled>[①-⑳])"
    r"|(?P<clause>\d{1,2}(?:\.\d{1,2})+)\.?(?=\s|[A-Z][a-z])"
    r"|(?P<open>[(（])?(?P<count>\d{1,2}|[ivx]{1,5}|[a-zA-Z]|<lists.counting>)"
    r"(?P<close>[)）]|[.．](?!\d|\w\.)|(?<![ -~])\s|(?<=\d)\s(?![ -~])))\s*"
)
# Before a lower-case word, as in `3.5 million`, a number is a figure.
CLAUSE_NUMBER = re.compile(r"\d{1,3}(?:(?:\.\d{1,3})*[.)] |(?:\.\d{1,3})+ (?=[A-Z][a-z]|A [a-z]))")
_POINTS_AHEAD = lang.pattern("<whole words.pointing_ahead>|<whole lists.pointing_ahead>", re.IGNORECASE)
_DENIES = lang.pattern("<whole lists.denying>", re.IGNORECASE)
_ASIDE = lang.pattern("<lists.asides>", re.IGNORECASE)
_EXCEPTS = lang.pattern("<lists.excepting>", re.IGNORECASE)
_GOES_ON = lang.pattern("(?:[;,；、]|<whole lists.joining>)$")
_ENDS_SENTENCE = lang.pattern("(?:[.!?。]|<lists.sentence_endings>)$")
_ENDS_PHRASE = lang.pattern("<lists.phrase_endings>。?$")
_OPEN_ENDS = (":", "：", "—", "–")
_DEEPEST = 4
# A program's name may open a sentence in lower case, and a function word does not.
_OPENING_WORD = lang.pattern(r"(?=[a-z])<spaced words.function>[ ,]")
_LONGEST_BREAK = 600


class Introduction(NamedTuple):
    start: int
    end: int
    text: str
    """Without its number."""


class Item(NamedTuple):
    introductions: tuple[Introduction, ...] = ()
    """Outermost first."""
    needs_them: bool = False
    """Alone it is no statement, or another one."""

    @property
    def is_denied(self) -> bool:
        """Whether it is listed as what must not be done, or is not so."""
        return self.needs_them and sum(denies_its_items(each.text) for each in self.introductions) == 1

    def statement(self, text: str) -> str:
        """`text`, which is the item's, as a whole sentence."""
        if not self.needs_them:
            return text
        own = without_marker(text)
        openings = [each.text.rstrip("".join(_OPEN_ENDS) + ".。 ") for each in self.introductions]
        runs_on = not (_POINTS_AHEAD.search(openings[-1]) or is_unspaced(own))
        return " ".join(openings) + (" " if runs_on else ": ") + re.sub(r";(?: \w{2,3})?$", ".", own)


def item_at(document: Document, offset: int) -> Item:
    """What introduces the line that holds `offset`. Only its first sentence goes on from that."""
    line = document.text.rfind("\n", 0, offset) + 1
    item = _items(document).get(line, Item())
    if item.needs_them and len(sentence_spans(without_marker(document.text[line : offset + 1]))) > 1:
        return item._replace(needs_them=False)
    return item


def quote_start(document: Document, start: int) -> int:
    """Where a quote from `start` must begin for a reader to understand it."""
    item = item_at(document, start)
    return item.introductions[0].start if item.needs_them else start


def resumed_from(document: Document, start: int) -> int:
    """Where its sentence begins, if code or a list broke that off, as in `If you see: … then restart`."""
    opening, group = _OPENING_WORD.match(document.text, start), document.group_at(max(0, start - 2))
    if not (opening and group and group.end + 1 == start and group.intro is not None):
        return start
    is_open = document.text.endswith(_OPEN_ENDS, 0, group.start - 1)
    return group.intro if is_open and start - group.intro <= _LONGEST_BREAK else start


def denies_its_items(introduction: str) -> bool:
    main = _ASIDE.sub("", introduction)
    return bool(_DENIES.search(main)) and not _EXCEPTS.search(main)


def count_denials(text: str) -> int:
    """Its negations, but for those that only make an exception, as `without` does."""
    return sum(not _EXCEPTS.match(text, start) for start, _ in negations(text))


def denied_in_line(sentence: str) -> str:
    """The items of `It shall not: (a) lend; (b) sell`. Empty for any other sentence."""
    head, _, rest = sentence.partition(": ")
    return rest if rest.startswith("(") and _MARKER.match(rest) and denies_its_items(f"{head}:") else ""


def without_marker(line: str) -> str:
    return line[marker.end() :] if (marker := _MARKER.match(line)) else line


@dataclass
class _OpenList:
    introduction: Introduction
    own_style: str
    """How the introducing line is itself numbered."""
    group: Group | None
    """The list that markup puts under it."""
    first: str = ""
    last: str = ""

    def takes(self, line: str, group: Group | None) -> bool:
        if self.group:
            return group is self.group
        style = _style(line)
        if style and style == self.own_style:
            return False
        if not self.first:
            return bool(style or group) or self.introduction.text.endswith(_OPEN_ENDS)
        if wanted := _style(self.first):
            is_wrapped = not style and line[0].islower() and not _ENDS_SENTENCE.search(self.last)
            return style == wanted or is_wrapped or _is_below(style, wanted, self.own_style)
        if style:
            return False
        if _GOES_ON.search(self.last):
            return True
        if self.first[0].islower():
            return line[0].islower()
        return _is_phrase(self.first) and _is_phrase(line) and _has_stop(line) == _has_stop(self.first)


@per_document
def _items(document: Document) -> dict[int, Item]:
    """By where each one's line starts."""
    items: dict[int, Item] = {}
    open_lists: list[_OpenList] = []
    labels: tuple[str, ...] = ()
    for start, end in document.lines(0, len(document.text)):
        line, group = document.text[start:end], document.group_at(start)
        under = document.span_at(start).labels if document.spans else ()
        if (group and group.kind != "list") or not (group or under == labels):
            open_lists.clear()
        if group and group.kind != "list":
            continue
        labels = under if not group else labels
        while open_lists and not open_lists[-1].takes(line, group):
            open_lists.pop()
        if open_lists:
            innermost = open_lists[-1]
            innermost.first, innermost.last = innermost.first or line, line
            items[start] = _item(line, open_lists[-_DEEPEST:])
        if opened := _opened(document, start, end):
            open_lists.append(opened)
    return items


def _opened(document: Document, start: int, end: int) -> _OpenList | None:
    line, below = document.text[start:end], document.group_at(end + 1)
    group = below if below and below.start == end + 1 else None
    is_numbered = _MARKER.match(document.text, end + 1)
    is_listed = below or is_numbered
    if not line.strip() or not (line.endswith(_OPEN_ENDS) or is_listed):
        return None
    sentences = sentence_spans(document.text, start, end)
    # A proviso may stand between the introduction and its items.
    for first, last in reversed(sentences[-2 if is_numbered else -1 :]):
        text = without_marker(document.text[first:last])
        is_unfinished = last == end and not _has_stop(text) and not _GOES_ON.search(text)
        if text.endswith(_OPEN_ENDS) or (
            is_listed
            and (_POINTS_AHEAD.search(_ASIDE.sub("", text)) or (is_unfinished and group))
            and (denies_its_items(text) or is_numbered)
        ):
            return _OpenList(Introduction(first, last, text), _style(line), group)
    return None


def _item(line: str, open_lists: list[_OpenList]) -> Item:
    own = without_marker(line)
    if not own:
        return Item()
    binding = [each for each in open_lists if _binds(each, line)]
    return Item(tuple(each.introduction for each in binding or open_lists[-1:]), bool(binding))


def _binds(opened: _OpenList, line: str) -> bool:
    introduction, own = opened.introduction.text, without_marker(line)
    if denies_its_items(introduction):
        return not _POINTS_AHEAD.search(introduction) or _is_phrase(own)
    # What markup calls a list has its introduction as a label, which is enough unless the sentence runs on.
    if opened.group and _POINTS_AHEAD.search(introduction):
        return False
    # A command after a colon has no capital either.
    is_clause = own != line or _GOES_ON.search(own) or _has_stop(own)
    return bool(own[0].islower() and is_clause) or (is_unspaced(own) and not opened.group and _is_phrase(own))


def _is_phrase(line: str) -> bool:
    """Whether it is no sentence with a subject of its own."""
    if not _ENDS_SENTENCE.search(line) or line[0].islower():
        return True
    return bool(_ENDS_PHRASE.search(line)) if is_unspaced(line) else not subject_span(line)


def _has_stop(line: str) -> bool:
    return line.endswith((".", "。"))


def _style(line: str) -> str:
    """The same for all the markers of one level. Empty without a marker."""
    marker = _MARKER.match(line)
    if not marker:
        return ""
    if not (count := marker["count"]):
        return marker["bullet"] or ("①" if marker["circled"] else "1" + ".1" * marker["clause"].count("."))
    if count.isdecimal():
        kind = "1"
    elif count.isascii():
        kind = "A" if count.isupper() else "i" if set(count) <= set("ivx") else "a"
    else:
        kind = "numeral" if count[0].isnumeric() else "syllable"
    return f"({kind})" if marker["close"] in ")）" else f"{kind}."


def _is_below(style: str, wanted: str, outer: str) -> bool:
    """Whether this style numbers the parts of an item, or is the `(i)` that follows `(h)`."""
    lower = ("(i)", "i.", "syllable.", "(syllable)", *(("(a)", "a.") if "1" in wanted else ()))
    return style in lower and style != outer
