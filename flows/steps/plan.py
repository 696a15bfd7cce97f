"""What to search for first, what next when an answer leaves something open, and when to stop."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from citewatch.flows.runtime.context import RunContext
from citewatch.flows.steps.candidate_queue import CandidateQueue, url_candidate
from citewatch.flows.steps.question_state import QuestionState
from citewatch.flows.steps.select import pages_left
from citewatch.models.answer import Gap
from citewatch.models.inquiry import Inquiry
from citewatch.models.retrieval import Retrieval
from citewatch.models.search import Candidate, Query
from citewatch.models.units import format_duration
from citewatch.models.urls import page_url
from citewatch.orchestration.task import opaque
from citewatch.tasks.answer.evidence import Evidence
from citewatch.tasks.follow import links_to_follow

if TYPE_CHECKING:
    from citewatch.llm.chat import Chat
    from citewatch.tasks.plan import PlannedQuery


class PlannedSearch(NamedTuple):
    query: Query
    led_by: str | None


class Plan(NamedTuple):
    searches: Sequence[PlannedSearch] = ()
    gaps: Sequence[Gap] = ()
    """What kept it from being fuller."""


def plan_first_searches(state: QuestionState, chat: "Chat | None", limit: int) -> Plan:
    """Only a question with several parts is split, so that an easy one costs the same at any depth."""
    inquiry, engines = state.inquiry, state.engines
    texts: Mapping[str, str | None] = {}
    gaps: list[Gap] = []
    is_open = engines and not inquiry.queries and inquiry.depth > 1
    if is_open and chat and len(state.question.parts) > 1:
        from citewatch.tasks.answer.llm_task import split_question

        texts, gaps = _proposed(split_question(inquiry.question, chat))
    texts = texts or dict.fromkeys(inquiry.queries or [inquiry.question])
    return _within_limit(inquiry, engines, texts, gaps, limit, spent=0)


def plan_follow_ups(state: QuestionState, chat: "Chat | None", limit: int) -> Plan:
    if not (chat and state.engines):
        return Plan()
    from citewatch.tasks.answer.llm_task import follow_up_queries
    from citewatch.tasks.plan import is_in_own_words

    searches = state.queue.searches
    asked = list(dict.fromkeys(search.query for search in searches if search.query))
    texts: dict[str, str | None] = {
        text: "the model's look" for text in state.conversation.searches if text not in asked
    }
    gaps: list[Gap] = []
    if not state.conversation.searches:
        answer, sources = opaque(state.answer), opaque(state.reviewed.sources)
        texts, gaps = _proposed(follow_up_queries(state.inquiry.question, answer, asked, chat, sources))
    if state.own_words is not None:
        texts = {text: led_by for text, led_by in texts.items() if is_in_own_words(text, state.own_words)}
    return _within_limit(state.inquiry, state.engines, texts, gaps, limit, spent=len(searches))


def linked_candidates(
    question: str, evidence: Evidence, queue: CandidateQueue, retrievals: Sequence[Retrieval]
) -> list[Candidate]:
    """The links of the relevant pages that are worth following, and new to the run."""
    known = {page_url(each.url) for each in queue.candidates if isinstance(each.url, str)}
    known.update(each.url for each in retrievals)
    # A crawl keeps to its site, and the library stays off the network.
    closed = {each.retrieval_id for each in queue.by_id.values() if each.found_via in ("crawl", "library")}
    links = links_to_follow(
        question, [each for key, each in evidence.sources.items() if key not in closed], known
    )
    return [
        url_candidate(link.url, "link", place, title=link.anchor, led_by=link.led_by)
        for place, link in enumerate(links)
    ]


def stop_reasons(run: RunContext, state: QuestionState) -> list[Gap] | None:
    """None if another round is worth it. Else the limits that stopped the research, if any did."""
    settings, answer = run.settings, state.answer
    if state.awaits_review:
        return []
    if state.conversation.searches and state.rounds < state.inquiry.depth and run.seconds_left > 0:
        return None
    if run.seconds_left <= 0:
        return [Gap.of("time_limit", limit=format_duration(settings.limits.time))]
    # A model's failure is a gap too, but not one that more pages could close.
    open_gaps = [gap for gap in answer.gaps if not gap.reason.startswith(("llm_", "token_"))]
    is_settled = answer.claims and not answer.conflicts and not open_gaps
    if is_settled or state.rounds >= state.inquiry.depth or (state.rounds > 1 and not state.found_more):
        return []
    if pages_left(state.queue, settings.fetch) <= 0:
        return [Gap.of("no_further_round", limit=settings.fetch.max_pages)]
    return None


def _proposed(reply: "list[PlannedQuery] | Gap") -> tuple[dict[str, str | None], list[Gap]]:
    if isinstance(reply, Gap):
        return {}, [Gap.of("no_queries", reply.cause)]
    return {each.query: each.led_by for each in reply}, []


def _within_limit(
    inquiry: Inquiry,
    engines: Sequence[str],
    texts: Mapping[str, str | None],
    gaps: list[Gap],
    limit: int,
    spent: int,
) -> Plan:
    """`texts` maps each query to what led to it, if anything did."""
    searches = [
        PlannedSearch(inquiry.query(engine, text), texts[text]) for text in texts for engine in engines
    ]
    room = max(0, limit - spent)
    if len(searches) <= room:
        return Plan(searches, gaps)
    left_out = "; ".join(f"{query.engine}: {query.text}" for query, _ in searches[room:][:5])
    return Plan(searches[:room], [*gaps, Gap.of("search_limit", limit=limit, queries=left_out)])
