"""The library's results: its index's pages in their final order, and the record of the search."""

from collections.abc import Mapping, Sequence
from typing import Any

from citewatch.causes import Cause
from citewatch.models.base import now
from citewatch.models.document import Document, Source
from citewatch.models.page_load import CachedPage
from citewatch.models.retrieval import Retrieval
from citewatch.models.search import LIBRARY, Capture, Discovery, Query, Search
from citewatch.tasks.rank.bm25 import bm25
from citewatch.tasks.rank.order import best_of_each
from citewatch.tasks.search.client import without_none
from citewatch.tasks.search.engine import Account
from citewatch.tasks.search.engines.library import Library
from citewatch.tasks.search.rows import rows_from
from citewatch.text.query import QueryTerms

LONGEST_SNIPPET = 300
# What the index's first page gains over its last, beside a best passage's score from 0 to 1.
PAGE_RANK_WEIGHT = 0.2

Row = dict[str, Any]


def best_rows(query: Query, pages: Sequence[CachedPage], documents: Mapping[str, Document]) -> list[Row]:
    """The index judges a whole page, and so undervalues a long one. Here each is judged by its best passage."""
    sources = [_source(page, documents[page.document_id or ""]) for page in pages]
    hits = {hit.source: hit for hit in best_of_each(bm25(QueryTerms(query.text), sources))}

    def score(place: int) -> float:
        return (hits[place].score if place in hits else 0.0) + PAGE_RANK_WEIGHT / (1 + place / 3)

    best = sorted(range(len(sources)), key=lambda place: -score(place))[: query.limit]
    return [_row(sources[place], hits[place].span if place in hits else 0) for place in best]


def library_discovery(search: Search, query: Query, run_id: str, rows: list[Row], refused: int) -> Discovery:
    """It costs nothing. Unlike a saved capture's, its rows may name local files."""
    engine = Library()
    request = without_none(engine.request(query, 0, Account()).params)
    capture = Capture(
        engine=LIBRARY,
        request=request,
        http_status=200,
        response={"results": list(rows)},
        run_id=run_id,
        received_at=now().isoformat().replace("+00:00", "Z"),
    )
    search = search.replace(
        request=request,
        state="observed" if rows else "empty",
        ignored=engine.ignored(query),
    ).with_cause(Cause.of("stored_pages_refused") if refused else None)
    candidates = [
        row.replace(
            search_id=search.search_id, found_via=LIBRARY, review_state="needs_review", exclusion_reason=None
        )
        for row in rows_from(map(engine.lead, rows), engine)
    ]
    return Discovery(search=search, captures=[capture], candidates=candidates, query=query)


def _source(page: CachedPage, document: Document) -> Source:
    retrieval = Retrieval(
        retrieval_id="", requested_url=page.url, retrieved_at=page.fetched.retrieved_at, outcome="ok"
    )
    return Source(candidate_id="", retrieval=retrieval, document=document)


def _row(source: Source, span_index: int) -> Row:
    document, retrieval = source.document, source.retrieval
    passage = "".join(
        document.text[span.start : span.end] for span in document.spans[span_index : span_index + 1]
    )
    return {
        "url": retrieval.url,
        "title": document.title,
        "snippet": " ".join(passage.split())[:LONGEST_SNIPPET],
        "retrieved_at": retrieval.retrieved_at.isoformat().replace("+00:00", "Z"),
    }
