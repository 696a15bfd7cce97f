"""The sections' last states as one report."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count, zip_longest
from typing import TYPE_CHECKING

from citewatch.causes import Cause
from citewatch.flows.steps.candidate_queue import CandidateQueue
from citewatch.flows.steps.question_state import QuestionState
from citewatch.flows.steps.report import build_report, why_no_answer
from citewatch.flows.steps.shared import Shared
from citewatch.models.answer import Answer
from citewatch.models.report import Report, Usage
from citewatch.models.search import Candidate
from citewatch.tasks.answer.evidence import Evidence, ReviewedPages
from citewatch.tasks.brief.join import Body

if TYPE_CHECKING:
    from citewatch.llm.chat import Chat

# A page's state in the brief is the first of these that any section gave it.
_STATES = ("relevant", "needs_review", "irrelevant", "superseded", "inaccessible", "excluded")


def gathered(
    shared: Shared,
    topic: QuestionState,
    sections: Sequence[QuestionState],
    others: Sequence[QuestionState],
    earlier: Report | None,
) -> tuple[QuestionState, list[Answer]]:
    """`topic` with the searches, candidates and pages of all, and each section's answer in the ids of those."""
    states = [*sections, *others]
    queue, ids = _one_queue([state.queue for state in states], earlier.candidates if earlier else [])
    read = {source.retrieval.retrieval_id: source for state in states for source in state.reviewed.sources}
    relevant = {key: read[key] for state in states for key in state.reviewed.evidence.sources}
    in_turns = filter(None, chain.from_iterable(zip_longest(*(state.reviewed.passages for state in states))))
    passages = {passage.passage_id: passage for passage in reversed(list(in_turns))}
    reviewed = ReviewedPages(
        sources=list(read.values()),
        passages=sorted(passages.values(), key=lambda passage: -passage.score),
        evidence=Evidence(sources=relevant, passages=[]),
    )
    whole = topic.replace(queue=queue, reviewed=reviewed, rounds=max(state.rounds for state in states))
    answers = [
        Answer() if whole.awaits_review else _answer(shared, state, own)
        for state, own in zip(sections, ids, strict=False)
    ]
    return whole.with_gaps(gap for state in states for gap in state.gaps), answers


def _answer(shared: Shared, state: QuestionState, ids: Mapping[str, str]) -> Answer:
    answer, gaps = state.answer, state.answer.gaps
    if not (answer.claims or gaps):
        gaps = list(why_no_answer(state, shared.pages.of(state.queue)))
    claims = [
        claim.replace(
            citations=[each.replace(candidate_id=ids[each.candidate_id]) for each in claim.citations]
        )
        for claim in answer.claims
    ]
    return answer.replace(claims=claims, gaps=gaps)


def _one_queue(
    queues: Sequence[CandidateQueue], earlier: Sequence[Candidate]
) -> tuple[CandidateQueue, list[dict[str, str]]]:
    """Each candidate once, and for each queue the new id of each of its own.

    Those of an `earlier` attempt keep their ids, by which a reviewer knows them.
    """
    names = {_identity(each): each.candidate_id for each in earlier}
    taken = set(names.values())
    free = (name for number in count() if (name := f"source-{number}") not in taken)
    best: dict[str, Candidate] = {}
    chosen: dict[str, str] = {}
    all_ids = []
    for queue in queues:
        for identity in map(_identity, queue.by_id.values()):
            names[identity] = names.get(identity) or next(free)
        ids = {key: names[_identity(candidate)] for key, candidate in queue.by_id.items()}
        all_ids.append(ids)
        chosen |= {ids[key]: url for key, url in queue.chosen.items()}
        for key, candidate in queue.by_id.items():
            renamed = _renamed(candidate, ids)
            best[ids[key]] = min(best.get(ids[key], renamed), renamed, key=_standing)
    # Two sections may have come to one page by two searches.
    first: dict[str, str] = {}
    for candidate in sorted(best.values(), key=_standing):
        if candidate.retrieval_id and candidate.evidence_state != "discovery_only":
            name = first.setdefault(candidate.retrieval_id, candidate.candidate_id)
            if name != candidate.candidate_id:
                same = Cause.of("same_page", candidate=name)
                best[candidate.candidate_id] = candidate.reviewed("superseded", same)
    for ids in all_ids:
        ids |= {key: first.get(best[name].retrieval_id or "", name) for key, name in ids.items()}
    discoveries = {key: found for queue in queues for key, found in queue.discoveries.items()}
    return CandidateQueue(discoveries=discoveries, by_id=best, chosen=chosen), all_ids


def _identity(candidate: Candidate) -> object:
    if candidate.search_id:
        return candidate.search_id, candidate.ordinal, repr(candidate.url)
    return candidate.found_via, candidate.url


def _standing(candidate: Candidate) -> tuple[bool, int]:
    return not candidate.retrieval_id, _STATES.index(candidate.review_state)


def _renamed(candidate: Candidate, ids: Mapping[str, str]) -> Candidate:
    cause = candidate.cause
    if cause and cause.code == "same_page":
        same = Cause.of("same_page", candidate=ids[str(cause.args["candidate"])])
        candidate = candidate.reviewed(candidate.review_state, same)
    return candidate.replace(candidate_id=ids[candidate.candidate_id], led_by=ids.get(candidate.led_by or ""))


def brief_report(
    shared: Shared, whole: QuestionState, body: Body, chats: Iterable["Chat"], spent: Usage
) -> Report:
    """`spent` has the brief's seconds, and the calls of any earlier attempt."""
    for chat in chats:
        spent = spent.replace(
            llm_calls=spent.llm_calls + chat.calls,
            input_tokens=spent.input_tokens + chat.input_tokens,
            output_tokens=spent.output_tokens + chat.output_tokens,
        )
    state = whole.replace(answer=body.answer)
    report = build_report(shared.run, shared.models, state, shared.pages.retrievals, spent)
    usage = report.usage.replace(seconds=round(spent.seconds, 2))
    return report.replace(sections=body.sections, summary=body.summary, usage=usage)
