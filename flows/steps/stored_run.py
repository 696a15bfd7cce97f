"""Storing a research run's start and its report, and restoring a run from them."""

from citewatch.errors import InputError
from citewatch.flows.runtime.context import RunContext
from citewatch.flows.runtime.dashboard import this_flow_run_id
from citewatch.flows.steps.candidate_queue import CandidateQueue
from citewatch.flows.steps.question_state import QuestionState
from citewatch.flows.steps.retrieved_pages import RetrievedPages
from citewatch.flows.steps.review import passed_over
from citewatch.flows.steps.stored_files import changed_files, changed_files_gaps
from citewatch.models.inquiry import Inquiry
from citewatch.models.report import Report
from citewatch.storage.database import Store
from citewatch.storage.pages import load_documents
from citewatch.storage.runs import begin_run, list_runs, pruned_retrievals, save_report
from citewatch.storage.searches import searches_of
from citewatch.text.questions import read_question


def store_start(run: RunContext, inquiry: Inquiry) -> None:
    with run.store.writing() as db:
        begin_run(db, run.run_id, run.started_at, inquiry, None, str(this_flow_run_id()))


def store_report(run: RunContext, report: Report) -> Report:
    with run.store.writing() as db:
        save_report(db, report)
    return report


def refuse_if_run_since(store: Store, run_id: str, watch: str) -> None:
    with store.reading() as db:
        if list_runs(store, db, limit=1, watch=watch)[0].run_id != run_id:
            raise InputError(
                f"The watch has run since. Your decisions hold: `citewatch watch run {watch}` uses them."
            )


def restore_run(store: Store, report: Report, inquiry: Inquiry) -> tuple[RetrievedPages, QuestionState]:
    """The run as it was before its last round was reviewed."""
    with store.reading() as db:
        discoveries = searches_of(db, report.run_id)
        documents = load_documents(db, [each.document_id for each in report.retrievals if each.document_id])
        pruned = pruned_retrievals(db, report.run_id)
    given = {lead.retrieval_id for lead in report.candidates if lead.found_via == "file"}
    changed = changed_files((page for page in report.retrievals if page.retrieval_id in given), pruned)
    urls = {each.retrieval_id: each.requested_url for each in report.retrievals}
    queue = CandidateQueue(
        discoveries={each.search_id: discoveries[each.search_id] for each in report.searches},
        by_id={each.candidate_id: each for each in report.candidates},
        chosen={
            each.candidate_id: urls[each.retrieval_id] for each in report.candidates if each.retrieval_id
        },
    )
    # The rounds after a review are still to come, with their searches.
    searched = (each.query.engine for each in queue.discoveries.values() if each.query)
    state = QuestionState(
        inquiry=inquiry.replace(question=report.question),
        question=read_question(report.question, report.as_of or report.started_at.date()),
        engines=list(dict.fromkeys(searched)) if inquiry.review == "manual" else [],
        own_words=inquiry.question if report.follows else None,
        queue=queue,
        gaps=changed_files_gaps(changed),
        rounds=report.usage.rounds,
        passed_over=passed_over(report),
    )
    return RetrievedPages(report.run_id, report.retrievals, documents), state.before_review()
