"""A span of stored text as a citation, with a link that opens the live page there."""

import re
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
_SEAM = re.compile(r"\n|[:;] |\^")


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
    page = _page(document.rendered or document.text)
    low, high = max(0, start - REACH), min(len(document.text), end + REACH)
    text = _without_headers(document, page, low, high)
    span = page.locate(text[: start - low], text[start - low : end - low], text[end - low :])
    return text_fragment(page, *span) if span else ""


@lru_cache(maxsize=8)
def _page(rendered: bytes | str) -> SearchedPage:
    """An earlier converter kept only the text. Its rows have labels that the page has not, so no term spans one."""
    return SearchedPage(unpack(rendered) if isinstance(rendered, bytes) else _SEAM.sub(BREAK, rendered))


def _without_headers(document: Document, page: SearchedPage, low: int, high: int) -> str:
    """This stretch of its text, with spaces for the headers that we wrote before its rows' values."""
    text = list(document.text[low:high])
    for start, end in document.lines(low, high):
        cells = [cell for cell in document.row_at(start) if start < cell.end and cell.start < end]
        # A key stands beside its value on the page too.
        is_keyed = len(document.row_at(start)) < 2 or letters_of(document.text[start:end]) in page.letters
        for cell in () if is_keyed else cells:
            text[start - low : max(start, cell.start) - low] = " " * (cell.start - start)
            start = cell.end
    return "".join(text)
