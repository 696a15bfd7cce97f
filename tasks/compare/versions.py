"""The pages of a watch, before and now, by the URL under which each was requested."""

from collections.abc import Callable, Mapping, Sequence

from citewatch.models.changes import Baseline, Change, ChangeKind, Subject
from citewatch.models.document import Document, Source
from citewatch.models.report import Report
from citewatch.models.urls import page_url
from citewatch.tasks.cite import cite
from citewatch.tasks.compare.noise import is_outage_notice, wording
from citewatch.tasks.compare.page import PageSentence, PageVersion, passage_around
from citewatch.tasks.compare.visible_text import visible_wording
from citewatch.text.terms import terms

_Span = PageSentence | tuple[int, int]
ReadBody = Callable[[str], bytes | None]
"""From a `content_sha256` to the stored bytes, if they are still there."""


class Versions:
    def __init__(
        self,
        baseline: Baseline | None,
        earlier: Mapping[str, Document],
        report: Report,
        sources: Sequence[Source],
        read_body: ReadBody | None,
        reconverted: Mapping[str, Document],
    ) -> None:
        self.has_baseline = baseline is not None
        self.had_no_answer = bool(baseline and (baseline.doubt or not baseline.claims))
        self._retrievals = baseline.retrievals if baseline else {}
        self._read_body = read_body
        self._terms: dict[tuple[str, str], frozenset[str]] = {}
        self._visible: dict[str, str] = {}
        self.stored = {url: PageVersion(document) for url, document in earlier.items()}
        self.sources = {
            url: source
            for url, source in by_url(report, sources).items()
            if url not in earlier or not is_outage_notice(source.document.text, earlier[url].text)
        }
        anew = {url: PageVersion(document) for url, document in reconverted.items() if url in self.sources}
        self.before = self.stored | anew
        self.now = {url: PageVersion(source.document) for url, source in self.sources.items()}
        self.distinct_sources = {url: source for url, source in self.sources.items() if url == url_of(source)}
        self._urls = {source.retrieval.retrieval_id: url for url, source in self.distinct_sources.items()}
        own = {each.retrieval_id for each in report.candidates if each.found_via in ("url", "file", "crawl")}
        self.given = {page_url(each.requested_url) for each in report.retrievals if each.retrieval_id in own}
        """The pages that the user named, or whose site or folder they did."""
        named = {each.retrieval_id for each in report.candidates if each.found_via == "url"}
        self._named = {
            page_url(each.requested_url) for each in report.retrievals if each.retrieval_id in named
        }

    def url_of_retrieval(self, retrieval_id: str) -> str | None:
        return self._urls.get(retrieval_id)

    def lacks_a_needed_page(self, baseline: Baseline) -> bool:
        """One that the user named, or every one that the answer stands on."""
        cited = set(baseline.cited_urls)
        return bool(self._named - self.sources.keys()) or bool(cited and cited.isdisjoint(self.sources))

    def terms_on(self, url: str, language: str) -> frozenset[str]:
        if (url, language) not in self._terms:
            document = self.now[url].document
            self._terms[url, language] = frozenset(
                terms(f"{document.title or ''} {url} {document.text}", language)
            )
        return self._terms[url, language]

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
        source = self.sources.get(url)
        change = Change(kind=kind, of=of, url=source.retrieval.url if source else url)
        if before:
            old, (start, end) = self.before[url], before[:2]
            change = change.replace(before=old.document.text[start:end], context=old.labels_at(start))
            if kind != "unreachable":
                passage = passage_around(old.document, start, end)
                change = change.replace(before_passage=passage, before_retrieval_id=self._retrievals.get(url))
        if after and source:
            citation = cite(source, after[0], after[1])
            context = self.now[url].labels_at(after[0])
            change = change.replace(after=citation.quote, after_link=citation.link, context=context)
        return change

    def earlier_version(self, source: Source) -> PageVersion | None:
        """The last version of `source`, under any address that leads to it now."""
        urls = [url for url, each in self.sources.items() if each is source and url in self.before]
        return self.before[urls[0]] if urls else None

    def was_anywhere(self, quote: str) -> bool:
        words = wording(quote)
        return any(words in page.wordings for page in self.before.values())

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
            self._visible[key] = visible_wording(html) if html else ""
        return self._visible[key]


def url_of(source: Source) -> str:
    return page_url(source.retrieval.requested_url)


def by_url(report: Report, sources: Sequence[Source]) -> dict[str, Source]:
    found = {url_of(source): source for source in sources}
    for source in sources:
        for url in (source.retrieval.url, *source.retrieval.redirects):
            found.setdefault(page_url(url), source)
    # Two addresses that end at one page are one source.
    for retrieval in report.retrievals:
        if retrieval.outcome == "ok" and (same := found.get(page_url(retrieval.url))):
            found.setdefault(page_url(retrieval.requested_url), same)
    return found
