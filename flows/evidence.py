"""The evidence subflow: convert, write, rank together with the found, review."""

from collections.abc import Sequence

from citewatch.flows.runtime.artifacts import show_passages
from citewatch.flows.steps.fetch import Fetches, convert_and_write
from citewatch.flows.steps.question_state import QuestionState
from citewatch.flows.steps.review import (
    match_retrievals,
    people_decisions,
    record_reviews,
    without_later_pages,
)
from citewatch.flows.steps.shared import Shared, for_each
from citewatch.models.page_load import CacheCheck
from citewatch.orchestration.flow import subflow
from citewatch.storage.decisions import decided_questions
from citewatch.tasks.evidence import review_pages
from citewatch.text.facts import read_values


class EvidenceResult:
    """Not a list: Prefect would search all of its text for futures."""

    def __init__(self, states: list[QuestionState]) -> None:
        self.states = states


@subflow("evidence: {name:.80}")
def evidence(
    name: str, states: Sequence[QuestionState], cache: CacheCheck, fetches: Fetches, shared: Shared
) -> EvidenceResult:
    """Reads the pages of one round, and decides which of them may support a claim for each question."""
    run, pages, models = shared.run, shared.pages, shared.models
    if fetches:
        _warm_up(states)
    pages.add(convert_and_write(run, cache, fetches), cache.documents)
    matched = {
        key: without_later_pages(
            *match_retrievals(queue, pages, run.settings.fetch.prefer_hosts), states[0].as_of
        )
        for key, queue in {id(state.queue): state.queue for state in states}.items()
    }
    read = {source.document.document_id: source for _, sources in matched.values() for source in sources}
    if not read:
        return EvidenceResult([state.with_round(matched[id(state.queue)][0]) for state in states])
    run.progress.set(step="ranking")
    # Once for all, so that one foreign page does not change the model for the questions after it.
    models.ranker.suit(read.values())
    run.progress.note(models.ranker.notice)
    with run.store.reading() as db:
        decided = decided_questions(db)

    def review(state: QuestionState) -> QuestionState:
        (queue, sources), text = matched[id(state.queue)], state.inquiry.question
        decisions = people_decisions(run, text, sources) if text.lower() in decided else {}
        is_manual = state.inquiry.review == "manual"
        reviewed = review_pages(
            state.question, sources, models.ranker, decisions, is_manual=is_manual, for_chat=bool(models.chat)
        )
        return state.with_round(record_reviews(queue, reviewed), reviewed)

    result = EvidenceResult(for_each("review", states, review))
    if len(states) == 1:
        show_passages(run.dashboard, result.states[0].reviewed.passages, pages.retrievals)
    return result


def _warm_up(states: Sequence[QuestionState]) -> None:
    """While pages are on their way: a first use loads the names of months and currencies, and compiles patterns."""
    sample = "On 3 May 2020 it cost $5 for 2 km."
    read_values(sample)
    for state in states:
        state.question.query.count(sample)
