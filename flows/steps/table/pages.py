"""A table's pages. Each is fetched and converted once, and is in memory only while a batch needs it."""

from collections.abc import Collection

from citewatch.flows.runtime.context import RunContext
from citewatch.flows.steps.retrieved_pages import RetrievedPages
from citewatch.judge.sections import PageIndex, page_index
from citewatch.models.document import Document
from citewatch.models.retrieval import Retrieval
from citewatch.models.table import Table
from citewatch.storage.pages import load_documents
from citewatch.storage.runs import pruned_retrievals


class TablePages(RetrievedPages):
    def __init__(self, run: RunContext, earlier: Table | None) -> None:
        """Of an earlier attempt's pages, those that failed or were pruned are tried again, under new ids."""
        self._store = run.store
        before = earlier.retrievals if earlier else []
        with run.store.reading() as db:
            pruned = pruned_retrievals(db, run.run_id)
        usable = [each for each in before if each.outcome == "ok" and each.retrieval_id not in pruned]
        super().__init__(f"{run.run_id}-{len(before)}" if before else run.run_id, usable)
        self._taken = len(self._retrievals)
        self._indexes: dict[str, PageIndex] = {}

    def document(self, retrieval: Retrieval) -> Document | None:
        """Its index lasts as long as it is held, so that each cell finds the last one's work."""
        if document := super().document(retrieval):
            self._indexes[document.document_id] = page_index(document)
        return document

    def hold_only(self, urls: Collection[str]) -> None:
        """Of the pages read so far, has just these in memory."""
        read = (self._retrievals[url] for url in urls if url in self._retrievals)
        wanted = {each.document_id for each in read if each.document_id}
        self._documents = {key: each for key, each in self._documents.items() if key in wanted}
        self._indexes = {key: each for key, each in self._indexes.items() if key in wanted}
        if missing := wanted - self._documents.keys():
            with self._store.reading() as db:
                self._documents |= load_documents(db, list(missing))

    def take_new(self) -> list[Retrieval]:
        """The retrievals since the last call."""
        new, self._taken = self.retrievals[self._taken :], len(self._retrievals)
        return new
