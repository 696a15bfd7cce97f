"""A follow-up's question as it is read, and what may be searched for when the earlier pages fall short."""

from citewatch.flows.runtime.models import Models
from citewatch.flows.steps.discover import discover
from citewatch.flows.steps.earlier_run import EarlierRun
from citewatch.flows.steps.question_state import QuestionState
from citewatch.flows.steps.shared import Shared
from citewatch.models.answer import Answer, Gap
from citewatch.orchestration.task import opaque
from citewatch.report.sources import shown_answers
from citewatch.report.wording import LIKELY
from citewatch.text.follow_up import read_after

# More pages would not close these.
_OF_THE_MODEL = (
    "llm_failed",
    "llm_truncated",
    "llm_invalid_reply",
    "llm_refused",
    "token_",
    "picked_",
    "answer_cut",
)


def read_with_answers(earlier: EarlierRun, models: Models) -> tuple[str, list[Gap]]:
    """The question standing alone, and why the language model did not read it, if one should have."""
    typed, report, gaps = earlier.asked.question, earlier.report, []
    if models.chat:
        from citewatch.tasks.reword import read_follow_up

        read = read_follow_up(typed, opaque(report), models.chat)
        if isinstance(read, str):
            return read, []
        gaps.append(Gap.of("follow_up_unread", read.cause))
    answers = shown_answers(report)
    return read_after(typed, report.question, answers[0].text if len(answers) == 1 else None), gaps


def falls_short(answer: Answer) -> bool:
    """Whether other pages might do better: a part is open, or an answer is unsure."""
    is_unsure = any(part.confidence is not None and part.confidence < LIKELY for part in answer.answers)
    is_open = any(not gap.reason.startswith(_OF_THE_MODEL) for gap in answer.gaps)
    return not answer.claims or is_unsure or is_open


def with_searches(shared: Shared, state: QuestionState, earlier: EarlierRun) -> QuestionState:
    """The state with the results for what its answer lacks, and with those of any saved searches."""
    queries = state.inquiry.queries or _queries(state, earlier)
    only_search = state.inquiry.replace(queries=queries, urls=[], files=[])
    [found] = discover(shared, [state.replace(inquiry=only_search)])
    queue = state.queue.with_discoveries(list(found.queue.discoveries.values()))
    return state.replace(queue=queue).with_gaps(found.gaps)


def _queries(state: QuestionState, earlier: EarlierRun) -> list[str]:
    """The parts that are open, as they were read; or else the question in the user's own words.

    A reading has words of the earlier answer. Those of a local file must not reach an engine, nor may a page
    steer one.
    """
    from citewatch.tasks.plan import allowed_query, is_in_own_words

    own_words, answers = earlier.inquiry.question, state.answer.answers
    settled = {part.question for part in answers if part.confidence is None or part.confidence >= LIKELY}
    parts = [part.text for part in state.question.parts]
    wanted = [part for part in parts if part not in settled] if settled & {*parts} else []
    known = [earlier.report.question, *(claim.text for claim in earlier.report.claims)]

    def is_allowed(query: str) -> bool:
        if state.own_words is not None:
            return is_in_own_words(query, state.own_words)
        return is_in_own_words(query, own_words) or bool(allowed_query(query, own_words, known))

    return list(
        dict.fromkeys(text if is_allowed(text) else own_words for text in wanted or [state.question.text])
    )
