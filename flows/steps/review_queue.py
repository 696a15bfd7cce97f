"""A stored run's candidates, as a person reviews them. It needs no Prefect."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from citewatch.errors import InputError
from citewatch.models.document import Source
from citewatch.models.evidence import Decision, Verdict
from citewatch.models.report import Report
from citewatch.models.search import Candidate
from citewatch.report.candidates import CandidateWords
from citewatch.storage.database import Store
from citewatch.storage.decisions import load_decisions, save_decisions
from citewatch.storage.pages import load_documents
from citewatch.storage.runs import find_run, load_report, save_report
from citewatch.tasks.decide import decide, decided, standing_decisions


class ReviewQueue:
    def __init__(self, store: Store, run: str) -> None:
        self._store = store
        with store.reading() as db:
            report = load_report(db, find_run(db, run))
            documents = load_documents(
                db, [each.document_id for each in report.retrievals if each.document_id]
            )
            decisions = load_decisions(db, report.question)
        self.run_id, self.question = report.run_id, report.question
        read = {each.retrieval_id: each for each in report.retrievals if each.document_id in documents}
        self._sources = {
            each.candidate_id: Source(
                candidate_id=each.candidate_id,
                retrieval=retrieval,
                document=documents[retrieval.document_id or ""],
            )
            for each in report.candidates
            if (retrieval := read.get(each.retrieval_id or ""))
        }
        self.report = self._with_decisions(report, decisions)
        """The stored one, with every decision that stands now."""

    @property
    def candidates(self) -> list[Candidate]:
        return self.report.candidates

    @property
    def undecided(self) -> list[Candidate]:
        return [
            each
            for each in self.candidates
            if each.review_state == "needs_review" and each.candidate_id in self._sources
        ]

    @property
    def undecided_pages(self) -> set[tuple[str, str, str]]:
        """Each as a decision would know it: by the question, its address and its text."""
        sources = (self._sources[each.candidate_id] for each in self.undecided)
        return {(self.question, source.retrieval.url, source.document.text) for source in sources}

    def decide(self, candidate_id: str, state: Verdict, reason: str, reviewer: str) -> None:
        self.decide_all({candidate_id: (state, reason)}, reviewer)

    def decide_all(
        self, choices: Mapping[str, tuple[Verdict, str]], reviewer: str, made_at: datetime | None = None
    ) -> None:
        """A form may be read long after it was sent, and must not undo what was decided since `made_at`."""
        decisions = [
            decide(self.question, self._source(candidate_id), state, reason, reviewer)
            for candidate_id, (state, reason) in choices.items()
        ]
        with self._store.writing() as db:
            save_decisions(db, [each.replace(reviewed_at=made_at or each.reviewed_at) for each in decisions])
            self.report = self._with_decisions(
                load_report(db, self.run_id), load_decisions(db, self.question)
            )
            # A report with an answer stays as it was given, until `resume` answers again.
            if self.report.status == "awaiting_review":
                save_report(db, self.report)

    def _with_decisions(self, report: Report, decisions: Sequence[Decision]) -> Report:
        standing = standing_decisions(self._sources.values(), decisions)
        rows = [
            decided(each, standing[each.candidate_id]) if each.candidate_id in standing else each
            for each in report.candidates
        ]
        return report.replace(candidates=rows)

    def _source(self, candidate_id: str) -> Source:
        if candidate_id in self._sources:
            return self._sources[candidate_id]
        if candidate := next((each for each in self.candidates if each.candidate_id == candidate_id), None):
            why = CandidateWords(self.report).reason(candidate).sentence
            raise InputError(
                f"{candidate_id} has no stored text to judge. {why} Decide on a page that was read."
            )
        raise InputError(
            f"The run has no candidate {candidate_id!r}. `citewatch review {self.run_id}` lists them."
        )
