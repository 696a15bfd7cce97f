"""A watch asks its language model only when something that the reply depends on has changed."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

from pydantic import TypeAdapter

from citewatch.flows.runtime.context import RunContext
from citewatch.flows.steps.plan import Plan
from citewatch.flows.steps.question_state import QuestionState
from citewatch.models.answer import Answer, Citation, Gap
from citewatch.models.base import Record
from citewatch.models.conversation import Conversation, Look
from citewatch.models.document import Source
from citewatch.models.evidence import passage_id
from citewatch.storage.pages import text_sha256
from citewatch.version import VERSION

# With one of these the model failed or was cut short, so it may do better next time.
_SETBACKS = ("llm_", "token_", "time_", "picked_instead", "no_queries")


class KeptAnswer(Record):
    answer: Answer
    pages: dict[str, str]
    """Each retrieval id of the run that asked, to its page's fingerprint."""
    searches: list[str]
    """All that the model has asked for. They are made again, since their results may change."""
    is_final: bool
    """False if the model was waiting for a search."""


def has_setback(gaps: Iterable[Gap]) -> bool:
    return any(gap.reason.startswith(_SETBACKS) for gap in gaps)


def answered_unless_kept(
    run: RunContext, state: QuestionState, sources: Sequence[Source], ask: Callable[[], QuestionState]
) -> QuestionState:
    """The state with the last run's answer from the same `sources`, or else with that which `ask` gives."""
    if run.kept is None:
        return ask()
    sources = state.conversation.with_sources(sources).sources
    pages = {source.retrieval.retrieval_id: fingerprint(source) for source in sources}
    key = key_of(run, state, "answer", sorted(set(pages.values())))
    if reply := run.kept.recall(key):
        by_fingerprint = {pages[source.retrieval.retrieval_id]: source for source in sources}
        if restored := _restored(state, KeptAnswer.model_validate_json(reply), by_fingerprint):
            run.kept.keep(key, reply)
            return restored
    state = ask()
    answer, waiting = state.answer, state.conversation.searches
    if not has_setback(answer.gaps):
        looked_for = {step.text for step in answer.steps if step.tool == "search"}
        made = [search.query for search in state.queue.searches if search.query in looked_for]
        searches = list(dict.fromkeys(filter(None, [*made, *waiting])))
        kept = KeptAnswer(answer=answer, pages=pages, searches=searches, is_final=not waiting)
        run.kept.keep(key, kept.model_dump_json())
    return state


def planned_unless_kept(run: RunContext, state: QuestionState, plan: Callable[[], Plan]) -> Plan:
    """The searches that the model proposed in the last run, if that had come to the same point."""
    if state.inquiry.depth == 1 or state.conversation.searches or run.kept is None:
        return plan()
    asked = sorted(f"{search.engine} {search.query}" for search in state.queue.searches)
    pages = sorted({fingerprint(source) for source in state.reviewed.sources})
    key = key_of(run, state, "plan", state.rounds, list(state.engines), asked, pages)
    reply = run.kept.recall(key)
    found = _plans().validate_json(reply) if reply else plan()
    if not has_setback(found.gaps):
        run.kept.keep(key, _plans().dump_json(found).decode())
    return found


@cache
def _plans() -> TypeAdapter[Plan]:
    return TypeAdapter(Plan)


def key_of(run: RunContext, state: QuestionState, *particulars: object) -> str:
    settings, timing = run.settings, state.question.timing
    grounds = [
        VERSION,
        settings.llm.model_dump(mode="json", exclude={"api_key", "timeout", "parallel"}),
        [settings.verify.model, settings.limits.looks, settings.limits.tokens, settings.limits.searches],
        [state.question.text, [name.text for name in state.question.subject.names]],
        state.inquiry.model_dump(
            include={"queries", "depth", "limit", "country", "language", "since", "site"}
        ),
        timing.as_of if timing.window or timing.wants_latest else state.inquiry.as_of,
        particulars,
    ]
    return hashlib.sha256(json.dumps(grounds, default=str).encode()).hexdigest()


def fingerprint(source: Source) -> str:
    """Of its text, since its bytes may differ at every visit."""
    page = source.document
    return text_sha256(
        json.dumps(
            [source.retrieval.url, page.recipe, page.title, page.published_at, page.modified_at, page.text]
        )
    )


def _restored(state: QuestionState, kept: KeptAnswer, sources: Mapping[str, Source]) -> QuestionState | None:
    """None if the model has yet to answer. `sources` are by fingerprint."""
    made = {search.query for search in state.queue.searches}
    may_search = state.engines and state.rounds < state.inquiry.depth
    waiting = [query for query in kept.searches if query not in made and may_search]
    if not (kept.is_final or waiting):
        return None
    answer = _in_this_run(kept.answer, {key: sources[page] for key, page in kept.pages.items()})
    looks = [Look(step=step) for step in answer.steps if step.tool == "search"]
    conversation = Conversation(sources=list(sources.values()), looks=looks, searches=waiting)
    return state.replace(answer=answer, conversation=conversation)


def _in_this_run(answer: Answer, sources: Mapping[str, Source]) -> Answer:
    """With the ids of this run's retrievals. `sources` are by those of the run that asked."""
    ids = {key: source.retrieval.retrieval_id for key, source in sources.items()}

    def moved(citation: Citation) -> Citation:
        source, retrieval_id = sources[citation.retrieval_id], ids[citation.retrieval_id]
        passage = passage_id(retrieval_id, source.document.span_index(citation.start))
        return citation.replace(
            candidate_id=source.candidate_id, retrieval_id=retrieval_id, passage_id=passage
        )

    return answer.replace(
        claims=[claim.replace(citations=list(map(moved, claim.citations))) for claim in answer.claims],
        nearest=[
            near.replace(retrieval_id=ids[near.retrieval_id])
            for near in answer.nearest
            if near.retrieval_id in ids
        ],
        steps=[step.replace(retrieval_id=ids.get(step.retrieval_id or "")) for step in answer.steps],
    )
