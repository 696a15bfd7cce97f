"""Read pages for tests of the steps that come after conversion."""

import hashlib
import re

from citewatch.models.base import now
from citewatch.models.document import Document, Source
from citewatch.models.evidence import Passage
from citewatch.models.parts import Span
from citewatch.models.retrieval import Retrieval
from citewatch.tasks.answer.evidence import Evidence


def source(text, number=0, *, url=None, title=None, published_at=None, preferred=False):
    """An HTML page with this text, each line a passage."""
    digest = hashlib.sha256(text.encode()).hexdigest()
    shared = {
        "content_sha256": digest,
        "media_type": "text/html",
        "title": title,
        "published_at": published_at,
    }
    spans = [Span(*line.span()) for line in re.finditer(r".+", text)]
    document = Document(document_id=digest[:32], recipe="test", text=text, spans=spans, **shared)
    url = url or f"https://site{number}.example/page"
    retrieval = Retrieval(
        retrieval_id=f"run-r{number}",
        requested_url=url,
        final_url=url,
        retrieved_at=now(),
        http_status=200,
        outcome="ok",
        document_id=document.document_id,
        **shared,
    )
    return Source(
        candidate_id=f"source-{number}", retrieval=retrieval, document=document, preferred=preferred
    )


def evidence(*sources):
    """Every passage of these sources, in the order given."""
    passages = [Passage.of(each, span, 1.0) for each in sources for span in each.document.spans]
    return Evidence(sources={each.retrieval.retrieval_id: each for each in sources}, passages=passages)
