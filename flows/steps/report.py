"""A question's last state as a report: its status, its gaps and what it used."""

from collections.abc import Iterator, Sequence

from citewatch.causes import Cause
from citewatch.flows.runtime.context import RunContext
from citewatch.flows.runtime.models import Models
from citewatch.flows.steps.question_state import QuestionState
from citewatch.flows.steps.select import pages_left
from citewatch.models.answer import Gap
from citewatch.models.base import now
from citewatch.models.evidence import Passage, passage_id
from citewatch.models.report import Report, Status, Usage
from citewatch.models.retrieval import Retrieval
from citewatch.models.urls import web_url
from citewatch.report.problems import engine_and_ending
from citewatch.tasks.caveats import caveat_gaps

MOST_PASSAGES = 40
_NAMED_FAILURES = 10


def build_report(
    run: RunContext,
    models: Models,
    state: QuestionState,
    retrievals: list[Retrieval],
    spent: Usage | None = None,
) -> Report:
    """`spent` is what a resumed run had used when it stopped."""
    answer, status = state.answer, _status(state, retrievals)
    cited = {each.candidate_id for claim in answer.claims for each in claim.citations}
    why_not = why_no_answer(state, retrievals) if status in ("no_evidence", "failed") else ()
    read = [*retrievals, *(source.retrieval for source in state.reviewed.sources)]
    gaps = [*why_not, *answer.gaps, *caveat_gaps(read, answer.claims), *_research_gaps(run, state)]
    return Report(
        run_id=run.run_id,
        question=state.inquiry.question,
        started_at=run.started_at,
        finished_at=now(),
        status=status,
        as_of=state.as_of,
        answers=answer.answers,
        nearest=answer.nearest,
        searches=state.queue.searches,
        candidates=[
            each.replace(evidence_state="cited") if each.candidate_id in cited else each
            for each in state.queue.candidates
        ],
        retrievals=retrievals,
        passages=_passages(state),
        claims=answer.claims,
        rejected=answer.rejected,
        conflicts=answer.conflicts,
        gaps=list({(gap.reason, gap.detail): gap for gap in gaps}.values()),
        steps=answer.steps,
        usage=_usage(run, models, state, retrievals, spent or Usage()),
    )


def _status(state: QuestionState, retrievals: Sequence[Retrieval]) -> Status:
    if state.awaits_review:
        return "awaiting_review"
    if state.answer.claims:
        return "conflicting" if state.answer.conflicts else "answered"
    if _has_read_a_page(state):
        return "no_evidence"
    searches = state.queue.searches
    searched = any(each.state in ("observed", "empty") for each in searches)
    is_pending = any(each.state == "pending" for each in searches)
    return "no_evidence" if searched and not is_pending and not retrievals else "failed"


def _has_read_a_page(state: QuestionState) -> bool:
    return any(each.evidence_state != "discovery_only" for each in state.queue.by_id.values())


def _research_gaps(run: RunContext, state: QuestionState) -> Iterator[Gap]:
    queue, limits = state.queue, []
    for search in queue.searches:
        if search.state == "pending":
            cure = f"`citewatch resume {run.run_id}` collects it without paying again."
            detail = f"{engine_and_ending(search).rstrip('.')}. {cure}"
            yield Gap(reason="search_pending", detail=detail, cause=Cause.of("search_pending", search.cause))
        elif search.has_failed:
            yield Gap(reason="search_failed", detail=engine_and_ending(search), cause=search.cause)
    if queue.undecided:
        yield Gap.of("not_reviewed", count=len(queue.undecided))
    if queue.unread and pages_left(queue, run.settings.fetch) <= 0:
        limits.append(
            Gap.of("candidates_unread", count=len(queue.unread), limit=run.settings.fetch.max_pages)
        )
    yield from state.with_gaps(limits).gaps


def why_no_answer(state: QuestionState, retrievals: Sequence[Retrieval]) -> Iterator[Gap]:
    if state.reviewed.evidence.sources:
        yield Gap.of("no_answer")
    elif turned_down := sum(bool(each.reviewed_at) for each in state.queue.candidates):
        yield Gap.of("turned_down", count=turned_down)
    elif _has_read_a_page(state):
        yield Gap.of("nothing_relevant")
    elif retrievals:
        causes = [
            Cause.of("at_url", page.failure, url=page.requested_url) for page in retrievals[:_NAMED_FAILURES]
        ]
        yield Gap.of("pages_unread" if len(causes) > 1 else "page_unread", *causes)
    elif state.queue.candidates:
        yield Gap.of("all_excluded")
    elif any(search.state == "empty" for search in state.queue.searches):
        yield Gap.of("no_results")


def _passages(state: QuestionState) -> list[Passage]:
    """The best, every cited one, and under review the best of each page."""
    cited = {each.passage_id: each.retrieval_id for claim in state.answer.claims for each in claim.citations}
    unshown = {each.retrieval_id for each in state.queue.undecided}
    kept = []
    for place, passage in enumerate(state.reviewed.passages):
        if cited.pop(passage.passage_id, None) or place < MOST_PASSAGES or passage.retrieval_id in unshown:
            unshown.discard(passage.retrieval_id)
            kept.append(passage)
    for wanted, retrieval_id in cited.items():
        source = state.reviewed.evidence.sources[retrieval_id]
        spans = source.document.spans
        span = next(span for index, span in enumerate(spans) if passage_id(retrieval_id, index) == wanted)
        kept.append(Passage.of(source, span, 0.0))
    return kept


def _usage(
    run: RunContext, models: Models, state: QuestionState, retrievals: Sequence[Retrieval], spent: Usage
) -> Usage:
    chat = models.chat
    return Usage(
        searches=sum(each.paid_requests for each in state.queue.discoveries.values()),
        fetches=sum(each.cache != "hit" and bool(web_url(each.requested_url)) for each in retrievals),
        cache_hits=sum(each.cache == "hit" for each in retrievals),
        llm_calls=spent.llm_calls + (chat.calls if chat else 0),
        input_tokens=spent.input_tokens + (chat.input_tokens if chat else 0),
        output_tokens=spent.output_tokens + (chat.output_tokens if chat else 0),
        ranker=models.ranker.name if state.reviewed.sources else "bm25",
        reader=models.reader_name,
        verifier=models.verifier_name,
        rounds=state.rounds,
        seconds=round(spent.seconds + run.seconds_spent, 2),
    )
