"""How far the research of one question has come. Each round takes one state, and returns the next."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, Self

from citewatch.causes import Cause
from citewatch.flows.steps.candidate_queue import CandidateQueue
from citewatch.models.answer import Answer, Gap
from citewatch.models.conversation import Conversation
from citewatch.models.document import Source
from citewatch.models.inquiry import Inquiry
from citewatch.tasks.answer.evidence import ReviewedPages
from citewatch.text.questions import Question


@dataclass(frozen=True, kw_only=True)
class QuestionState:
    inquiry: Inquiry
    question: Question
    number: int = 0
    """Its place among the questions of its run."""
    engines: Sequence[str] = ()
    standing_urls: tuple[str, ...] = ()
    """The pages that a watch's standing claims cite."""
    own_words: str | None = None
    """All that a search may say, where the question was reworded from a local file's answer."""
    queue: CandidateQueue = field(default_factory=CandidateQueue)
    reviewed: ReviewedPages = field(default_factory=ReviewedPages)
    answer: Answer = field(default_factory=Answer)
    conversation: Conversation = field(default_factory=Conversation)
    gaps: Sequence[Gap] = ()
    """Of the research itself, one for each reason. The answer has its own."""
    rounds: int = 0
    found_more: bool = False
    """The last round added a relevant page."""
    has_selected: bool = False
    """The next round selected its pages before it stopped for review, and takes no more."""
    passed_over: frozenset[str | None] = frozenset()
    """The retrieval ids of the pages that a person was offered and left undecided. It answers without them."""

    def replace(self, **changes: Any) -> Self:
        return replace(self, **changes)

    @property
    def as_of(self) -> date:
        return self.question.timing.as_of

    def with_round(self, queue: CandidateQueue, reviewed: ReviewedPages | None = None) -> Self:
        reviewed = reviewed or ReviewedPages()
        found_more = bool(reviewed.evidence.sources.keys() - self.reviewed.evidence.sources.keys())
        return self.replace(
            queue=queue, reviewed=reviewed, rounds=self.rounds + 1, found_more=found_more, has_selected=False
        )

    @property
    def awaits_review(self) -> bool:
        return any(each.retrieval_id not in self.passed_over for each in self.queue.undecided)

    @property
    def goes_on(self) -> bool:
        """It has pages to read, or a model that asked for a search has yet to answer."""
        return bool(self.queue.unread or self.conversation.searches)

    def with_cited_pages(self, found: Answer, sources: Mapping[str, Source], reviewer: str | None) -> Self:
        """A page that a model or an agent cites is relevant, whatever the automatic review made of it."""
        evidence = self.reviewed.evidence
        cited = {citation.retrieval_id for claim in found.claims for citation in claim.citations}
        added = {key: sources[key] for key in sorted(cited - evidence.sources.keys())}
        candidates = (
            self.queue.by_id[source.candidate_id]
            .reviewed("relevant", Cause.of("cited_by_model"))
            .replace(reviewed_by=reviewer)
            for source in added.values()
        )
        reviewed = self.reviewed.replace(evidence=evidence.replace(sources=evidence.sources | added))
        return self.replace(queue=self.queue.with_changed(candidates), reviewed=reviewed)

    def with_gaps(self, gaps: Iterable[Gap]) -> Self:
        return self.replace(gaps=list({gap.reason: gap for gap in [*self.gaps, *gaps]}.values()))

    def before_review(self) -> Self:
        """The state from which the last round runs again, with what people have decided since."""
        return self.replace(
            reviewed=ReviewedPages(),
            answer=Answer(),
            conversation=Conversation(),
            rounds=self.rounds - 1,
            has_selected=True,
        )
