"""The language model's work on one brief: the plan, each section, and the summary. What it gave before is reused."""

import hashlib
from typing import TYPE_CHECKING

from citewatch.flows.runtime.context import RunContext
from citewatch.flows.runtime.kept import KeptReplies
from citewatch.flows.runtime.models import Models
from citewatch.flows.steps.answer import answer_round
from citewatch.flows.steps.question_state import QuestionState
from citewatch.models.answer import Gap
from citewatch.models.conversation import Conversation
from citewatch.models.document import Source
from citewatch.orchestration.task import opaque
from citewatch.tasks.brief.join import Body, with_leads
from citewatch.tasks.brief.sections import BriefPlan, outlined
from citewatch.tasks.evidence import usable_sources
from citewatch.text.questions import Question

if TYPE_CHECKING:
    from citewatch.llm.chat import Chat

# The passages get the room that the outlines leave, up to this.
_PLANNING_TOKENS = 8000


class Editor:
    def __init__(self, run: RunContext, models: Models, kept: KeptReplies, topic: Question) -> None:
        self._run, self._models, self._kept, self._topic = run, models, kept, topic
        self._plan_key = f"plan {_hash(topic.text)}"
        self._chats: dict[int | str, Chat] = {}

    @property
    def chats(self) -> list["Chat"]:
        return list(self._chats.values())

    def earlier_plan(self) -> BriefPlan | None:
        """A watch keeps its sections for as long as its topic, or they could not be compared."""
        if reply := self._kept.recall(self._plan_key):
            self._kept.keep(self._plan_key, reply)
        return BriefPlan.model_validate_json(reply) if reply else None

    def plan(self, first_look: QuestionState | None = None) -> BriefPlan:
        """Without a plan, the topic is the only section, and the next run tries again."""
        from citewatch.tasks.answer.llm_task import open_conversation
        from citewatch.tasks.brief.task import plan_sections

        alone = outlined(self._topic.text, [self._topic.text])
        if first_look is None or first_look.awaits_review:
            return alone
        usable = list(usable_sources(first_look.reviewed).values())
        if not (usable and (chat := self._chat("plan"))):
            return alone
        self._run.progress.set(step="planning")
        reviewed, topic = first_look.reviewed, opaque(self._topic)
        ranked, read = opaque(reviewed.passages), opaque(usable)
        shown = open_conversation(
            topic,
            opaque(Conversation()),
            read,
            ranked,
            self._models.ranker,
            reviewed.evidence.figures,
            _PLANNING_TOKENS,
        )
        plan = plan_sections(topic, opaque(shown), read, chat)
        if isinstance(plan, Gap):
            return alone.replace(gaps=[Gap.of("no_plan", plan.cause)])
        self._kept.keep_now(self._plan_key, plan.model_dump_json())
        return plan

    def write(self, plan: BriefPlan, state: QuestionState) -> QuestionState:
        """One section, from the pages of one round."""
        run, models = self._run, self._models
        if state.awaits_review or not (state.reviewed.sources and (chat := self._chat(state.number))):
            return answer_round(run, models, state, is_strict=True)
        from citewatch.flows.steps.brief.writing import written_section

        return written_section(run, models, chat, self._kept, state, plan)

    def summed_up(self, body: Body, sources: list[Source]) -> Body:
        """A brief that lacks sentences for the time being is not worth a call."""
        self._run.restart_clock()
        is_partial = any(gap.reason == "sentences_unread" for each in body.sections for gap in each.gaps)
        if is_partial or not body.answer.claims:
            self._kept.keep_all()  # Once its pages are back, the brief is as it was, at no cost.
        if is_partial or len(body.answer.claims) < 2 or not (chat := self._chat("summary")):
            return with_leads(body)
        from citewatch.tasks.brief.edit import Edits, edited
        from citewatch.tasks.brief.task import propose_edits

        key = f"summary {_hash(repr([self._topic.text, *(claim.text for claim in body.answer.claims)]))}"
        self._run.progress.set(step="summing up")
        reply = self._kept.recall(key)
        edits = (
            Edits.model_validate_json(reply) if reply else propose_edits(self._topic.text, opaque(body), chat)
        )
        if isinstance(edits, Gap):
            self._run.progress.note(f"The summary is the first sections' opening sentences. {edits.detail}")
            return with_leads(body)
        self._kept.keep_now(key, edits.model_dump_json())
        return with_leads(edited(self._topic, body, edits, sources))

    def _chat(self, work: int | str) -> "Chat | None":
        """Each section has its own cap on tokens and its own time, and so do the plan and the summary."""
        if work not in self._chats and (chat := self._models.new_chat()):
            self._chats[work] = chat
        return self._chats.get(work)


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
