"""A list or table that runs over several pages: which pages those are, and where it lies on each."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from citewatch import lang
from citewatch.models.document import Document, Source
from citewatch.models.parts import Group
from citewatch.models.urls import page_url, web_url

_PAGE_NUMBER = lang.pattern(r"<pager.page>|[\d\W_]", re.IGNORECASE)
_MOST_LISTS = 20


class Page(NamedTuple):
    key: str
    """What its caller knows it by."""
    url: str
    document: Document

    def neighbour(self, side: str) -> str | None:
        """The address of the `previous` or `next` page. Empty if there is one, and no link to it on this site."""
        href = getattr(self.document.pager, side, None)
        if not href:
            return href
        own, target = web_url(self.url), web_url(href, self.url)
        is_on_site = own and target and own.host.removeprefix("www.") == target.host.removeprefix("www.")
        return page_url(target.href) if target and is_on_site else ""


class Series(NamedTuple):
    pages: list[Page]
    before: str | None = None
    """As `Page.neighbour` gives it: the page before the first, if there is one that was not read."""
    after: str | None = None

    @property
    def is_cut(self) -> bool:
        return self.before is not None or self.after is not None


def pages_by_url(sources: Iterable[Source]) -> dict[str, Page]:
    """Under each address that leads to it. The key is its retrieval's id."""
    found: dict[str, Page] = {}
    for source in sources:
        read = source.retrieval
        for url in (read.url, read.requested_url, *read.redirects):
            found.setdefault(url, Page(read.retrieval_id, read.url, source.document))
    return found


def series_of(page: Page, known: Mapping[str, Page]) -> Series:
    """The pages that were read on both sides of it, in order."""
    # The first page often has two addresses, and the second links back to the one that was not read.
    led_from = {
        known[url].key: each for each in known.values() if (url := each.neighbour("next")) and url in known
    }
    pages, seen = [page], {page.document.text}
    ends: dict[str, str | None] = {}
    for side in ("next", "previous"):
        last = page
        while True:
            url = last.neighbour(side)
            other = (led_from.get(last.key) if side == "previous" else None) or known.get(url or "")
            if other is None:
                ends[side] = url
                break
            if other.document.text in seen or not _is_sequel(last.document, other.document):
                # A numbered page that led to some other, or to itself again, has a neighbour that we lack.
                pager = last.document.pager
                ends[side] = "" if url and pager and pager.is_numbered and other.key != last.key else None
                break
            seen.add(other.document.text)
            pages.insert(len(pages) if side == "next" else 0, other)
            last = other
    return Series(pages, ends["previous"], ends["next"])


def parts_of(group: Group, page: Page, series: Series) -> list[tuple[Page, Group]] | None:
    """The list on each page that has some of it. None if it is the same on another, as a note beside the list is."""
    own = page.document.text[group.start : group.end]
    others = [each for each in series.pages if each.key != page.key]
    if any(own == _text(each.document, listed) for each in others for listed in each.document.groups):
        return None
    found = (
        (each, group if each.key == page.key else _counterpart(group, page.document, each.document))
        for each in series.pages
    )
    return [(each, listed) for each, listed in found if listed]


def _is_sequel(one: Document, other: Document) -> bool:
    """A link that looks like a pager's may yet lead to the next chapter, or to a home page."""
    if other.pager and other.pager.is_numbered:
        return True
    if _unnumbered(one.title or "") == _unnumbered(other.title or ""):
        return True
    is_alike = (one.pager and one.pager.is_numbered) or _headline(one) & _headline(other)
    return bool(is_alike) and any(_counterpart(group, one, other) for group in one.groups[:_MOST_LISTS])


def _counterpart(group: Group, own: Document, other: Document) -> Group | None:
    """Of the same kind and columns, under no heading that `group` lacks. Of several, the most alike."""
    repeated = {_text(own, listed) for listed in own.groups}
    headings, columns = _headings(own, group), _columns(own, group)
    alike = [
        listed
        for listed in other.groups
        if listed.kind == group.kind
        and _text(other, listed) not in repeated
        and _headings(other, listed) <= headings
        and (_columns(other, listed) & columns or not (columns and _columns(other, listed)))
    ]

    def fit(listed: Group) -> tuple[bool, int, int]:
        is_labelled_alike = _unnumbered(listed.label or "") == _unnumbered(group.label or "")
        return is_labelled_alike, len(_headings(other, listed)), listed.end - listed.start

    best = max(alike, key=fit, default=None)
    # Under one heading may stand two lists, of which only the other goes on.
    is_anothers = (
        best
        and best.label
        and best.label != group.label
        and any(listed.label == best.label for listed in own.groups)
    )
    return None if is_anothers else best


def _headings(document: Document, group: Group) -> set[str]:
    labels = (label for label in document.context_at(group.start) if label != group.label)
    return set(filter(None, map(_unnumbered, labels))) - _headline(document)


def _headline(document: Document) -> set[str]:
    """The heading over all of it, which may differ from page to page, as `A to E` does."""
    first, last = (span.labels[:1] for span in (document.spans[0], document.spans[-1]))
    return set(map(_unnumbered, first)) if first == last else set()


def _columns(document: Document, group: Group) -> set[tuple[str, ...]]:
    return {cell.headers for cell in document.row_at(group.start) if cell.headers}


def _text(document: Document, group: Group) -> str:
    return document.text[group.start : group.end]


def _unnumbered(text: str) -> str:
    return _PAGE_NUMBER.sub("", text).lower()
