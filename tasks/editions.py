"""Which pages are old versions of others, going by their canonical links and their banners."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from citewatch.models.document import Document, Source
from citewatch.models.urls import page_url, web_url
from citewatch.tasks.answer.time_and_version import asks_of_the_past
from citewatch.text.questions import Question

# A whole step of a path, a parameter's value or a host's first label.
_VERSION = re.compile(
    r"(?:(?<=[/=])|^)(?:(?:[a-z]{1,12}[-_]|v|r)?(?P<number>\d{1,4}(?:[._]\d{1,4}){0,3})(?:\.x)?"
    r"|stable|latest|current|dev|devel|next|nightly|main|master|old|legacy|archive)(?=[/&]|\.[a-z]+\.|$)",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?<![\d.])\d{1,4}(?:\.\d{1,4}){0,3}")
_ENDING = re.compile(r"(?:/index)?(?:\.html?)?/?$")
_LEFT_OVER = re.compile(r"[?&]\w+=(?=&|$)|^\.|(?<=/)/")

Number = tuple[int, ...]


class Versioned(NamedTuple):
    """An address, taken apart where it names a version."""

    before: str
    version: str
    after: str
    number: Number

    @property
    def without_version(self) -> str:
        return _ENDING.sub("", _LEFT_OVER.sub("", self.before + self.after))


def current_address(url: str, document: Document) -> str | None:
    """Where the page says that its current version is, if it is not that itself."""
    if not (edition := document.edition):
        return None
    own = readings(url)
    hrefs = [edition.canonical, *edition.links]
    targets = [page_url(found.href) for href in hrefs if href and (found := web_url(href, url))]
    others = [target for target in targets if _bare(target) != _bare(url)]
    for target in others:
        pairs = _alike(own, readings(target))
        # A list's second page may name the first as canonical.
        if any(_may_be_newer(theirs, ours) for ours, theirs in pairs) and (
            edition.is_old or not document.pager
        ):
            return target
    # A banner's other links lead to a home page or to release notes.
    name = _bare(url).rpartition("/")[2]
    return next((each for each in others if edition.is_old and _bare(each).rpartition("/")[2] == name), None)


def is_old(url: str, document: Document) -> bool:
    return bool(document.edition and (document.edition.is_old or current_address(url, document)))


def is_asked_for(question: Question, url: str, title: str | None = None) -> bool:
    """Whether the question names the version of that page, or is about how things were."""
    named = [_number(text) for text in _NUMBER.findall(question.text)]
    own = [each.number for each in readings(url) if each.number]
    own += map(_number, _NUMBER.findall(title or ""))
    is_named = any(one[: len(other)] == other[: len(one)] for one in named for other in own)
    return is_named or (not named and asks_of_the_past(question))


def older_versions(question: Question, sources: Sequence[Source]) -> dict[str, str]:
    """From the retrieval id of each page that a later version among `sources` replaces, to that one's address."""
    old = {each.retrieval.url for each in sources if is_old(each.retrieval.url, each.document)}
    if not old:
        return {}
    by_address = {_bare(url): each.retrieval.url for each in sources for url in _addresses(each)}
    versions: dict[str, list[tuple[str, Versioned]]] = {}
    for url in (each.retrieval.url for each in sources):
        for reading in readings(url):
            versions.setdefault(reading.without_version, []).append((url, reading))
    found = {}
    for source in sources:
        url, document = source.retrieval.url, source.document
        if url not in old or is_asked_for(question, url, document.title):
            continue
        named = by_address.get(_bare(current_address(url, document) or ""))
        later = [
            other
            for ours in readings(url)
            for other, theirs in versions[ours.without_version]
            if (other not in old and _may_be_newer(theirs, ours)) or theirs.number > ours.number > ()
        ]
        if named and named != url and named not in old:
            later.insert(0, named)
        if later:
            found[source.retrieval.retrieval_id] = min(later, key=old.__contains__)
    return found


def readings(url: str) -> list[Versioned]:
    """One for each step that may be a version, and one that takes it to name none."""
    bare = _bare(url)
    found = [
        Versioned(bare[: each.start()], each[0], bare[each.end() :], _number(each["number"] or ""))
        for each in _VERSION.finditer(bare)
        # A bare number at the end of a path is that of an article, an issue or a page.
        if not (each[0].isdecimal() and each.end() == len(bare) and bare[each.start() - 1] == "/")
    ]
    return [*found, Versioned(bare, "", "", ())]


def _alike(ours: list[Versioned], theirs: list[Versioned]) -> list[tuple[Versioned, Versioned]]:
    return [(one, other) for one in ours for other in theirs if one.without_version == other.without_version]


def _may_be_newer(theirs: Versioned, ours: Versioned) -> bool:
    if not ours.version or ours.version == theirs.version:
        return False
    return not (theirs.number and ours.number) or theirs.number > ours.number


def _addresses(source: Source) -> tuple[str, ...]:
    return source.retrieval.url, source.retrieval.requested_url, *source.retrieval.redirects


def _bare(url: str) -> str:
    return _ENDING.sub("", url.partition("://")[2].removeprefix("www."))


def _number(text: str) -> Number:
    return tuple(map(int, re.findall(r"\d+", text)))
