"""The research flow: a question in, a cited answer out."""

from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import Path

from citewatch.flows.evidence import evidence
from citewatch.flows.runtime.context import RunContext, open_run
from citewatch.flows.runtime.dashboard import is_deployed
from citewatch.flows.runtime.ending import finish
from citewatch.flows.runtime.models import Models
from citewatch.flows.runtime.privacy import keep_report_private
from citewatch.flows.steps.answer import answer
from citewatch.flows.steps.candidate_queue import CandidateQueue
from citewatch.flows.steps.crawl import crawl_sites
from citewatch.flows.steps.fetch import check_cache, fetch_missing
from citewatch.flows.steps.files import with_files_listed
from citewatch.flows.steps.plan import linked_candidates, plan_first_searches, plan_follow_ups, stop_reasons
from citewatch.flows.steps.preflight import check_inquiry, check_settings, read_inquiry, settings_for
from citewatch.flows.steps.question_state import QuestionState
from citewatch.flows.steps.report import build_report
from citewatch.flows.steps.retrieved_pages import RetrievedPages
from citewatch.flows.steps.review_wait import reviewed_run, wait_for_review
from citewatch.flows.steps.search import collect_pending, read_captures, search
from citewatch.flows.steps.select import given_candidates, select_pages
from citewatch.flows.steps.stored_run import restore_run, store_report, store_start
from citewatch.models.inquiry import Inquiry, ReviewMode
from citewatch.models.report import Report
from citewatch.models.search import Since
from citewatch.orchestration.flow import flow
from citewatch.orchestration.task import opaque
from citewatch.settings.load import current_settings
from citewatch.tasks.answer.recency import today


@flow("{question:.100}")
def research(
    question: str,
    *,
    queries: list[str] | None = None,
    engines: list[str] | None = None,
    urls: list[str] | None = None,
    files: list[str | Path] | None = None,
    captures: list[str | Path] | None = None,
    limit: int = 10,
    max_age: str | float | timedelta | None = None,
    llm: str | None = None,
    review: ReviewMode = "auto",
    depth: int = 1,
    country: str | None = None,
    language: str | None = None,
    since: Since | None = None,
    site: str | None = None,
    as_of: str | date | None = None,
    crawl: list[str] | None = None,
) -> Report:
    """Research a question, and answer only with what exact quotes from the pages read support.

    Args:
        question: What to find out.
        queries: What to search for, in place of the question as typed.
        engines: Where to search. By default, the engines that have a key, else the keyless ones.
        urls: Pages to read. Given without an engine, nothing is searched.
        files: Local files, folders or globs to read.
        captures: Saved search replies whose results to read.
        limit: Results for each search.
        max_age: How old a cached page may be, such as 24h.
        llm: A language model to write the answer. By default, sentences are picked from the sources.
        review: With manual, a person decides which pages may be cited.
        depth: How many rounds of research are allowed.
        country: Search from this country, such as jp.
        language: Search in this language, such as ja.
        since: Only results from the last day, week, month or year.
        site: Only results from this host.
        as_of: The day that "now" and "latest" mean, such as 2024-03-22. By default, today.
        crawl: Sites to read at and under these addresses, the most promising pages first.
    """
    inquiry = read_inquiry(locals())
    settings = settings_for(inquiry, current_settings())
    if earlier := reviewed_run(settings):
        check_settings(settings)
        with open_run(settings, run_id=earlier.run_id, started_at=earlier.started_at) as run:
            _, report = continue_run(run, earlier, inquiry)
            return finish(run, store_report(run, report))
    engines = check_inquiry(inquiry, settings)
    with open_run(settings) as run:
        pages, models = RetrievedPages(run.run_id), Models(run, inquiry.question)
        store_start(run, inquiry)
        state = discover(run, models, inquiry, engines)
        state = run_rounds(run, pages, models, state)
        report = store_report(run, build_report(run, models, state, pages.retrievals))
        ending = finish(run, report)
    if state.awaits_review and is_deployed():
        wait_for_review(settings, report)
    return ending


def continue_run(
    run: RunContext, earlier: Report, inquiry: Inquiry, watch: str | None = None
) -> tuple[QuestionState, Report]:
    """restore a stored run ─► collect its pending searches ─► answer from what was approved"""
    keep_report_private(run.settings, earlier)
    spent = earlier.usage
    models = Models(run, inquiry.question, tokens_spent=spent.input_tokens + spent.output_tokens)
    pages, state = restore_run(run.store, earlier, inquiry, watch)
    if pending := [each for each in state.queue.discoveries.values() if each.search.state == "pending"]:
        queue = state.queue.with_discoveries(collect_pending(run, pending))
        state = state.replace(queue=queue, has_selected=False)
    state = run_rounds(run, pages, models, state)
    return state, build_report(run, models, state, pages.retrievals, spent)


def discover(
    run: RunContext, models: Models, inquiry: Inquiry, engines: list[str], standing_urls: Sequence[str] = ()
) -> QuestionState:
    """plan queries ─► search ─► candidates"""
    inquiry, skipped = with_files_listed(inquiry)
    plan = plan_first_searches(inquiry, engines, models.chat, run.settings.limits.searches)
    discoveries = search(run, plan.searches)
    discoveries += read_captures(run, inquiry.captures, len(discoveries))
    queue = CandidateQueue().with_discoveries(discoveries).with_new(given_candidates(inquiry, standing_urls))
    state = QuestionState(inquiry=inquiry, as_of=inquiry.as_of or today(), engines=engines, queue=queue)
    return state.with_gaps([*skipped, *plan.gaps])


def run_rounds(run: RunContext, pages: RetrievedPages, models: Models, state: QuestionState) -> QuestionState:
    """One round, and then more while they are allowed and add something."""
    while True:
        before, state = state, run_round(run, pages, models, state)
        limits = stop_reasons(run, state, found_more=state.reviewed.adds_to(before.reviewed))
        if limits is not None:
            return state.with_gaps(limits)
        state = follow_up(run, pages, models, state)
        if not state.queue.unread:
            return state


def run_round(run: RunContext, pages: RetrievedPages, models: Models, state: QuestionState) -> QuestionState:
    """crawl ─► select ─► check the cache ─► fetch ─► evidence ─► answer"""
    state = crawl_sites(run, pages, models, state)
    inquiry, queue, before = state.inquiry, state.queue, state.reviewed
    if not state.has_selected:
        queue = select_pages(inquiry.question, queue, run.settings.fetch, inquiry.depth - state.rounds)
    cache = check_cache(run, pages.lacking(queue.chosen.values()), inquiry.files, queue.from_library)
    fetches = fetch_missing(run, cache)
    found = evidence(
        inquiry.question,
        inquiry.review,
        state.as_of,
        opaque(queue),
        opaque(cache),
        opaque(fetches),
        run,
        pages,
        models,
    )
    state = state.replace(
        queue=found.queue, reviewed=found.reviewed, rounds=state.rounds + 1, has_selected=False
    )
    if state.awaits_review or (before.evidence.sources and not found.reviewed.adds_to(before)):
        return state
    return state.replace(answer=answer(run, models, inquiry.question, found.reviewed, state.as_of))


def follow_up(run: RunContext, pages: RetrievedPages, models: Models, state: QuestionState) -> QuestionState:
    """New candidates for what the answer leaves open: from further searches, and from the pages' links."""
    plan = plan_follow_ups(state, models.chat, run.settings.limits.searches)
    queue = state.queue.with_discoveries(search(run, plan.searches, len(state.queue.searches)))
    links = linked_candidates(state.inquiry.question, state.reviewed.evidence, queue, pages.retrievals)
    return state.replace(queue=queue.with_new(links)).with_gaps(plan.gaps)
