"""The one loop under `ask`, `table` and watches: questions in, what was found for each out."""

from collections.abc import Callable, Sequence

from citewatch.flows.evidence import evidence
from citewatch.flows.steps.answer import answer_round
from citewatch.flows.steps.crawl import crawl_sites
from citewatch.flows.steps.discover import discover, follow_up
from citewatch.flows.steps.fetch import start_reading
from citewatch.flows.steps.plan import stop_reasons
from citewatch.flows.steps.question_state import QuestionState
from citewatch.flows.steps.select import select_for_each
from citewatch.flows.steps.shared import Shared, for_each, name_of
from citewatch.orchestration.task import opaque

OnFinding = Callable[[QuestionState], None]


def investigate(
    shared: Shared, questions: Sequence[QuestionState], on_finding: OnFinding | None = None
) -> list[QuestionState]:
    """The last state of each question, in the order in which they were settled. `on_finding` gets each at once.

    A question whose searches could not be made has none.
    """
    return run_rounds(shared, discover(shared, questions), on_finding)


def run_rounds(
    shared: Shared, states: Sequence[QuestionState], on_finding: OnFinding | None = None
) -> list[QuestionState]:
    """crawl ─► select ─► check the cache ─► fetch ─► evidence ─► answer, and again while that adds something"""
    run, findings = shared.run, []

    def settle(state: QuestionState) -> None:
        findings.append(state)
        if on_finding:
            on_finding(state)

    def answer(state: QuestionState) -> QuestionState | None:
        """None once it is settled."""
        state = answer_round(run, shared.models, state)
        if (limits := stop_reasons(run, state)) is None:
            return state
        settle(state.with_gaps(limits))
        return None

    while states:
        states = [crawl_sites(run, shared.pages, shared.models, state) for state in states]
        states = select_for_each(states, run.settings.fetch)
        cache, fetches = start_reading(run, shared.pages, states)
        states = evidence(name_of(states), opaque(states), opaque(cache), opaque(fetches), shared).states
        followed = follow_up(shared, [state for state in for_each("answer", states, answer) if state])
        for state in followed:
            if not state.goes_on:
                settle(state)
        states = [state for state in followed if state.goes_on]
    return findings
