"""The one loop under `ask`, `table`, `brief` and watches: questions in, what was found for each out."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from citewatch.flows.evidence import evidence
from citewatch.flows.runtime.context import RunContext
from citewatch.flows.runtime.models import Models
from citewatch.flows.steps.answer import answer_round
from citewatch.flows.steps.crawl import crawl_sites
from citewatch.flows.steps.discover import discover, follow_up
from citewatch.flows.steps.fetch import start_reading
from citewatch.flows.steps.further_pages import with_further_pages
from citewatch.flows.steps.plan import stop_reasons
from citewatch.flows.steps.question_state import QuestionState
from citewatch.flows.steps.select import select_for_each
from citewatch.flows.steps.shared import Shared, for_each, name_of
from citewatch.models.page_load import CacheCheck
from citewatch.orchestration.task import opaque

OnFinding = Callable[[QuestionState], None]
Step = Callable[[QuestionState], QuestionState | None]


class Answering(NamedTuple):
    """How one question is answered from a round's pages, and how that step is taken for several."""

    one: Callable[[RunContext, Models, QuestionState], QuestionState] = answer_round
    each: Callable[[Sequence[QuestionState], Step], list[QuestionState | None]] = partial(for_each, "answer")


_IN_TURN = Answering()


def investigate(
    shared: Shared,
    questions: Sequence[QuestionState],
    on_finding: OnFinding | None = None,
    answering: Answering = _IN_TURN,
) -> list[QuestionState]:
    """The last state of each question, in the order in which they were settled. `on_finding` gets each at once.

    A question whose searches could not be made has none.
    """
    return run_rounds(shared, discover(shared, questions), on_finding, answering)


def run_rounds(
    shared: Shared,
    states: Sequence[QuestionState],
    on_finding: OnFinding | None = None,
    answering: Answering = _IN_TURN,
) -> list[QuestionState]:
    """read ─► answer, and again while that adds something"""
    run, findings = shared.run, []

    def settle(state: QuestionState) -> None:
        findings.append(state)
        if on_finding:
            on_finding(state)

    def answer(state: QuestionState) -> QuestionState | None:
        """None once it is settled."""
        state = answering.one(run, shared.models, state)
        if (limits := stop_reasons(run, state)) is None:
            return state
        settle(state.with_gaps(limits))
        return None

    while states:
        answered = answering.each(read_round(shared, states), answer)
        followed = follow_up(shared, [state for state in answered if state])
        for state in followed:
            if not state.goes_on:
                settle(state)
        states = [state for state in followed if state.goes_on]
    return findings


def read_round(shared: Shared, states: Sequence[QuestionState]) -> list[QuestionState]:
    """crawl ─► select ─► check the cache ─► fetch ─► evidence, and that again with any further pages"""
    run = shared.run
    states = [crawl_sites(run, shared.pages, shared.models, state) for state in states]
    states = select_for_each(states, run.settings.fetch)
    cache, fetches = start_reading(run, shared.pages, states)
    reviewed = evidence(name_of(states), opaque(states), opaque(cache), opaque(fetches), shared).states
    queues = with_further_pages(shared, reviewed)
    if longer := {place: states[place].replace(queue=queue) for place, queue in queues.items()}:
        again = list(longer.values())
        again = evidence(name_of(again), opaque(again), opaque(CacheCheck()), opaque([]), shared).states
        reviewed = list((dict(enumerate(reviewed)) | dict(zip(longer, again, strict=True))).values())
    return reviewed
