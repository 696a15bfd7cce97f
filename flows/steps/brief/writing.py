"""A language model writes one section, unless what it wrote before is untouched by what the pages say now."""

from collections.abc import Mapping

from citewatch.flows.runtime.context import RunContext
from citewatch.flows.runtime.kept import KeptReplies
from citewatch.flows.runtime.models import Models
from citewatch.flows.steps.brief.request import looks_allowed
from citewatch.flows.steps.question_state import QuestionState
from citewatch.flows.steps.watch_replies import fingerprint, has_setback, key_of
from citewatch.flows.steps.written import Consultation, has_more_to_show, open_sources
from citewatch.llm.chat import Chat
from citewatch.models.answer import Answer, Citation, Gap, with_premises
from citewatch.models.base import Record
from citewatch.models.conversation import Look
from citewatch.models.document import Source
from citewatch.models.evidence import Review
from citewatch.models.urls import page_url
from citewatch.orchestration.task import opaque
from citewatch.tasks.answer.generate import Draft, DraftAnswer, DraftLook
from citewatch.tasks.answer.prompt import FIRST_PASSAGES_TOKENS
from citewatch.tasks.brief.prompt import section_job
from citewatch.tasks.brief.sections import BriefPlan, PlannedSection
from citewatch.tasks.brief.touched import has_news, moved, sentences_seen
from citewatch.text.questions import read_question


class KeptSection(Record):
    answer: Answer
    urls: dict[str, str]
    """By the retrieval ids that `answer` has."""
    pages: list[str]
    """The fingerprints of all that it was written from."""
    seen: list[str]
    turns: int
    searches: list[str]
    """Those that the model was waiting for."""


def written_section(
    run: RunContext, models: Models, chat: Chat, kept: KeptReplies, state: QuestionState, plan: BriefPlan
) -> QuestionState:
    """The state with the section as its answer. That of an earlier round stands if this one added no page."""
    sources = _sources_for(plan.sections[state.number], state)
    key = key_of(run, state, "section", state.inquiry.question, state.rounds)
    reply = kept.recall(key)
    if has_more_to_show(state, sources):
        earlier = KeptSection.model_validate_json(reply) if reply else None
        writing = SectionWriting(run, models, chat, state, sources, plan)
        if earlier and (restored := writing.restored(earlier)):
            state = restored
        else:
            state, earlier = writing.answered(), None
        if not has_setback(state.answer.gaps) and not writing.lacks_a_page:
            reply = _to_keep(state, earlier).model_dump_json()
    if reply:
        kept.keep_now(key, reply)
    return state.with_cited_pages(state.answer, state.conversation.by_id, chat.settings.model)


def _sources_for(section: PlannedSection, state: QuestionState) -> list[Source]:
    """With the pages that the plan sends it to, unless a person turned them down."""
    named, reviewed = {look.url for look in section.looks}, state.reviewed
    sent_to = (
        source
        for source, review in zip(reviewed.sources, reviewed.reviews, strict=True)
        if isinstance(review, Review) and review.state == "irrelevant" and source.retrieval.url in named
    )
    return list({id(source): source for source in (*open_sources(state), *sent_to)}.values())


def _to_keep(state: QuestionState, earlier: KeptSection | None) -> KeptSection:
    """An earlier one that still stands stays as it is while its pages do, so a quiet run stores nothing."""
    conversation = state.conversation
    pages = sorted(map(fingerprint, conversation.sources))
    if earlier and earlier.pages == pages:
        return earlier
    return KeptSection(
        answer=state.answer,
        urls={key: page_url(source.retrieval.requested_url) for key, source in conversation.by_id.items()},
        pages=pages,
        seen=sorted(sentences_seen(conversation, state.answer, state.question)),
        turns=conversation.turns,
        searches=conversation.searches,
    )


class SectionWriting(Consultation):
    _is_strict = True

    def __init__(
        self,
        run: RunContext,
        models: Models,
        chat: Chat,
        state: QuestionState,
        sources: list[Source],
        plan: BriefPlan,
    ) -> None:
        section = plan.sections[state.number]
        # Where the plan says what to read, that gets the room.
        first_tokens = max(FIRST_PASSAGES_TOKENS, chat.max_input_tokens // (4 if section.looks else 2))
        super().__init__(run, models, chat, state, sources, first_tokens)
        self._topic = read_question(state.inquiry.question, state.as_of)
        self._searched_for = opaque(self._topic)
        self._job = section_job(self._topic.text, section, plan)
        self._most_looks = looks_allowed(state.inquiry, run.settings, is_planned=plan.is_by_model)
        self.lacks_a_page = False
        """A page that it cites could not be read this time, so its sentences are left out and not forgotten."""
        for look in [] if self._conversation.looks else section.looks:
            self._look_in(look.tool, look.text, self._numbers().get(page_url(look.url or "")))

    def _numbers(self) -> dict[str, int]:
        """Each source's number, by the address that was asked for and by the one that it led to."""
        return {
            page_url(url): number
            for number, source in enumerate(self._conversation.sources, 1)
            for url in (source.retrieval.url, source.retrieval.requested_url)
        }

    def _look_in(self, tool: str, text: str, source: int | None) -> None:
        self._look(DraftLook(tool=tool, text=text, source=source))

    def _built(self, draft: Draft) -> Answer:
        """Each sentence answers in its own right, so none goes because a result that rests on it did."""
        sentences = [DraftAnswer(part=1, claims=[number]) for number in range(len(draft.claims))]
        built = super()._built(draft.replace(answers=sentences))
        return built.replace(layout="list" if draft.layout == "list" else "prose")

    def _mended(self, first: Answer, second: Answer) -> Answer:
        if len(second.claims) < len(first.claims):
            return first
        return super()._mended(first.replace(answers=[]), second)

    def _finished(self, written: Answer) -> Answer:
        return written

    def restored(self, kept: KeptSection) -> QuestionState | None:
        """The state with the earlier section, cited from this run's pages. None if it must be written again."""
        opened, numbers = self._conversation, self._numbers()
        for step in kept.answer.steps[len(opened.looks) :]:
            if step.tool == "search":
                looks = [*self._conversation.looks, Look(step=step)]
                self._conversation = self._conversation.replace(looks=looks)
            else:
                self._look_in(step.tool, step.text, numbers.get(kept.urls.get(step.retrieval_id or "", "")))
        conversation = self._conversation.replace(turns=kept.turns, searches=kept.searches)
        self._conversation = opened
        sources = {key: opened.sources[numbers[url] - 1] for key, url in kept.urls.items() if url in numbers}
        changed = {key: page for key, page in opened.by_id.items() if fingerprint(page) not in kept.pages}
        answer, seen = self._in_this_run(kept, sources), set(kept.seen)
        if answer is None or has_news(conversation, answer, seen, changed, self._question, self._topic):
            return None
        self.lacks_a_page = len(answer.claims) < len(kept.answer.claims)
        return self._state.replace(answer=answer.replace(steps=conversation.steps), conversation=conversation)

    def _in_this_run(self, kept: KeptSection, sources: Mapping[str, Source]) -> Answer | None:
        """None if a quote has changed. `sources` are by the retrieval ids of the run that wrote it."""
        unread = {
            page_url(str(each.url))
            for each in self._state.queue.candidates
            if each.review_state == "inaccessible"
        }
        claims, seen, lost = [], set(kept.seen), set()
        for number, claim in enumerate(kept.answer.claims):
            citations: list[Citation] = []
            for citation in claim.citations:
                source = sources.get(citation.retrieval_id)
                if source and (found := moved(citation, source, seen, self._question)):
                    citations.append(found)
                elif source or kept.urls[citation.retrieval_id] not in unread:
                    return None
                else:
                    lost.add(number)
            claims.append(claim.replace(citations=citations))
        return _without(kept.answer.replace(claims=claims, nearest=[]), lost)


def _without(answer: Answer, lost: set[int]) -> Answer:
    """Without these claims, and those that rest on them."""
    if not lost:
        return answer
    numbers = range(len(answer.claims))
    kept = [number for number in numbers if lost.isdisjoint(with_premises([number], answer.claims))]
    places = {number: place for place, number in enumerate(kept)}

    def left(among: list[int]) -> list[int]:
        return [places[number] for number in among if number in places]

    return answer.replace(
        claims=[answer.claims[number].renumbered(places) for number in kept],
        answers=[each.replace(claims=left(each.claims)) for each in answer.answers],
        conflicts=[
            each.replace(claims=left(each.claims)) for each in answer.conflicts if left(each.claims)[1:]
        ],
        gaps=[*answer.gaps, Gap.of("sentences_unread", count=len(numbers) - len(kept))],
    )
