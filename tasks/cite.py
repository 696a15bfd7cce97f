"""A span of stored text as a citation, with a link that opens the live page there."""

from citewatch.models.answer import Citation
from citewatch.models.document import Source
from citewatch.models.evidence import passage_id
from citewatch.models.urls import route_of
from citewatch.text.fragment import text_fragment
from citewatch.text.statements import cells_in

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
    document = source.document
    if document.media_type in _SEARCHABLE:
        cells = cells_in(document, start, end)
        return url + text_fragment(
            document.text, start, end, cells, wrapped=document.media_type == "text/plain"
        )
    return url
