"""Reading the pages and files that an agent names into its run, before there is a question."""

from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

from citewatch.flows.runtime.ending import finish
from citewatch.flows.steps.agent_run import NO_QUESTION, AnyReport, agent_run, as_opened
from citewatch.flows.steps.fetch import convert_and_write, start_reading
from citewatch.flows.steps.preflight import check_reading, read_inquiry, settings_for
from citewatch.flows.steps.question_state import QuestionState
from citewatch.flows.steps.report import build_report
from citewatch.flows.steps.review import match_retrievals
from citewatch.flows.steps.select import given_candidates
from citewatch.flows.steps.stored_run import store_report
from citewatch.models.answer import Gap
from citewatch.models.inquiry import Inquiry
from citewatch.models.report import Report
from citewatch.models.urls import page_url
from citewatch.orchestration.flow import flow
from citewatch.settings.fetch import FetchSettings
from citewatch.settings.load import current_settings
from citewatch.tasks.select import select

_NOT_SUBMITTED = Gap(reason="no_answer", detail="An agent opened these sources, and has submitted no answer.")


@flow("open an agent's sources")
def open_sources(
    urls: Sequence[str], files: Sequence[Path], base: AnyReport | None, max_age: str | timedelta | None
) -> Report:
    """select ─► check the cache ─► fetch ─► convert ─► write, beside the pages of the run `base`"""
    inquiry = read_inquiry({"question": NO_QUESTION, "max_age": max_age})
    settings = settings_for(inquiry, current_settings())
    check_reading(settings)
    with agent_run(settings, inquiry, base) as (shared, state, earlier):
        run, pages = shared.run, shared.pages
        state = _with_given(state, inquiry.replace(urls=list(urls), files=list(files)), settings.fetch)
        cache, fetches = start_reading(run, pages, [state])
        pages.add(convert_and_write(run, cache, fetches), cache.documents)
        queue, _ = match_retrievals(state.queue, pages, settings.fetch.prefer_hosts)
        spent = earlier.usage if earlier else None
        # They are reviewed when an answer is submitted, and wait for no person.
        unjudged = frozenset(each.retrieval_id for each in queue.undecided)
        state = state.with_round(queue).replace(passed_over=unjudged)
        report = build_report(run, shared.models, state, pages.retrievals, spent)
        if earlier and earlier.question != NO_QUESTION:
            report = _with_new_sources(earlier, report)
        elif report.status != "failed":
            report = report.replace(gaps=[_NOT_SUBMITTED])
        return finish(run, store_report(run, report))


def _with_given(state: QuestionState, given: Inquiry, settings: FetchSettings) -> QuestionState:
    """With those of its pages and files that are new to the run. Each call may take `max_pages`."""
    known = set(state.queue.chosen.values())
    queue = state.queue.with_new(
        lead for lead in given_candidates(given, ()) if page_url(lead.url) not in known
    )
    new = [lead for lead in queue.candidates if lead.candidate_id not in state.queue.by_id]
    selection = select(given.question, new, settings, settings.max_pages)
    return state.replace(inquiry=given, queue=queue.with_selection(as_opened(selection)))


def _with_new_sources(answered: Report, opened: Report) -> Report:
    """The answer that was submitted stands until the next."""
    return answered.replace(
        candidates=[*answered.candidates, *opened.candidates[len(answered.candidates) :]],
        retrievals=opened.retrievals,
        finished_at=opened.finished_at,
        usage=opened.usage.replace(verifier=answered.usage.verifier),
    )
