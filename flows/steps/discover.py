"""Candidates for several questions, whose searches go out together."""

from collections.abc import Sequence
from functools import partial

from citewatch.flows.steps.candidate_queue import CandidateQueue
from citewatch.flows.steps.plan import linked_candidates, plan_first_searches, plan_follow_ups
from citewatch.flows.steps.question_state import QuestionState
from citewatch.flows.steps.select import given_candidates
from citewatch.flows.steps.shared import Shared
from citewatch.flows.steps.watch_replies import planned_unless_kept


def discover(shared: Shared, states: Sequence[QuestionState]) -> list[QuestionState]:
    """plan queries ─► search ─► candidates. Those whose searches could not be made are left out."""
    searches, limit = shared.searches, shared.run.settings.limits.searches
    chat = None if searches.stopped_by else shared.models.chat
    plans = [
        planned_unless_kept(shared.run, state, partial(plan_first_searches, state, chat, limit))
        for state in states
    ]
    found = searches.results(search for plan in plans for search in plan.searches)
    queues: dict[object, CandidateQueue] = {}
    discovered = []
    for state, plan in zip(states, plans, strict=True):
        if all(search.query in found for search in plan.searches):
            discoveries = [*(found[search.query] for search in plan.searches), *searches.captures]
            # Questions with the same candidates share one queue, and so the work on it.
            key = (
                tuple(state.inquiry.urls),
                tuple(state.inquiry.files),
                state.standing_urls,
                tuple(each.search.search_id for each in discoveries),
            )
            if key not in queues:
                given = given_candidates(state.inquiry, state.standing_urls)
                queues[key] = CandidateQueue().with_discoveries(discoveries).with_new(given)
            discovered.append(state.replace(queue=queues[key]).with_gaps(plan.gaps))
    return discovered


def follow_up(shared: Shared, states: Sequence[QuestionState]) -> list[QuestionState]:
    """Each with new candidates for what its answer leaves open: from further searches, and from its pages' links."""
    chat, limit = shared.models.chat, shared.run.settings.limits.searches
    plans = [
        planned_unless_kept(shared.run, state, partial(plan_follow_ups, state, chat, limit))
        for state in states
    ]
    found = shared.searches.results(search for plan in plans for search in plan.searches)
    followed = []
    for state, plan in zip(states, plans, strict=True):
        queue = state.queue.with_discoveries(
            [found[each.query] for each in plan.searches if each.query in found]
        )
        links = linked_candidates(state.question.text, state.reviewed.evidence, queue, shared.pages.of(queue))
        followed.append(state.replace(queue=queue.with_new(links)).with_gaps(plan.gaps))
    return followed
