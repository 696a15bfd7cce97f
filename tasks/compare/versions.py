"""The pages of a watch, before and now, by the URL under which each was requested."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

from citewatch.models.changes import Baseline, Change, ChangedRow, ChangeKind, Subject
from citewatch.models.document import Document, Source
from citewatch.models.parts import Body
from citewatch.models.report import Report
from citewatch.models.retrieval import Retrieval
from citewatch.models.search import Candidate
from citewatch.models.urls import page_url
from citewatch.tasks.cite import cite
from citewatch.tasks.compare.noise import is_outage_notice
from citewatch.tasks.compare.page import PageSentence, PageVersion, passage_around
from citewatch.text.statements import cells_in
from citewatch.text.wording import wording

_PAGES_IN_MEMORY = 64
_Span = PageSentence | tuple[int, int]


class _Pages(Mapping[str, PageVersion]):
    """A table may have thousands, so each is loaded when it is needed. One that is gone is left out."""

    def __init__(self, ids: Mapping[str, str], load: Callable[[str], PageVersion | None]) -> None:
        self.ids, self._load = dict(ids), load

    def __getitem__(self, url: str) -> PageVersion:
        if page := self._load(self.ids[url]):
            return page
        raise KeyError(url)

    def __iter__(self) -> Iterator[str]:
        return (url for url in self.ids if url in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)


class Versions:
    def __init__(
        self,
        baseline: Baseline | None,
        retrievals: Sequence[Retrieval],
        load: Callable[[str], Document | None],
        candidates: Sequence[Candidate] = (),
        read_body: Callable[[str], bytes | None] | None = None,
        earlier: Report | None = None,
    ) -> None:
        """`load` takes a document's id, and `read_body` the hash of a page's bytes. `earlier` set the baseline."""
        self.baseline, self.earlier, self._read_body = baseline, earlier, read_body
        self._reconverted: dict[str, Document] = {}
        self._visible: dict[str, str] = {}

        @lru_cache(_PAGES_IN_MEMORY)
        def page(document_id: str) -> PageVersion | None:
            document = self._reconverted.get(document_id) or load(document_id)
            return PageVersion(document) if document else None

        self.read = _by_url(retrievals)
        self.now = _Pages({url: read.document_id or "" for url, read in self.read.items()}, page)
        self.stored = _Pages(baseline.pages if baseline else {}, page)
        self.before = _Pages(self.stored.ids, page)
        """What is stored, as today's converter reads it."""
        for url in self.edited:
            old, new = self.stored[url].document, self.now[url].document
            if old.content_sha256 == new.content_sha256:
                self.before.ids[url] = new.document_id
            elif is_outage_notice(new.text, old.text):
                del self.read[url], self.now.ids[url]
        requested = {retrieval.retrieval_id: page_url(retrieval.requested_url) for retrieval in retrievals}
        self.urls = {key: url for key, url in requested.items() if url in self.read}
        """By the retrieval that read it."""
        ways = [
            (requested[found.retrieval_id], found.found_via)
            for found in candidates
            if found.retrieval_id in requested
        ]
        self.given = {url for url, via in ways if via in ("url", "file", "crawl")}
        """The pages that the user named, or whose site or folder they did."""
        self.named = {url for url, via in ways if via == "url"}

    @property
    def edited(self) -> list[str]:
        """The pages that were read before and now, and gave two documents."""
        ids = self.before.ids
        return [url for url, now in self.now.ids.items() if ids.get(url, now) != now and url in self.stored]

    def take_reconverted(self, documents: Mapping[str, Document]) -> None:
        """The earlier bytes of these URLs as today's converter reads them, to be compared like with like."""
        for url, document in documents.items():
            self._reconverted[document.document_id] = document
            self.before.ids[url] = document.document_id

    def source(self, url: str, page: PageVersion | None = None) -> Source:
        return Source(candidate_id=url, retrieval=self.read[url], document=(page or self.now[url]).document)

    def change(
        self,
        kind: ChangeKind,
        url: str,
        *,
        before: _Span | None = None,
        after: _Span | None = None,
        of: Subject = "claim",
    ) -> Change:
        """`before` is in the earlier version of the page, and `after` in this run's."""
        change = Change(kind=kind, of=of, url=self.read[url].url if url in self.read else url)
        if before:
            old, (start, end) = self.before[url], before[:2]
            change = change.replace(before=old.document.text[start:end], context=old.labels_at(start))
            if self.baseline and kind != "unreachable":
                passage, stored = passage_around(old.document, start, end), self.baseline.retrievals.get(url)
                change = change.replace(before_passage=passage, before_retrieval_id=stored)
        if after:
            citation, context = cite(self.source(url), *after[:2]), self.now[url].labels_at(after[0])
            change = change.replace(after=citation.quote, after_link=citation.link, context=context)
        if of == "item":
            was, now = _cells(self.before.get(url), before), _cells(self.now.get(url), after)
            change = change.replace(row=_changed_row(was, now))
        return change

    def earlier_version(self, url: str) -> PageVersion | None:
        """The last version of the page, under any address that leads to it now."""
        aliases = (alias for alias, read in self.read.items() if read.url == self.read[url].url)
        return self.before.get(url) or next(filter(None, map(self.before.get, aliases)), None)

    def was_anywhere(self, quote: str) -> bool:
        return wording(quote) in self._earlier_wordings

    @cached_property
    def _earlier_wordings(self) -> set[str]:
        return {words for page in self.before.values() for words in page.wordings}

    def shown_alike(self, quote: str, one: PageVersion, other: PageVersion) -> bool:
        """Whether a reader sees `quote` as often on both, though it is in the main text of only one."""
        words = wording(quote)
        counts = {self._visible_wording(page.document).count(words) for page in (one, other)}
        # If both have it as often in their main text, it has not crossed the edge: another label has it now.
        has_crossed = len(one.wordings.get(words, [])) != len(other.wordings.get(words, []))
        return len(counts) == 1 and 0 not in counts and (has_crossed or words not in one.wordings)

    def _visible_wording(self, document: Document) -> str:
        key = document.content_sha256
        if key not in self._visible:
            html = self._read_body(key) if self._read_body and "html" in document.media_type else None
            self._visible[key] = _all_that_is_shown(html) if html else ""
        return self._visible[key]

    def remembered(self, new: Baseline, others: int) -> Baseline:
        """`new` with the last version of each page that it names or stands on, and of so many of the latest others."""
        old = self.baseline or new
        pages = {url: key for url, key in old.pages.items() if url not in self.read} | self.now.ids
        retrievals = old.retrievals | {url: read.retrieval_id for url, read in self.read.items()}
        kept = {*new.cited_urls, *(answer.claim.url for answer in new.answers), *self.named}
        kept.update(list(pages)[::-1][:others])
        return new.replace(
            pages={url: key for url, key in pages.items() if url in kept},
            retrievals={url: key for url, key in retrievals.items() if url in kept},
        )


def _by_url(retrievals: Sequence[Retrieval]) -> dict[str, Retrieval]:
    read = [retrieval for retrieval in retrievals if retrieval.outcome == "ok"]
    found = {page_url(retrieval.requested_url): retrieval for retrieval in read}
    for retrieval in read:
        for url in (retrieval.url, *retrieval.redirects):
            found.setdefault(page_url(url), retrieval)
    return found


def _all_that_is_shown(html: bytes) -> str:
    # Few runs get here, and the rest need not load the HTML parser.
    from citewatch.tasks.convert.decode import decode
    from citewatch.tasks.convert.page.hidden import Visibility
    from citewatch.tasks.convert.page.layout import Layout
    from citewatch.tasks.convert.page.parse import parse

    root = parse(decode(Body(data=html, url="")))
    return "".join(wording(line.text) for line in Layout(root, Visibility(root)).lines)


def _cells(page: PageVersion | None, line: _Span | None) -> list[str]:
    cells = cells_in(page.document, *line[:2]) if page and line else ()
    return [f"{cell.label}: {cell.value}" if cell.label else cell.value for cell in cells]


def _changed_row(was: list[str], now: list[str]) -> ChangedRow | None:
    if len(now or was) < 2 or (was and now and was[0] != now[0]):
        return None
    if not (was and now):
        return ChangedRow(name=(now or was)[0])
    gone, new = [cell for cell in was if cell not in now], [cell for cell in now if cell not in was]
    return ChangedRow(name=now[0], before=gone, after=new)
