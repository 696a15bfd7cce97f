"""Selecting the candidates that a round reads, within its share of `max_pages`."""

from collections.abc import Sequence
from math import ceil

from citewatch.flows.steps.candidate_queue import CandidateQueue, url_candidate
from citewatch.flows.steps.question_state import QuestionState
from citewatch.models.inquiry import Inquiry
from citewatch.models.search import Candidate
from citewatch.models.urls import page_url
from citewatch.settings.fetch import FetchSettings
from citewatch.tasks.fetch.folders import printable
from citewatch.tasks.select import FREE, select


def given_candidates(inquiry: Inquiry, standing_urls: Sequence[str]) -> list[Candidate]:
    """The user's own URLs and files, and the pages that a watch's standing claims cite."""
    return [
        *(url_candidate(url, "url", place) for place, url in enumerate(inquiry.urls)),
        *(
            url_candidate(path.as_uri(), "file", place, title=printable(path.name))
            for place, path in enumerate(inquiry.files)
        ),
        *(url_candidate(url, "standing_claim", place) for place, url in enumerate(standing_urls)),
    ]


def select_for_each(states: Sequence[QuestionState], settings: FetchSettings) -> list[QuestionState]:
    """The user's own pages are taken in their order whatever is asked, so a queue of those is selected once."""
    selected: dict[int, CandidateQueue] = {}

    def with_selection(state: QuestionState) -> QuestionState:
        queue, rounds_left = state.queue, state.inquiry.depth - state.rounds
        if id(queue) not in selected or any(
            each.found_via not in ("url", "file") for each in queue.by_id.values()
        ):
            selected[id(queue)] = _select_pages(state.question.text, queue, settings, rounds_left)
        return state.replace(queue=selected[id(queue)])

    return [state if state.has_selected else with_selection(state) for state in states]


def _select_pages(
    question: str, queue: CandidateQueue, settings: FetchSettings, rounds_left: int
) -> CandidateQueue:
    """`max_pages` holds for the whole question, so each round leaves a share for those that may follow."""
    left, unread = pages_left(queue, settings), queue.unread
    own = sum(candidate.found_via == "url" for candidate in unread)
    budget = min(left, max(ceil(left / max(1, rounds_left)), own))
    return queue.with_selection(
        select(question, unread, settings, budget, queue.chosen.values(), is_share=budget < left)
    )


def pages_left(queue: CandidateQueue, settings: FetchSettings) -> int:
    free = {page_url(each.url) for each in queue.candidates if each.found_via in FREE}
    return max(0, settings.max_pages - len(set(queue.chosen.values()) - free))
