"""Lists and tables, each watched whole: the items that were added, removed and changed."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz, process

from citewatch.judge.fact import is_respelled
from citewatch.models.changes import Change, StandingAnswer, StandingClaim
from citewatch.models.parts import Group
from citewatch.tasks.answer.quotes import quote_at
from citewatch.tasks.answer.rows import rows_like
from citewatch.tasks.compare.claims import track
from citewatch.tasks.compare.noise import is_in_advert, without_noise
from citewatch.tasks.compare.page import PageSentence, PageVersion, pattern_of
from citewatch.tasks.compare.versions import Versions
from citewatch.text.concepts import key_terms
from citewatch.text.questions import Question
from citewatch.text.statements import cells_in
from citewatch.text.wording import wording

_ALIKE = 75
_MOST_PAIRS_COMPARED = 250_000
_ITEM_NAME = re.compile(r".+?(?=: |：|\. | [-–—] | \(|$)")


class WatchedList(NamedTuple):
    url: str
    group: Group
    asked: Question
    is_filtered: bool = False
    """Only the rows that the question singles out count."""


class _Item(NamedTuple):
    line: PageSentence
    name: str
    text: str
    """Without its noise. Of a row, only the values."""


def compare_lists(
    standing: Sequence[WatchedList], found: Sequence[WatchedList], versions: Versions
) -> tuple[list[Change], list[WatchedList]]:
    """`standing` are in the earlier versions. `found` and those returned are in this run's, where it has one."""
    changes: list[Change] = []
    watched: dict[tuple[str, Group], WatchedList] = {}
    for held in standing:
        old, page = versions.before[held.url], versions.now.get(held.url)
        group = _counterpart(held.group, old, page) if page else held.group
        if page:
            changes += _differences(held, held.group, group, versions)
        else:
            changes.append(
                versions.change("unreachable", held.url, before=old.lines(held.group)[0], of="item")
            )
        if group:
            watched[held.url, group] = held._replace(group=group)
    for new in found:
        # Another site's list has the same items in other words, so one that a search turns up is no news.
        pages = {held.url for held in standing if held.asked == new.asked}
        if (new.url, new.group) in watched or (pages and new.url not in pages | versions.given):
            continue
        earlier = versions.before.get(new.url)
        if versions.baseline and (earlier or not pages):
            before = _counterpart(new.group, versions.now[new.url], earlier) if earlier else None
            changes += _differences(new, before, new.group, versions)
        watched[new.url, new.group] = new
    return _without_moves(changes), list(watched.values())


def as_claim(watched: WatchedList, versions: Versions) -> StandingClaim:
    """Its first line, which stands for it in the baseline."""
    url, page = watched.url, _latest(watched, versions)
    first = page.lines(watched.group)[0]
    claim = StandingClaim(url=url, quote=page.text_of(first), start=first.start, link=url)
    if url in versions.read:
        claim = track(url, page, first[:2], [watched.asked], versions).claim
    return claim.replace(stands_for="rows" if watched.is_filtered else "list")


def list_answers(lists: Sequence[WatchedList], versions: Versions) -> list[StandingAnswer]:
    """One for each part of the question, with the number of items in all its lists."""
    answers: dict[str, StandingAnswer] = {}
    for watched in lists:
        page, part = _latest(watched, versions), watched.asked.text
        count = len(_singled_out(watched, page, watched.group, versions) or page.lines(watched.group))
        first = StandingAnswer(question=part, confidence=None, claim=as_claim(watched, versions))
        held = answers.get(part, first)
        answers[part] = held.replace(items=(held.items or 0) + count)
    return list(answers.values())


def _latest(watched: WatchedList, versions: Versions) -> PageVersion:
    return versions.now.get(watched.url) or versions.before[watched.url]


def _counterpart(group: Group, page: PageVersion, other: PageVersion) -> Group | None:
    """The list of `other` with most of the same items, or else the only one under the same heading."""

    def names(version: PageVersion, listed: Group) -> set[str]:
        return {_name(version, line) for line in version.lines(listed)}

    def section(version: PageVersion, listed: Group) -> list[str]:
        return [label for label in version.document.context_at(listed.start) if label != listed.label]

    if page.is_same_as(other):
        return group
    own, place = names(page, group), section(page, group)
    fits = {}
    for listed in other.document.groups:
        theirs, is_in_place = names(other, listed), section(other, listed) == place
        shared, nearness = len(own & theirs) / len(own | theirs), -abs(listed.start - group.start)
        if is_in_place and listed.kind == group.kind and (shared or listed.label == group.label):
            fits[listed] = (shared + 0.5 + 0.25 * (listed.label == group.label), nearness)
        # The same rows under another heading are another table, if that was there too.
        elif shared >= 0.3 and not any(
            section(page, twin) == section(other, listed) for twin in page.document.groups if twin != group
        ):
            fits[listed] = (shared, nearness)
    return max(fits, key=fits.__getitem__, default=None)


def _name(page: PageVersion, line: PageSentence) -> str:
    named = _ITEM_NAME.match(page.text_of(line))
    return page.row_name(line.start) or (wording(named[0]) if named else line.wording)


def _differences(
    watched: WatchedList, before: Group | None, after: Group | None, versions: Versions
) -> Iterator[Change]:
    url, page = watched.url, versions.now[watched.url]
    old = versions.before.get(url, page)
    was, now = _items(old, before, watched.asked), _items(page, after, watched.asked)
    counted = _singled_out(watched, old, before, versions), _singled_out(watched, page, after, versions)
    is_table = watched.group.kind == "table"
    for one, other in _paired(_lacking(was, now), _lacking(now, was), is_table=is_table):
        if any(counted) and not ((one and one.line in counted[0]) or (other and other.line in counted[1])):
            continue
        if one and other:
            if not is_respelled(one.text, other.text):
                yield versions.change("revised", url, before=one.line, after=other.line, of="item")
        # Without a list on one side, its lines may only have lost or gained their markup.
        elif one and (after or one.line.wording not in page.line_wordings):
            yield versions.change("withdrawn", url, before=one.line, of="item")
        elif other and (before or old is page or other.line.wording not in old.line_wordings):
            yield versions.change("added", url, after=other.line, of="item")


def _items(page: PageVersion, group: Group | None, asked: Question) -> list[_Item]:
    items = []
    for line in page.lines(group) if group else ():
        if not is_in_advert(page.document.text, line.start):
            text = without_noise(page.text_of(line), asked)
            values = [cell.value for cell in cells_in(page.document, line.start, line.end)]
            # A column may be renamed, and a header such as `Updated` may make its cell a stamp.
            kept = (without_noise(value, asked) for value in values)
            text = " | ".join(value for value in kept if wording(value) in wording(text)) or text
            items.append(_Item(line, _name(page, line), text))
    return items


def _lacking(items: list[_Item], others: list[_Item]) -> list[_Item]:
    spare, lacking = Counter(wording(other.text) for other in others), []
    for item in items:
        spare[wording(item.text)] -= 1
        if spare[wording(item.text)] < 0:
            lacking.append(item)
    return lacking


def _paired(
    gone: list[_Item], new: list[_Item], *, is_table: bool
) -> Iterator[tuple[_Item | None, _Item | None]]:
    """By their names first. Of the rest, those whose names have mostly the same words."""
    named: dict[str, list[_Item]] = {}
    for item in gone:
        named.setdefault(item.name, []).append(item)
    unmatched = []
    for item in new:
        if twins := named.get(item.name):
            twin = max(twins[:50], key=lambda old: fuzz.ratio(old.text, item.text))
            twins.remove(twin)
            yield twin, item
        else:
            unmatched.append(item)
    left = {item: item.name for twins in named.values() for item in twins}
    can_compare = len(left) * len(unmatched) <= _MOST_PAIRS_COMPARED
    for item in unmatched:
        old = process.extractOne(item.name, left, scorer=fuzz.ratio)[2] if left and can_compare else None
        # The row `Node.js 16` is not `Node.js 10` renamed, though the item `Git 2.55` is what became of `Git 2.54`.
        names = [
            (name if is_table else pattern_of(name)).split() for name in (item.name, old.name if old else "")
        ]
        if old and (is_respelled(old.text, item.text) or fuzz.ratio(*names) >= _ALIKE):
            del left[old]
            yield old, item
        else:
            yield None, item
    yield from ((item, None) for item in left)


def _singled_out(
    watched: WatchedList, page: PageVersion, group: Group | None, versions: Versions
) -> set[PageSentence]:
    if not (watched.is_filtered and group and watched.url in versions.read):
        return set()
    asked, lines = watched.asked, page.lines(group)
    best = max(lines, key=lambda line: len(asked.topic & key_terms(page.text_of(line), asked.language)))
    rows = rows_like(quote_at(versions.source(watched.url, page), best.start, best.end, score=0), asked.text)
    return {page.sentence(row.start, row.end) for row in rows}.intersection(lines)


def _without_moves(changes: list[Change]) -> list[Change]:
    """An item that goes from one watched list to another under the same heading has only been reordered."""

    def key(change: Change) -> tuple[str, ...]:
        return change.url, wording(change.before or change.after or ""), *change.context

    added, gone = (
        {key(change) for change in changes if change.kind == kind} for kind in ("added", "withdrawn")
    )
    return [change for change in changes if change.kind == "revised" or key(change) not in added & gone]
