"""A stretch of stored text as a citation, with a link that opens the live page there."""

from bisect import bisect_right
from urllib.parse import quote

from citewatch.models.answer import Citation
from citewatch.models.document import Source
from citewatch.models.evidence import passage_id


def cite(source: Source, start: int, end: int) -> Citation:
    spans, retrieval = source.document.spans, source.retrieval
    index = max(0, bisect_right(spans, start, key=lambda span: span.start) - 1)
    text, page = source.document.text[start:end], spans[index].page
    return Citation(
        candidate_id=source.candidate_id,
        retrieval_id=retrieval.retrieval_id,
        passage_id=passage_id(retrieval.retrieval_id, index),
        quote=text,
        start=start,
        end=end,
        link=retrieval.url + (f"#page={page}" if page else f"#:~:text={_encode(text)}"),
    )


def _encode(term: str) -> str:
    return quote(term, safe="").replace("-", "%2D")
