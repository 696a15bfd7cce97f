"""A cell's sources, cut down to what is about its row. Ranking and answering never see the rest."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from citewatch.models.answer import Citation
from citewatch.models.document import Document, Source
from citewatch.tasks.cite import cite
from citewatch.tasks.table.questions import CellQuestion
from citewatch.tasks.table.subject import About, PageIndex, about


class Excerpts(NamedTuple):
    sources: list[Source]
    """Each has its page's whole text, and only the passages about the subject."""
    whole: dict[str, Source]
    """Every page that was read, by retrieval id."""

    def checked(self, citation: Citation) -> Citation | None:
        """With its passage and labels on the whole page. None if the quote is not in an excerpt."""
        spans = (
            span
            for source in self.sources
            if source.retrieval.retrieval_id == citation.retrieval_id
            for span in source.document.spans
        )
        if not any(span.start < citation.end and citation.start < span.end for span in spans):
            return None
        return cite(self.whole[citation.retrieval_id], citation.start, citation.end)


def excerpts_about(
    question: CellQuestion, sources: Sequence[Source], index: Callable[[Document], PageIndex]
) -> Excerpts:
    whole = {source.retrieval.retrieval_id: source for source in sources}
    if not question.subject:
        return Excerpts(list(sources), whole)
    found = []
    for source in sources:
        is_own = source.retrieval.requested_url in question.own_urls
        if part := about(question.subject, index(source.document), source.retrieval.url, is_own=is_own):
            found.append((source, part))
    # A term that a manual defines is mentioned all over it, mostly in saying something of other terms.
    if question.subject[0].is_term:
        best = max((_standing(part) for _, part in found), default=None)
        found = [(source, part) for source, part in found if _standing(part) == best]
    cut = [source.replace(document=source.document.replace(spans=part.spans)) for source, part in found]
    return Excerpts(cut, whole)


def _standing(part: About) -> tuple[bool, bool]:
    return part.how != "mention", part.is_exact
