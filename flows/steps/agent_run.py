"""A run that an agent drives: it opens sources in any number of calls, and then submits its own answer."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from citewatch.flows.runtime.context import RunContext, open_run
from citewatch.flows.runtime.models import Models
from citewatch.flows.runtime.privacy import keep_files_private
from citewatch.flows.steps.candidate_queue import CandidateQueue, url_candidate
from citewatch.flows.steps.question_state import QuestionState
from citewatch.flows.steps.retrieved_pages import RetrievedPages
from citewatch.flows.steps.search import Searches
from citewatch.flows.steps.shared import Shared
from citewatch.flows.steps.stored_run import restore_run, store_start
from citewatch.models.check import CheckReport
from citewatch.models.inquiry import Inquiry
from citewatch.models.report import Report
from citewatch.models.search import Candidate, Selection
from citewatch.models.table import Table
from citewatch.models.urls import web_url
from citewatch.settings import Settings
from citewatch.storage.pages import load_documents
from citewatch.text.questions import read_question

AnyReport = Report | CheckReport | Table
NO_QUESTION = "Sources that an agent opened"
_OPENED = "opened by an agent"


class AgentRun(NamedTuple):
    shared: Shared
    state: QuestionState
    earlier: Report | None
    """What is stored under its id so far."""


def is_an_agents(report: AnyReport) -> bool:
    """Whether its sources came by `open`, and not from the user."""
    return isinstance(report, Report) and any(lead.selection_reason == _OPENED for lead in report.candidates)


def as_opened(selection: Selection) -> Selection:
    def marked(lead: Candidate) -> Candidate:
        return lead.replace(selection_reason=_OPENED) if lead.candidate_id in selection.chosen else lead

    return selection.replace(candidates=[marked(lead) for lead in selection.candidates])


@contextmanager
def agent_run(
    settings: Settings, inquiry: Inquiry, base: AnyReport | None, *, may_change: bool = True
) -> Iterator[AgentRun]:
    """`base` itself if it is an agent's and may change. Otherwise a new run, with the pages that `base` read."""
    earlier = base if isinstance(base, Report) and is_an_agents(base) and may_change else None
    run_id, started_at = (earlier.run_id, earlier.started_at) if earlier else (None, None)
    with open_run(_without_own_answer(settings), run_id=run_id, started_at=started_at) as run:
        keep_files_private(run.settings, [page.requested_url for page in base.retrievals] if base else [])
        state = QuestionState(inquiry=inquiry, question=read_question(inquiry.question, inquiry.as_of))
        if earlier:
            pages, restored = restore_run(run.store, earlier, inquiry)
            state = state.replace(queue=restored.queue, gaps=restored.gaps)
        else:
            store_start(run, inquiry)
            pages, queue = _pages_of(run, base)
            state = state.replace(queue=queue)
        shared = Shared(run, Models(run, inquiry.question), Searches(run), pages)
        yield AgentRun(shared, state, earlier)


def _without_own_answer(settings: Settings) -> Settings:
    """The agent chooses the passages and writes, so only the verifier needs a model."""
    models = {"llm": None, "rank": "none", "answer": "none"}
    return settings.model_copy(
        update={
            name: getattr(settings, name).model_copy(update={"model": model})
            for name, model in models.items()
        }
    )


def _pages_of(run: RunContext, base: AnyReport | None) -> tuple[RetrievedPages, CandidateQueue]:
    """The same stored copies, as this run's own."""
    read = {page.requested_url: page for page in (base.retrievals if base else ()) if page.document_id}
    retrievals = [
        page.replace(retrieval_id=f"{run.run_id}-r{place}", cache="hit")
        for place, page in enumerate(read.values())
    ]
    with run.store.reading() as db:
        documents = load_documents(db, [page.document_id or "" for page in retrievals])
    return RetrievedPages(run.run_id, retrievals, documents), _all_chosen(list(read))


def _all_chosen(urls: Sequence[str]) -> CandidateQueue:
    queue = CandidateQueue().with_new(
        url_candidate(url, "url" if web_url(url) else "file", place, selection_reason=_OPENED)
        for place, url in enumerate(urls)
    )
    return queue.replace(chosen={lead.candidate_id: lead.url for lead in queue.candidates})
