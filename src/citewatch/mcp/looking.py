"""What `search`, `open`, `find` and `read_source` return."""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import BaseModel, Field

from citewatch.errors import InputError
from citewatch.flows.steps.agent_run import AnyReport
from citewatch.mcp.results import Opened, OpenedSource, Result, shortened, still_running
from citewatch.mcp.stored import with_text
from citewatch.models.document import Document, Source
from citewatch.models.progress import Progress
from citewatch.models.report import Report
from citewatch.models.search import Candidate, Discovery
from citewatch.models.urls import page_url
from citewatch.report.problems import search_ending
from citewatch.tasks.look.find import absent, find
from citewatch.tasks.look.outline import outline, section_named, sections_of
from citewatch.tasks.look.read import stretch_named
from citewatch.tasks.rank.ranker import Ranker

_MOST_SOURCES = 50
_MOST_SECTIONS = 120
_LONGEST_TITLE = 200
_LONGEST_SNIPPET = 400


class Leads(Result):
    leads: list[dict[str, Any]] = Field(description="No evidence yet: `open` their URLs to cite them.")
    searches: list[dict[str, Any]] = Field(description="How each engine's search ended.")


class FoundPassage(BaseModel):
    retrieval_id: str
    start: int
    end: int
    page: int | None
    context: list[str] = Field(
        description="The labels that it stands under, such as a table's title and scale."
    )
    untrusted_text: str


class Found(Result):
    passages: list[FoundPassage] = Field(description="Best first. With none, try the source's likely terms.")
    absent: list[str] = Field(
        description="Your words that no source has, or all of them if none has them in order."
    )


class SourceText(Result):
    retrieval_id: str
    url: str
    start: int
    page: int | None = Field(description="The one that it starts on.")
    context: list[str] = Field(description="The labels that its start stands under.")
    untrusted_text: str
    total: int = Field(description="The length of the whole text, in characters.")
    next_offset: int | None = Field(description="Null at the end of the text, or of the page or section.")


def leads(discoveries: Sequence[Discovery]) -> Leads:
    """Each address once."""
    rows: dict[str, dict[str, Any]] = {}
    for discovery in discoveries:
        for row in discovery.candidates:
            if row.review_state != "excluded":
                url = row.resolved_url or row.url
                title, snippet = str(row.title or ""), str(row.snippet or "")
                lead = {"url": url, "title": title[:_LONGEST_TITLE], "snippet": snippet[:_LONGEST_SNIPPET]}
                rows.setdefault(url, lead | {"engine": discovery.search.engine})
    searches = [
        search.model_dump(include={"engine", "state", "cached", "ignored", "notice"}, exclude_defaults=True)
        | {"detail": search_ending(search)}
        for search in (discovery.search for discovery in discoveries)
    ]
    return Leads(leads=list(rows.values()), searches=shortened(searches))


def opened(report: AnyReport, asked: Sequence[str], refused: Sequence[OpenedSource]) -> Opened:
    """`asked` are this call's URLs, whose sources have the first call on the room."""
    wanted = {page_url(url) for url in asked}
    candidates = report.candidates if isinstance(report, Report) else []
    places = {lead.retrieval_id: place for place, lead in enumerate(candidates)}
    pages = sorted(report.retrievals, key=lambda page: places.get(page.retrieval_id, 0))
    first = sorted(pages, key=lambda page: page.requested_url not in wanted)[:_MOST_SOURCES]
    outlined = with_text([page for page in first if page.requested_url in wanted or not wanted])
    documents = {source.retrieval.retrieval_id: source.document for source in outlined}
    listed = [
        OpenedSource(
            url=page.url,
            title=page.title and page.title[:_LONGEST_TITLE],
            **page.model_dump(include={"retrieval_id", "outcome", "published_at"}),
            detail=page.detail or " ".join(each.detail for each in page.caveats[:_MOST_SOURCES]) or None,
            **_shape(documents.get(page.retrieval_id), _MOST_SECTIONS // max(1, len(documents))),
        )
        for page in pages
        if page in first
    ]
    return Opened(
        run_id=report.run_id,
        sources=[*listed, *_left_out(candidates, wanted - {page.requested_url for page in pages}), *refused],
        unlisted=len(report.retrievals) - len(listed),
    )


def unfinished_opening(run_id: str, progress: Progress) -> Opened:
    return Opened(sources=[], **still_running(run_id, progress))


def found(text: str, sources: Sequence[Source], most: int, ranker: Ranker) -> Found:
    if not any(map(str.isalnum, text)):
        raise InputError("There is nothing to find. Give a few words that the source is likely to use.")
    documents = {source.retrieval.retrieval_id: source.document for source in sources}
    return Found(
        passages=[
            FoundPassage(
                context=shortened(documents[passage.retrieval_id].context_at(passage.start)),
                untrusted_text=passage.text,
                **passage.model_dump(include={"retrieval_id", "start", "end", "page"}),
            )
            for passage in find(text, sources, most, ranker)
        ],
        absent=absent(text, sources),
    )


def source_text(
    source: Source, page: int | None, section: str | None, offset: int, length: int
) -> SourceText:
    document = source.document
    first, last = _extent(source, page, section)
    start = max(first, offset)
    end = min(last, start + length)
    return SourceText(
        retrieval_id=source.retrieval.retrieval_id,
        url=source.retrieval.url,
        start=start,
        page=document.span_at(start).page if document.spans else None,
        context=shortened(document.context_at(start)),
        untrusted_text=document.text[start:end],
        total=len(document.text),
        next_offset=end if end < last else None,
    )


def _extent(source: Source, page: int | None, section: str | None) -> tuple[int, int]:
    """The offsets of that page or section, or of the whole text."""
    if page and section:
        on_page = [each for each in sections_of(source.document) if each.page == page]
        if named := section_named(section, on_page):
            return named.start, named.end
    if not (page or section):
        return 0, len(source.document.text)
    if stretch := stretch_named(f"page {page}" if page else str(section), [source]):
        return stretch.start, stretch.end
    if not page:
        raise InputError("No section has such a title or such words. Give a title of the source's outline.")
    if last := _last_page(source.document):
        raise InputError(f"Page {page} has no text. The last that has is {last}.")
    raise InputError("This source has no pages. Give a `section` or an `offset`.")


def _shape(document: Document | None, most_sections: int) -> dict[str, Any]:
    if document is None:
        return {}
    sections = [
        {"title": section.title[:_LONGEST_TITLE], "page": section.page}
        for section in outline(document, most_sections)
    ]
    return {"pages": _last_page(document), "characters": len(document.text), "outline": sections}


def _last_page(document: Document) -> int | None:
    return document.spans[-1].page if document.spans else None


def _left_out(candidates: Sequence[Candidate], unread: set[str]) -> Iterator[OpenedSource]:
    """Those that the host lists or `max_pages` kept from being fetched."""
    for url, lead in {page_url(lead.url): lead for lead in candidates}.items():
        if url in unread:
            outcome = "blocked" if lead.review_state == "excluded" else "not_read"
            yield OpenedSource(url=lead.url, outcome=outcome, detail=lead.cause and lead.cause.detail)
