"""The research flow: a question in, a cited answer out."""

from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import Path

from citewatch.flows.investigate import investigate, run_rounds
from citewatch.flows.runtime.context import RunContext, open_run
from citewatch.flows.runtime.ending import finish
from citewatch.flows.runtime.models import Models
from citewatch.flows.runtime.privacy import keep_private, keep_report_private
from citewatch.flows.steps.candidate_queue import CandidateQueue
from citewatch.flows.steps.earlier_run import EarlierRun, earlier_run
from citewatch.flows.steps.files import with_files_listed
from citewatch.flows.steps.follow_up import falls_short, read_with_answers, with_searches
from citewatch.flows.steps.preflight import (
    check_follow_up,
    check_inquiry,
    check_settings,
    read_inquiry,
    settings_for,
)
from citewatch.flows.steps.question_state import QuestionState
from citewatch.flows.steps.report import build_report
from citewatch.flows.steps.retrieved_pages import RetrievedPages
from citewatch.flows.steps.review_wait import reviewed_run, wait_for_review
from citewatch.flows.steps.search import Searches, collect_pending
from citewatch.flows.steps.select import given_candidates
from citewatch.flows.steps.shared import Shared
from citewatch.flows.steps.stored_run import restore_run, store_report, store_start
from citewatch.models.inquiry import FollowUp, Inquiry, ReviewMode
from citewatch.models.report import Report
from citewatch.models.search import Since
from citewatch.orchestration.flow import flow
from citewatch.settings.load import current_settings
from citewatch.storage.runs import load_inquiry
from citewatch.text.questions import read_question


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
    after: str | None = None,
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
        after: A run to follow up: its id, the start of one, or last. Its pages are read first.
    """
    inquiry = read_inquiry(locals())
    settings = settings_for(inquiry, current_settings())
    if earlier := reviewed_run(settings):
        check_settings(settings)
        with open_run(settings, run_id=earlier.run_id, started_at=earlier.started_at) as run:
            _, report = continue_run(run, earlier)
            ending = finish(run, store_report(run, report))
        wait_for_review(settings, report)
        return ending
    before = earlier_run(inquiry, settings) if isinstance(inquiry, FollowUp) else None
    settings = settings_for(before.inquiry, settings) if before else settings
    engines = check_follow_up(before, settings) if before else check_inquiry(inquiry, settings)
    with open_run(settings) as run:
        if before:
            _, report = ask_after(run, before, engines)
        else:
            store_start(run, inquiry)
            _, report = ask(run, inquiry, engines)
        report = store_report(run, report)
        ending = finish(run, report)
    wait_for_review(settings, report)
    return ending


def ask(
    run: RunContext, inquiry: Inquiry, engines: list[str], standing_urls: Sequence[str] = ()
) -> tuple[QuestionState, Report]:
    """What the loop finds for one question, and the report of that."""
    pages, models = RetrievedPages(run.run_id), Models(run, inquiry.question)
    inquiry, skipped = with_files_listed(inquiry)
    question = read_question(inquiry.question, inquiry.as_of)
    first = QuestionState(
        inquiry=inquiry, question=question, engines=engines, standing_urls=tuple(standing_urls), gaps=skipped
    )
    [state] = investigate(Shared(run, models, Searches(run, inquiry.captures), pages), [first])
    return state, build_report(run, models, state, pages.retrievals)


def ask_after(run: RunContext, earlier: EarlierRun, engines: list[str]) -> tuple[QuestionState, Report]:
    """read the question ─► answer from the earlier run's pages ─► search for what they lack, and answer again"""
    asked = earlier.asked
    given, skipped = with_files_listed(asked)
    inquiry = earlier.inquiry.replace(
        engines=engines, files=list(dict.fromkeys([*given.files, *earlier.inquiry.files]))
    )
    store_start(run, inquiry)
    if earlier.is_private:
        keep_private(run.settings)
    pages, models = RetrievedPages(run.run_id), Models(run, inquiry.question)
    shared = Shared(run, models, Searches(run, inquiry.captures), pages)
    read, unread = read_with_answers(earlier, models)
    state = QuestionState(
        inquiry=inquiry.replace(question=read),
        question=read_question(read, inquiry.as_of),
        engines=engines,
        own_words=earlier.own_words if earlier.is_private else None,
        queue=CandidateQueue().with_new([*given_candidates(inquiry, ()), *earlier.pages]),
        gaps=[*skipped, *unread],
    )
    # What the user asks to be searched is, and a person reviews all the pages at once.
    goes_further = (
        asked.queries or asked.crawl or asked.captures or asked.review == "manual" or not state.queue.by_id
    )
    if not goes_further:
        has_more = bool(engines or inquiry.crawl)
        at_hand = state.inquiry.replace(crawl=[], depth=1 if has_more else inquiry.depth)
        [found] = run_rounds(shared, [state.replace(inquiry=at_hand, engines=[])])
        goes_further = has_more and falls_short(found.answer) and run.seconds_left > 0
        state = found.replace(inquiry=state.inquiry, engines=engines, rounds=0) if goes_further else found
    if goes_further:
        [state] = run_rounds(shared, [with_searches(shared, state, earlier)])
    report = build_report(run, models, state, pages.retrievals)
    return state, report.replace(follows=earlier.report.run_id, asked=asked.question)


def continue_run(run: RunContext, earlier: Report) -> tuple[QuestionState, Report]:
    """restore a stored run ─► collect its pending searches ─► answer from what was approved"""
    keep_report_private(run.settings, earlier)
    with run.store.reading() as db:
        inquiry, _ = load_inquiry(db, run.run_id)
    spent = earlier.usage
    models = Models(run, inquiry.question, tokens_spent=spent.input_tokens + spent.output_tokens)
    pages, state = restore_run(run.store, earlier, inquiry)
    if pending := [each for each in state.queue.discoveries.values() if each.search.state == "pending"]:
        queue = state.queue.with_discoveries(collect_pending(run, pending))
        state = state.replace(queue=queue, has_selected=False)
    [state] = run_rounds(Shared(run, models, Searches(run, made=len(state.queue.searches)), pages), [state])
    report = build_report(run, models, state, pages.retrievals, spent)
    return state, report.replace(follows=earlier.follows, asked=earlier.asked)
