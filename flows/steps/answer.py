"""From reviewed passages to an answer: a language model's, or else picked sentences."""

from citewatch.flows.runtime.context import RunContext
from citewatch.flows.runtime.models import Models
from citewatch.flows.steps.question_state import QuestionState
from citewatch.models.answer import Answer
from citewatch.tasks.evidence import concluded, picked


def answer_round(
    run: RunContext, models: Models, state: QuestionState, *, is_strict: bool = False
) -> QuestionState:
    """The state with its answer. That of an earlier round stands if this one added no page."""
    question, reviewed = state.question, state.reviewed
    if state.awaits_review:
        return state.replace(answer=Answer())
    if reviewed.sources and models.chat:
        from citewatch.flows.steps.written import consulted, open_sources

        if state.conversation.sources or open_sources(state):
            return consulted(run, models, models.chat, state)
    if reviewed.evidence.sources and not state.found_more:
        return state
    # `picked` checks this too, but its arguments would wait for models that it has no use for.
    if not reviewed.evidence.passages:
        return state.replace(answer=concluded(question, reviewed, Answer()))
    run.progress.set(step="answering")
    reader = models.reader if reviewed.needs_models else None
    return state.replace(answer=picked(question, reviewed, models.ranker, reader, is_strict=is_strict))
