"""The brief flow: a topic in, sections of cited sentences out."""

import time
from collections.abc import Callable, Sequence
from contextvars import copy_context
from functools import partial
from threading import Semaphore
from typing import Any

from citewatch.flows.investigate import Answering, Step, investigate, read_round
from citewatch.flows.research import research
from citewatch.flows.runtime.context import RunContext, open_run
from citewatch.flows.runtime.ending import finish
from citewatch.flows.runtime.kept import KeptReplies, owner_for
from citewatch.flows.runtime.models import Models
from citewatch.flows.runtime.privacy import keep_files_private, keep_report_private
from citewatch.flows.runtime.waiting import in_background
from citewatch.flows.steps.brief.editor import Editor
from citewatch.flows.steps.brief.report import brief_report, gathered
from citewatch.flows.steps.brief.request import BriefRequest, check_brief, queries_for, read_brief
from citewatch.flows.steps.brief.stored import (
    load_brief,
    pages_read,
    resumed_settings,
    searches_made,
    store_request,
)
from citewatch.flows.steps.discover import discover
from citewatch.flows.steps.files import with_files_listed
from citewatch.flows.steps.preflight import check_listed_inquiry, settings_for
from citewatch.flows.steps.question_state import QuestionState
from citewatch.flows.steps.review import passed_over
from citewatch.flows.steps.review_wait import reviewed_run, update_waiting_flow_run, wait_for_review
from citewatch.flows.steps.shared import Shared, name_of
from citewatch.flows.steps.stored_run import store_report
from citewatch.flows.steps.table.searches import TableSearches
from citewatch.models.answer import Answer
from citewatch.models.report import Report, Usage
from citewatch.models.signatures import with_options_of
from citewatch.orchestration.flow import flow, subflow
from citewatch.orchestration.task import opaque
from citewatch.settings import Settings
from citewatch.settings.load import current_settings
from citewatch.storage.database import Store
from citewatch.tasks.brief.join import joined, with_code
from citewatch.tasks.brief.outline import MOST_SECTIONS
from citewatch.tasks.brief.sections import PlannedSection, outlined
from citewatch.text.questions import read_question


@flow("brief {topic:.100}")
@with_options_of(research.fn, without={"after"})
def brief(topic: str, *, outline: list[str] | None = None, **options: Any) -> Report:
    """Write a brief in sections, each sentence of which an exact quote supports.

    Args:
        topic: What the brief is about.
        outline: A question for each section. By default, a language model plans the sections.
    """
    # Prefect's form sends an empty list for one that was left alone.
    request = read_brief(topic, outline or None, options)
    settings = settings_for(request.inquiry, current_settings())
    if earlier := reviewed_run(settings):
        return continue_brief(earlier.run_id, settings)
    engines = check_brief(request, settings)
    with open_run(settings, questions=MOST_SECTIONS) as run:
        store_request(run, request)
        inquiry, skipped = with_files_listed(request.inquiry)
        report = store_report(run, write_brief(run, request._replace(inquiry=inquiry), engines, gaps=skipped))
        ending = finish(run, report)
    wait_for_review(settings, report)
    return ending


def continue_brief(run_id: str, settings: Settings, *, is_from_elsewhere: bool = False) -> Report:
    """Its searches, pages, plan and finished sections are not paid for again."""
    stored = load_brief(Store(settings.home), run_id)
    settings, (request, started_at, earlier) = resumed_settings(stored, settings), stored
    inquiry, skipped = (request.inquiry, []) if earlier else with_files_listed(request.inquiry)
    engines = check_listed_inquiry(inquiry, settings)
    with open_run(settings, run_id=run_id, started_at=started_at, questions=MOST_SECTIONS) as run:
        report = write_brief(run, request._replace(inquiry=inquiry), engines, earlier, gaps=skipped)
        store_report(run, report)
        if is_from_elsewhere:
            update_waiting_flow_run(settings, report)
        ending = finish(run, report)
    wait_for_review(settings, report)
    return ending


def write_brief(
    run: RunContext, request: BriefRequest, engines: list[str], earlier: Report | None = None, **start: Any
) -> Report:
    """first look ─► plan ─► the loop, with the sections side by side ─► join ─► sum up

    `start` is what each section's state begins with. The request's files are listed.
    """
    inquiry, began = request.inquiry, time.monotonic()
    keep_files_private(run.settings, (path.as_uri() for path in inquiry.files))
    if earlier:
        keep_report_private(run.settings, earlier)
    run.progress.set(is_brief=True, run_id=None if run.watch else run.run_id)
    run.held_searches = None  # The sections read each other's searches back from the store.
    models, searches = Models(run, inquiry.question), TableSearches(run, inquiry.captures, searches_made(run))
    shared = Shared(run, models, searches, pages_read(run, earlier))
    topic = QuestionState(
        inquiry=inquiry,
        question=read_question(inquiry.question, inquiry.as_of or run.started_at.astimezone().date()),
        engines=engines,
        passed_over=passed_over(earlier) if earlier else frozenset(),
        **start,
    )
    editor = Editor(run, models, run.kept or KeptReplies(run.store, owner_for(run.run_id)), topic.question)

    plan = outlined(inquiry.question, request.outline) if request.outline else editor.earlier_plan()
    first_look = []
    if plan is None:
        if found := discover(shared, [_state_of(None, topic)]):
            first_look = read_round(shared, found)
        plan = editor.plan(*first_look)

    states = [_state_of(section, topic).replace(number=at) for at, section in enumerate(plan.sections)]
    run.progress.set(sections=len(states))
    answering = Answering(lambda _, __, state: editor.write(plan, state), partial(_side_by_side, run))
    settled = {state.number: state for state in investigate(shared, states, answering=answering)}
    run.progress.set(sections_done=len(states))
    unsearched = Answer(gaps=[searches.stopped_by] if searches.stopped_by else [])
    states = [settled.get(state.number) or state.replace(answer=unsearched) for state in states]

    topic = topic.with_gaps([*plan.gaps, *unsearched.gaps])
    whole, answers = gathered(shared, topic, states, first_look, earlier)
    body = editor.summed_up(joined(plan.sections, answers), whole.reviewed.sources)
    body = with_code(body, whole.reviewed.sources)
    spent = earlier.usage if earlier else Usage()
    spent = spent.replace(seconds=spent.seconds + time.monotonic() - began)
    return brief_report(shared, whole, body, editor.chats, spent)


def _state_of(section: PlannedSection | None, topic: QuestionState) -> QuestionState:
    """Its inquiry keeps the topic, under which people review the pages. With no section, it is the first look."""
    inquiry = topic.inquiry.replace(queries=queries_for(topic.inquiry, section))
    if section is None:
        return topic.replace(inquiry=inquiry)
    return topic.replace(inquiry=inquiry, question=read_question(section.question, topic.as_of))


def _side_by_side(run: RunContext, states: Sequence[QuestionState], step: Step) -> list[QuestionState | None]:
    """A subflow for each. Without a language model there is nothing to wait for, so they take turns."""
    places = Semaphore(run.settings.llm.parallel if run.settings.llm.model else 1)
    results: dict[int, QuestionState | None] = {}

    def write(state: QuestionState) -> None:
        results[state.number] = step(state)
        if results[state.number] is None:
            run.progress.add(sections_done=1)

    def start(state: QuestionState) -> None:
        try:
            section(name_of([state]), opaque(partial(write, state)))
        finally:
            places.release()

    run.progress.set(step="answering")
    running = []
    for state in states:
        places.acquire()
        run.restart_clock()
        running.append(in_background(partial(copy_context().run, start, state)))
    for future in running:
        future.result()
    return [results[state.number] for state in states]


@subflow("section: {name:.80}")
def section(name: str, write: Callable[[], None]) -> None:
    """Writes one section. It returns nothing, since Prefect would search all of a result's text for futures."""
    write()
