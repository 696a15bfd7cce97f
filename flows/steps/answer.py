"""From reviewed passages to an answer: prompt, generate and verify, or pick sentences."""

from typing import TYPE_CHECKING

from citewatch.flows.runtime.context import RunContext
from citewatch.flows.runtime.models import Models
from citewatch.flows.steps.question_state import QuestionState
from citewatch.models.answer import Answer, Gap
from citewatch.models.evidence import ReviewedPages
from citewatch.orchestration.task import opaque
from citewatch.tasks.answer.gaps import find_gaps
from citewatch.tasks.answer.task import find_conflicts
from citewatch.tasks.evidence import concluded, picked
from citewatch.text.questions import Question

if TYPE_CHECKING:
    from citewatch.llm.chat import Chat


def answer_round(run: RunContext, models: Models, state: QuestionState) -> QuestionState:
    """The state with its answer. That of an earlier round stands if this one added no page."""
    question, reviewed = state.question, state.reviewed
    if state.awaits_review or (reviewed.evidence.sources and not state.found_more):
        return state
    # Asking for a model waits until it has loaded, and the report names a reader that was asked for.
    if not reviewed.evidence.passages:
        return state.replace(answer=concluded(question, reviewed, Answer()))
    run.progress.set(step="answering")
    if models.chat:
        found = concluded(question, reviewed, _written(run, models, models.chat, question, reviewed))
    else:
        found = picked(question, reviewed, models.ranker, models.reader if reviewed.needs_models else None)
    return state.replace(answer=found)


def _written(
    run: RunContext, models: Models, chat: "Chat", question: Question, reviewed: ReviewedPages
) -> Answer:
    from citewatch.tasks.answer.llm_task import build_answer, build_prompt, generate, score_answers

    asked, evidence = opaque(question), reviewed.evidence

    def picked_instead(written: Answer, fault: Gap) -> Answer:
        own = picked(question, reviewed, models.ranker, models.reader)
        gap = Gap.of("picked_instead", fault.cause) if own.claims else fault
        return own.replace(rejected=written.rejected, gaps=[gap, *own.gaps])

    prompt = build_prompt(asked, opaque(evidence), opaque(run.settings.llm))
    draft = generate(opaque(prompt), chat)
    if isinstance(draft, Gap):
        return picked_instead(Answer(), draft)
    written = build_answer(asked, opaque(draft), opaque(prompt), opaque(evidence), models.verifier)
    run.progress.note(models.verifier.notice)
    # A model that claims nothing has abstained. One whose every claim fails has talked nonsense.
    if draft.claims and not written.claims:
        own = picked_instead(written, Gap.of("llm_unsupported"))
        is_outdated = any(gap.reason == "only_old_pages" for gap in written.gaps)
        return written if is_outdated and not own.claims else own
    if not written.claims:
        return written
    written = find_conflicts(asked, opaque(written), opaque(evidence))
    ranker, reader = models.ranker, opaque(models.reader)
    written = score_answers(asked, opaque(written), opaque(evidence), ranker, reader)
    return written.replace(gaps=[*written.gaps, *find_gaps(question, written)])
