"""Lists and tables, each watched whole: the items that were added, removed and changed."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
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
from citewatch.tasks.paged import Page, parts_of, series_of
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
    url: str
    line: PageSentence
    name: str
    text: str
    """Without its noise. Of a row, only the values."""


class _Listing(NamedTuple):
    """One version of a list, on each of its pages that was read."""

    parts: Sequence[tuple[str, Group]] = ()
    lacks_start: bool = False
    lacks_end: bool = False


def compare_lists(
    standing: Sequence[WatchedList], found: Sequence[WatchedList], versions: Versions
) -> tuple[list[Change], list[WatchedList]]:
    """`standing` are in the earlier versions. `found` and those returned are in this run's, where it has one."""
    changes: list[Change] = []
    watched: dict[tuple[str, Group], WatchedList] = {}
    compared: set[tuple[str, Group]] = set()
    for held in standing:
        if (held.url, held.group) in compared:
            continue
        before = _listing(held.url, held.group, versions.before, versions)
        after = _later(before, versions)
        compared.update(before.parts if len(before.parts) > 1 else ())
        # A list that has shrunk no longer leads to its last page.
        is_whole = after.parts and not (after.lacks_start or after.lacks_end)
        unread = [] if is_whole else [(url, group) for url, group in before.parts if url not in versions.now]
        for url, group in unread:
            changes.append(
                versions.change("unreachable", url, before=versions.before[url].lines(group)[0], of="item")
            )
        if len(unread) < len(before.parts):
            changes += _differences(held, before, after, versions, {url for url, _ in unread})
        watched |= {
            (url, group): held._replace(url=url, group=group) for url, group in [*after.parts, *unread]
        }
    for new in found:
        # Another site's list has the same items in other words, so one that a search turns up is no news.
        pages = {held.url for held in standing if held.asked == new.asked}
        if (new.url, new.group) in watched or (pages and new.url not in pages | versions.given):
            continue
        earlier, after = versions.before.get(new.url), _listing(new.url, new.group, versions.now, versions)
        if versions.baseline and (earlier or not pages):
            same = _counterpart(new.group, versions.now[new.url], earlier) if earlier else None
            if (new.url, same) in compared:
                continue
            before = _listing(new.url, same, versions.before, versions) if same else _Listing()
            changes += _differences(new, before, after, versions)
        watched |= {(url, group): new._replace(url=url, group=group) for url, group in after.parts}
    return _without_moves(changes), list(watched.values())


def _listing(url: str, group: Group, version: Mapping[str, PageVersion], versions: Versions) -> _Listing:
    alone = _Listing([(url, group)])
    if not any(each.document.pager for each in version.values()):
        return alone
    known = {
        key: Page(key, versions.read[key].url if key in versions.read else key, each.document)
        for key, each in version.items()
    }
    series = series_of(known[url], known)
    if (parts := parts_of(group, known[url], series)) is None:
        return alone
    return _Listing(
        [(page.key, own) for page, own in parts], series.before is not None, series.after is not None
    )


def _later(before: _Listing, versions: Versions) -> _Listing:
    for url, earlier in before.parts:
        page = versions.now.get(url)
        if page and (group := _counterpart(earlier, versions.before[url], page)):
            return _listing(url, group, versions.now, versions)
    return _Listing()


def as_claim(watched: WatchedList, versions: Versions) -> StandingClaim:
    """Its first line, which stands for it in the baseline."""
    url, page = watched.url, _latest(watched, versions)
    first = page.lines(watched.group)[0]
    claim = StandingClaim(url=url, quote=page.text_of(first), start=first.start, link=url)
    if url in versions.read:
        claim = track(url, page, first[:2], [watched.asked], versions).claim
    return claim.replace(stands_for="rows" if watched.is_filtered else "list")


def list_answers(lists: Sequence[WatchedList], versions: Versions) -> dict[StandingAnswer, list[str]]:
    """One for each part of the question, with the items of all its lists."""
    answers: dict[str, StandingAnswer] = {}
    items: dict[str, list[str]] = {}
    rows = [_singled_out(each, _latest(each, versions), each.group, versions) for each in lists]
    filtered = {each.asked.text for each, own in zip(lists, rows, strict=True) if own}
    for watched, own in zip(lists, rows, strict=True):
        page, part = _latest(watched, versions), watched.asked.text
        # Of a table that runs over several pages, one may have none of the rows that are asked for.
        is_filtered = own or (watched.is_filtered and part in filtered and page.document.pager)
        lines = sorted(own) if is_filtered else page.lines(watched.group)
        items.setdefault(part, []).extend(map(page.text_of, lines))
        answers.setdefault(
            part, StandingAnswer(question=part, confidence=None, claim=as_claim(watched, versions))
        )
    return {answer.replace(items=len(items[part])): items[part] for part, answer in answers.items()}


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
    watched: WatchedList, before: _Listing, after: _Listing, versions: Versions, unread: Collection[str] = ()
) -> Iterator[Change]:
    """An item that only moves to another page, or to or from one that was not read, has not changed."""
    was, now = _items(versions.before, before, watched.asked), _items(versions.now, after, watched.asked)
    counted = (
        _counted(watched, versions.before, before, versions),
        _counted(watched, versions.now, after, versions),
    )
    was, now = _within(was, now, after), _within(now, was, before)
    is_table = watched.group.kind == "table"
    for one, other in _paired(_lacking(was, now), _lacking(now, was), is_table=is_table):
        if any(counted) and not ((one and one[:2] in counted[0]) or (other and other[:2] in counted[1])):
            continue
        if one and other:
            if not is_respelled(one.text, other.text):
                yield _revised(one, other, versions)
        # Without a list on one side, its lines may only have lost or gained their markup.
        elif one and one.url not in unread and (after.parts or not _has_line(versions.now, one)):
            yield versions.change("withdrawn", one.url, before=one.line, of="item")
        elif other and (before.parts or not _has_line(versions.before, other)):
            yield versions.change("added", other.url, after=other.line, of="item")


def _within(items: list[_Item], others: list[_Item], theirs: _Listing) -> list[_Item]:
    """Without those that lie past an end at which the other version was cut."""
    names = {other.name for other in others}
    shared = [place for place, item in enumerate(items) if item.name in names]
    if not shared:
        return items
    return items[shared[0] if theirs.lacks_start else 0 : shared[-1] + 1 if theirs.lacks_end else None]


def _revised(one: _Item, other: _Item, versions: Versions) -> Change:
    if one.url == other.url:
        return versions.change("revised", one.url, before=one.line, after=other.line, of="item")
    earlier = versions.change("revised", one.url, before=one.line, of="item")
    return versions.change("revised", other.url, after=other.line, of="item").replace(
        row=None,
        before=earlier.before,
        before_passage=earlier.before_passage,
        before_retrieval_id=earlier.before_retrieval_id,
    )


def _has_line(version: Mapping[str, PageVersion], item: _Item) -> bool:
    return item.url in version and item.line.wording in version[item.url].line_wordings


def _counted(
    watched: WatchedList, version: Mapping[str, PageVersion], listing: _Listing, versions: Versions
) -> set[tuple[str, PageSentence]]:
    return {
        (url, line)
        for url, group in listing.parts
        for line in _singled_out(watched._replace(url=url), version[url], group, versions)
    }


def _items(version: Mapping[str, PageVersion], listing: _Listing, asked: Question) -> list[_Item]:
    items = []
    for url, group in listing.parts:
        page = version[url]
        for line in page.lines(group):
            if not is_in_advert(page.document.text, line.start):
                text = without_noise(page.text_of(line), asked)
                values = [cell.value for cell in cells_in(page.document, line.start, line.end)]
                # A column may be renamed, and a header such as `Updated` may make its cell a stamp.
                kept = (without_noise(value, asked) for value in values)
                text = " | ".join(value for value in kept if wording(value) in wording(text)) or text
                items.append(_Item(url, line, _name(page, line), text))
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
