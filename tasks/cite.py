"""A span of stored text as a citation, with a link that opens the live page there."""

from functools import lru_cache

from citewatch.models.answer import Citation
from citewatch.models.document import Document, Source
from citewatch.models.evidence import passage_id
from citewatch.models.rendered import BREAK, unpack
from citewatch.models.urls import route_of
from citewatch.text.fragment import text_fragment
from citewatch.text.searched_page import REACH, SearchedPage, letters_of

# Browsers look for a text fragment in nothing else.
_SEARCHABLE = ("text/html", "application/xhtml+xml", "text/plain")


def cite(source: Source, start: int, end: int) -> Citation:
    spans, retrieval = source.document.spans, source.retrieval
    index = source.document.span_index(start)
    return Citation(
        candidate_id=source.candidate_id,
        retrieval_id=retrieval.retrieval_id,
        passage_id=passage_id(retrieval.retrieval_id, index),
        quote=source.document.text[start:end],
        start=start,
        end=end,
        link=_link(source, start, end, spans[index].page),
        context=source.document.context_at(start),
        scanned=source.document.is_scanned(start, end),
    )


def _link(source: Source, start: int, end: int, page: int | None) -> str:
    url = source.retrieval.url.partition("#")[0]
    # An app's view appears after the browser has looked for the text, and some apps would take that for the route.
    if route := route_of(source.retrieval.url):
        return url + route
    if page:
        return f"{url}#page={page}"
    return url + _fragment(source.document, start, end) if source.document.media_type in _SEARCHABLE else url


def _fragment(document: Document, start: int, end: int) -> str:
    page = _page(document.rendered or _without_headers(document, 0, len(document.text)))
    low, high = max(0, start - REACH), min(len(document.text), end + REACH)
    text = _without_headers(document, low, high, page.letters)
    is_first = document.text.find(document.text[start:end]) == start
    before, quote, after = text[: start - low], text[start - low : end - low], text[end - low :]
    span = page.locate(before, quote, after, is_first=is_first)
    return text_fragment(page, *span) if span else ""


@lru_cache(maxsize=4)
def _page(rendered: bytes | str) -> SearchedPage:
    """Of a document that an earlier converter made, only its text is known."""
    return SearchedPage(unpack(rendered) if isinstance(rendered, bytes) else rendered.replace("\n", BREAK))


def _without_headers(document: Document, low: int, high: int, shown: str = "") -> str:
    """This stretch of its text, with a break for each character that we wrote between a row's values.

    Headers stay where they stand beside their values on the page too, whose letters are `shown`.
    """
    pieces, done = [], low
    for start, end in document.lines(low, high):
        cells = document.row_at(start)
        if len(cells) < 2 or letters_of(document.text[start:end]) in shown:
            continue
        for first, last in zip(
            [start, *(cell.end for cell in cells)], (cell.start for cell in cells), strict=False
        ):
            first, last = max(first, start), min(last, end)
            if first < last:
                pieces += [document.text[done:first], BREAK * (last - first)]
                done = last
    return "".join([*pieces, document.text[done:high]])
