"""The pages of a run: a retrieval for each URL that it asked for, and the documents of those that were read."""

from collections.abc import Collection, Iterable, Mapping

from citewatch.flows.steps.candidate_queue import CandidateQueue
from citewatch.models.document import Document
from citewatch.models.page_load import PageLoad
from citewatch.models.retrieval import Retrieval


class RetrievedPages:
    """It only grows, and knows nothing of any question, so that several can share it."""

    def __init__(
        self,
        run_id: str,
        retrievals: Iterable[Retrieval] = (),
        documents: Mapping[str, Document] | None = None,
    ) -> None:
        self._run_id = run_id
        self._retrievals = {each.requested_url: each for each in retrievals}
        self._documents = dict(documents or {})

    @property
    def urls(self) -> list[str]:
        return list(self._retrievals)

    @property
    def retrievals(self) -> list[Retrieval]:
        return list(self._retrievals.values())

    def retrieval(self, url: str) -> Retrieval:
        return self._retrievals[url]

    def document(self, retrieval: Retrieval) -> Document | None:
        return self._documents.get(retrieval.document_id or "")

    def of(self, queue: CandidateQueue) -> list[Retrieval]:
        return [self.retrieval(url) for url in dict.fromkeys(queue.chosen.values())]

    def hold_only(self, urls: Collection[str]) -> None:
        """Says which pages the next round needs. One question keeps all of its own in memory."""

    def lacking(self, urls: Iterable[str]) -> list[str]:
        return [url for url in dict.fromkeys(urls) if url not in self._retrievals]

    def add(self, loads: Iterable[PageLoad], cached: Mapping[str, Document]) -> None:
        """`cached` holds, by id, the documents of pages that needed no conversion."""
        for load in loads:
            conversion = load.conversion
            document = conversion.document if conversion else cached.get(load.document_id or "")
            if document:
                self._documents[document.document_id] = document
            retrieval_id = f"{self._run_id}-r{len(self._retrievals)}"
            self._retrievals[load.url] = _retrieval(retrieval_id, load, document)


def _retrieval(retrieval_id: str, load: PageLoad, document: Document | None) -> Retrieval:
    fetched, conversion = load.fetched, load.conversion
    assert fetched
    ending = conversion or fetched
    declared = fetched.content_type and fetched.content_type.partition(";")[0].strip().lower()
    return Retrieval(
        retrieval_id=retrieval_id,
        requested_url=load.url,
        final_url=fetched.final_url,
        redirects=fetched.redirects,
        retrieved_at=fetched.retrieved_at,
        http_status=fetched.http_status,
        media_type=document.media_type if document else (conversion and conversion.media_type) or declared,
        content_sha256=load.content_sha256,
        title=document.title if document else None,
        published_at=document.published_at if document else None,
        outcome=ending.outcome,
        detail=ending.detail,
        cause=ending.cause,
        caveats=document.caveats if document else [],
        cache=load.cache,
        document_id=load.document_id,
    )
