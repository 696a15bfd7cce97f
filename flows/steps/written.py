"""A language model's answer: it looks as often as it may, replies, and mends once what was rejected."""

import time
from collections.abc import Iterable

from citewatch.flows.runtime.context import RunContext
from citewatch.flows.runtime.models import Models
from citewatch.flows.steps.question_state import QuestionState
from citewatch.flows.steps.select import pages_left
from citewatch.flows.steps.watch_replies import answered_unless_kept
from citewatch.llm.chat import Chat
from citewatch.models.answer import Answer, Gap
from citewatch.models.document import Source
from citewatch.models.evidence import Review
from citewatch.models.urls import page_url
from citewatch.orchestration.task import opaque
from citewatch.tasks.answer.checking import in_passages
from citewatch.tasks.answer.evidence import Evidence
from citewatch.tasks.answer.generate import MAX_LOOKS, Draft, DraftLook
from citewatch.tasks.answer.llm_task import build_answer, generate, look, open_conversation
from citewatch.tasks.answer.prompt import ANSWERING, FIRST_PASSAGES_TOKENS, TRIES_TO_FIT, Turn, build_prompt
from citewatch.tasks.answer.task import find_conflicts
from citewatch.tasks.answer.written import finished, mended
from citewatch.tasks.evidence import concluded, picked

# Another look is offered only with room for this many further calls like the last.
_CALLS_IN_RESERVE = 3
_SHORTEST_PROMPT = 1500


def consulted(run: RunContext, models: Models, chat: Chat, state: QuestionState) -> QuestionState:
    """The state with the model's answer. That of an earlier round stands if this one added no page."""
    if has_more_to_show(state, open_sources(state)):
        run.progress.set(step="answering")
        asked = state
        state = answered_unless_kept(
            run,
            asked,
            open_sources(asked),
            lambda: Consultation(run, models, chat, asked, open_sources(asked)).answered(),
        )
    return state.with_cited_pages(state.answer, state.conversation.by_id, chat.settings.model)


def has_more_to_show(state: QuestionState, sources: Iterable[Source]) -> bool:
    """Whether the model waits for a search, or has not seen one of `sources`."""
    known = state.conversation.by_id
    return bool(state.conversation.searches) or any(
        source.retrieval.retrieval_id not in known for source in sources
    )


def open_sources(state: QuestionState) -> list[Source]:
    """The relevant pages, and those that the user gave, unless a person turned them down."""
    reviewed = state.reviewed
    given = {
        each.retrieval_id
        for each in state.queue.candidates
        if each.found_via in ("url", "file", "standing_claim")
    }
    asked_for = set(map(page_url, state.inquiry.urls))
    passed_over = (
        source
        for source, review in zip(reviewed.sources, reviewed.reviews, strict=True)
        if isinstance(review, Review)
        and review.state == "irrelevant"
        and (review.retrieval_id in given or source.retrieval.requested_url in asked_for)
    )
    return [*reviewed.evidence.sources.values(), *passed_over]


class Consultation:
    """One question's calls to the model, in one round."""

    _job = ANSWERING

    _is_strict = False
    """Whether picked sentences that stand in must be as sure as a cell's."""

    def __init__(
        self,
        run: RunContext,
        models: Models,
        chat: Chat,
        state: QuestionState,
        sources: list[Source],
        first_tokens: int = FIRST_PASSAGES_TOKENS,
    ) -> None:
        """`first_tokens` is the room for the best passages, which it is shown unasked."""
        self._run, self._models, self._chat, self._state = run, models, chat, state
        self._question, self._asked = state.question, opaque(state.question)
        self._searched_for = self._asked
        """A search may leave the machine, so its words are held to the user's own."""
        self._most_looks = run.settings.limits.looks
        self._conversation = open_conversation(
            self._asked,
            opaque(state.conversation),
            opaque(sources),
            opaque(state.reviewed.passages),
            models.ranker,
            state.reviewed.evidence.figures,
            first_tokens,
        )
        self._last_call = (0.0, 0)
        """Its seconds and its tokens."""

    def answered(self) -> QuestionState:
        """The state with its answer, or with the searches that the model waits for."""
        draft = self._after_looking()
        if self._conversation.searches:
            so_far = self._state.answer.replace(steps=self._conversation.steps)
            return self._state.replace(answer=so_far, conversation=self._conversation)
        found = self._picked_instead(draft) if isinstance(draft, Gap) else self._checked(draft)
        found = concluded(self._question, self._state.reviewed, found.replace(steps=self._conversation.steps))
        return self._state.replace(answer=found, conversation=self._conversation)

    def _after_looking(self) -> Draft | Gap:
        while True:
            turn = Turn(self._looks_left(), self._may_search())
            draft = self._ask(turn)
            if isinstance(draft, Gap) or not (draft.look and turn.looks_left):
                return draft
            self._conversation = self._conversation.replace(turns=self._conversation.turns + 1)
            for asked in draft.look[:MAX_LOOKS]:
                self._look(asked, may_search=turn.may_search)
            if self._conversation.searches:
                return draft

    def _look(self, asked: DraftLook, *, may_search: bool = False) -> None:
        self._conversation = look(
            opaque(asked),
            self._searched_for,
            opaque(self._conversation),
            may_search=may_search,
            ranker=self._models.ranker,
        )

    def _looks_left(self) -> int:
        seconds, tokens = self._last_call
        has_room = (
            self._tokens_left() > _CALLS_IN_RESERVE * tokens
            and self._run.seconds_left > _CALLS_IN_RESERVE * seconds
        )
        return max(0, self._most_looks - self._conversation.turns) if has_room else 0

    def _tokens_left(self) -> int:
        return self._run.settings.limits.tokens - self._chat.input_tokens - self._chat.output_tokens

    def _longest_prompt(self, turn: Turn) -> int:
        """What the looks found must leave the tokens for a reply, and for an answer after a further look."""
        if not self._conversation.looks:
            return self._chat.max_input_tokens
        share = self._tokens_left() // (_CALLS_IN_RESERVE if turn.looks_left else 2)
        return min(self._chat.max_input_tokens, max(share, _SHORTEST_PROMPT))

    def _may_search(self) -> bool:
        state, settings = self._state, self._run.settings
        has_room = (
            pages_left(state.queue, settings.fetch) > 0
            and len(state.queue.searches) < settings.limits.searches
        )
        return bool(state.engines) and state.rounds < state.inquiry.depth and has_room

    def _ask(self, turn: Turn) -> Draft | Gap:
        for _ in range(TRIES_TO_FIT):
            messages = build_prompt(
                self._question, self._conversation, turn, self._longest_prompt(turn), self._job
            )
            if messages is None:
                break
            started = time.monotonic()
            reply = generate(
                opaque(messages),
                self._chat,
                may_look=turn.looks_left > 0,
                is_section=self._job is not ANSWERING,
            )
            if reply is not None:
                self._last_call = time.monotonic() - started, messages.tokens
                return reply
        return Gap.of("prompt_too_small")

    def _checked(self, draft: Draft) -> Answer:
        written = self._built(draft)
        if written.rejected and not _is_outdated(written):
            second = self._ask(Turn(0, earlier=draft, rejected=written.rejected))
            if isinstance(second, Draft):
                written = self._mended(written, self._built(second))
        self._run.progress.note(self._models.verifier.notice if draft.claims else None)
        if written.claims:
            evidence = Evidence(
                sources=self._conversation.by_id, passages=self._state.reviewed.evidence.passages
            )
            return self._finished(find_conflicts(self._asked, opaque(written), opaque(evidence)))
        if written.rejected and not _is_outdated(written):
            return written.replace(gaps=[Gap.of("llm_unsupported"), *written.gaps])
        cut_short = [Gap.of("look_limit", limit=self._most_looks)] if draft.look else []
        return written.replace(gaps=[*cut_short, *written.gaps])

    def _built(self, draft: Draft) -> Answer:
        sources, locate = opaque(self._conversation.by_id), in_passages(self._conversation)
        return build_answer(self._asked, opaque(draft), locate, sources, self._models.verifier)

    def _mended(self, first: Answer, second: Answer) -> Answer:
        return mended(first, second)

    def _finished(self, written: Answer) -> Answer:
        return finished(self._question, written, self._conversation.by_id)

    def _picked_instead(self, fault: Gap) -> Answer:
        """For a model that gave no reply. One whose reply was rejected gets no stand-in."""
        models = self._models
        own = picked(
            self._question, self._state.reviewed, models.ranker, models.reader, is_strict=self._is_strict
        )
        gap = Gap.of("picked_instead", fault.cause) if own.claims else fault
        return own.replace(gaps=[gap, *own.gaps])


def _is_outdated(written: Answer) -> bool:
    """No rewording mends a page's age."""
    return not written.claims and any(gap.reason == "only_old_pages" for gap in written.gaps)
