"""Lists and tables, each watched whole: the items that were added, removed and changed."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz, process

from citewatch.models.changes import Change, StandingClaim
from citewatch.models.parts import Group
from citewatch.tasks.answer.quotes import quote_at
from citewatch.tasks.answer.rows import rows_like
from citewatch.tasks.compare.meaning import is_respelled
from citewatch.tasks.compare.noise import is_in_advert, without_noise, wording
from citewatch.tasks.compare.page import PageSentence, PageVersion
from citewatch.tasks.compare.rows import cell_values, cells_of, row_name
from citewatch.tasks.compare.standing import TrackedClaim, track
from citewatch.tasks.compare.versions import Versions
from citewatch.text.concepts import key_terms
from citewatch.text.questions import Question

_ALIKE = 75
_MOST_PAIRS_COMPARED = 250_000
_LONGEST_LEAD_IN = 400
_ITEM_NAME = re.compile(r".+?(?=: |：|\. | [-–—] | \(|$)")


class WatchedList(NamedTuple):
    url: str
    group: Group
    asked: Question
    is_filtered: bool = False
    """Only the rows that the question singles out count."""


def list_of(tracked: TrackedClaim, page: PageVersion, stands_for: str | None) -> WatchedList | None:
    group = page.document.group_at(tracked.claim.start)
    return (
        WatchedList(tracked.claim.url, group, tracked.statement.asked, stands_for == "rows")
        if group
        else None
    )


def items_of(watched: WatchedList, versions: Versions) -> Collection[PageSentence]:
    page = versions.now.get(watched.url)
    if page is None:
        return versions.before[watched.url].lines(watched.group)
    return _singled_out(watched, page, watched.group, versions) or page.lines(watched.group)


def lists_asked_for(asked: Question, url: str, page: PageVersion) -> list[WatchedList]:
    """Those whose headings, opening line and headers have most of the question's words.

    Words of the page's title or address are true of all its lists, so they choose none over another.
    """
    document = page.document
    choosing = asked.topic - key_terms(f"{document.title or ''} {url}", asked.language)
    fits = {}
    for group in document.groups:
        if group.kind == "code":
            continue
        above = (
            document.text[max(0, group.start - _LONGEST_LEAD_IN) : group.start].rstrip().rpartition("\n")[2]
        )
        first = document.text[group.start : group.end].partition("\n")[0]
        headers = list(cells_of(first)) if group.kind == "table" else []
        named = key_terms("\n".join([*page.labels_at(group.start), above, *headers]), asked.language)
        if named & asked.topic:
            fits[group] = len(named & choosing)
    return [WatchedList(url, group, asked) for group, fit in fits.items() if fit == max(fits.values())]


def compare_lists(
    standing: Sequence[WatchedList], found: Sequence[WatchedList], versions: Versions
) -> tuple[list[Change], list[WatchedList]]:
    """`standing` are in the earlier versions. `found` and those returned are in this run's, where it has one."""
    changes: list[Change] = []
    watched: dict[tuple[str, Group], WatchedList] = {}
    for each in standing:
        old, page = versions.before[each.url], versions.now.get(each.url)
        if page is None:
            first = old.lines(each.group)[0]
            changes.append(versions.change("unreachable", each.url, before=first, of="item"))
            watched[each.url, each.group] = each
            continue
        group = _counterpart(each.group, old, page)
        changes += _differences(each, each.group, group, versions)
        if group:
            watched[each.url, group] = each._replace(group=group)
    for each in found:
        if (each.url, each.group) in watched:
            continue
        # Another site's list has the same items in other words, so one that a search turns up is no news.
        pages = {other.url for other in standing if other.asked == each.asked}
        if pages and each.url not in pages | versions.given:
            continue
        earlier = versions.before.get(each.url)
        before = _counterpart(each.group, versions.now[each.url], earlier) if earlier else None
        if versions.has_baseline and (earlier or not pages):
            changes += _differences(each, before, each.group, versions)
        watched[each.url, each.group] = each
    return _without_moves(changes), list(watched.values())


def as_claim(watched: WatchedList, versions: Versions) -> StandingClaim:
    """Its first line, which stands for it in the baseline."""
    source = versions.sources.get(watched.url)
    page = versions.now[watched.url] if source else versions.before[watched.url]
    first = page.lines(watched.group)[0]
    claim = StandingClaim(url=watched.url, quote=page.text_of(first), start=first.start, link=watched.url)
    if source:
        claim = track(watched.url, source, page, first, [watched.asked]).claim
    return claim.replace(stands_for="rows" if watched.is_filtered else "list")


def _counterpart(group: Group, page: PageVersion, other: PageVersion) -> Group | None:
    """The list of `other` with most of the same items, or else the only one under the same heading."""

    def names(version: PageVersion, each: Group) -> set[str]:
        return {_name(version.text_of(line), each) for line in version.lines(each)}

    def section(version: PageVersion, each: Group) -> list[str]:
        return [label for label in version.document.context_at(each.start) if label != each.label]

    own, place = names(page, group), section(page, group)
    fits = {}
    for each in other.document.groups:
        theirs, is_in_place = names(other, each), section(other, each) == place
        shared = len(own & theirs) / len(own | theirs)
        if is_in_place and each.kind == group.kind and (shared or each.label == group.label):
            fits[each] = (shared + 0.5 + 0.25 * (each.label == group.label), -abs(each.start - group.start))
        # The same rows under another heading are another table, if that was there too.
        elif shared >= 0.3 and not any(
            section(page, twin) == section(other, each) for twin in page.document.groups if twin != group
        ):
            fits[each] = (shared, -abs(each.start - group.start))
    return max(fits, key=fits.__getitem__, default=None)


def _name(line: str, group: Group) -> str:
    named = None if group.kind == "table" else _ITEM_NAME.match(line)
    return wording(named[0]) if named else row_name(line)


def _differences(
    watched: WatchedList, before: Group | None, after: Group | None, versions: Versions
) -> Iterator[Change]:
    url, asked = watched.url, watched.asked
    page = versions.now[url]
    old = versions.before.get(url, page)
    if before and old.document.content_sha256 == page.document.content_sha256:
        return
    was, now = _items(old, before, asked), _items(page, after, asked)
    counts = _singled_out(watched, old, before, versions), _singled_out(watched, page, after, versions)
    for one, other in _paired(_lacking(was, now), _lacking(now, was), after or before or watched.group):
        if watched.is_filtered and any(counts) and not (one in counts[0] or other in counts[1]):
            continue
        if one and other:
            is_row = watched.group.kind == "table" and cell_values(was[one]) == cell_values(now[other])
            if not (is_row or is_respelled(was[one], now[other])):
                yield versions.change("revised", url, before=one, after=other, of="item")
        # Without a list on one side, its lines may only have lost or gained their markup.
        elif one and (after or one.wording not in page.line_wordings):
            yield versions.change("withdrawn", url, before=one, of="item")
        elif other and (before or old is page or other.wording not in old.line_wordings):
            yield versions.change("added", url, after=other, of="item")


def _items(page: PageVersion, group: Group | None, asked: Question) -> dict[PageSentence, str]:
    """Each line, to its text without noise."""
    lines = (
        line
        for line in (page.lines(group) if group else [])
        if not is_in_advert(page.document.text, line.start)
    )
    return {line: without_noise(page.text_of(line), asked) for line in lines}


def _lacking(items: dict[PageSentence, str], others: dict[PageSentence, str]) -> dict[PageSentence, str]:
    spare = Counter(map(wording, others.values()))
    lacking = {}
    for line, text in items.items():
        spare[wording(text)] -= 1
        if spare[wording(text)] < 0:
            lacking[line] = text
    return lacking


def _paired(
    gone: dict[PageSentence, str], new: dict[PageSentence, str], group: Group
) -> Iterator[tuple[PageSentence | None, PageSentence | None]]:
    """By their names first. Of the rest, those that are alike."""
    named: dict[str, list[PageSentence]] = {}
    for line, text in gone.items():
        named.setdefault(_name(text, group), []).append(line)
    unmatched = []
    for line, text in new.items():
        if twins := named.get(_name(text, group)):
            twin = max(twins[:50], key=lambda each: fuzz.ratio(each.wording, line.wording))
            twins.remove(twin)
            yield twin, line
        else:
            unmatched.append(line)
    left = {line: _name(gone[line], group) for lines in named.values() for line in lines}
    can_compare = len(left) * len(unmatched) <= _MOST_PAIRS_COMPARED
    for line in unmatched:
        name = _name(new[line], group)
        alike = (
            process.extractOne(name, left, scorer=fuzz.ratio, score_cutoff=_ALIKE) if can_compare else None
        )
        # `Node.js 16` is not `Node.js 10` renamed, though `Git 2.55` may be what became of `Git 2.54`.
        if alike and (group.kind != "table" or re.findall(r"\d+", name) == re.findall(r"\d+", alike[0])):
            del left[alike[2]]
            yield alike[2], line
        else:
            yield None, line
    yield from ((line, None) for line in left)


def _singled_out(
    watched: WatchedList, page: PageVersion, group: Group | None, versions: Versions
) -> set[PageSentence]:
    if not (watched.is_filtered and group):
        return set()
    asked, lines = watched.asked, page.lines(group)
    best = max(lines, key=lambda line: len(asked.topic & key_terms(page.text_of(line), asked.language)))
    source = versions.sources[watched.url].replace(document=page.document)
    spans = {
        (row.start, row.end) for row in rows_like(quote_at(source, best.start, best.end, score=0), asked.text)
    }
    return {line for line in lines if (line.start, line.end) in spans}


def _without_moves(changes: list[Change]) -> list[Change]:
    """An item that goes from one watched list to another under the same heading has only been reordered."""

    def key(change: Change) -> tuple[str, ...]:
        return change.url, wording(change.before or change.after or ""), *change.context

    added, gone = ({key(each) for each in changes if each.kind == kind} for kind in ("added", "withdrawn"))
    return [each for each in changes if each.kind == "revised" or key(each) not in added & gone]
