"""What the questions of one run share, and taking a step for each of them."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from citewatch.flows.runtime.context import RunContext
from citewatch.flows.runtime.models import Models
from citewatch.flows.steps.question_state import QuestionState
from citewatch.flows.steps.retrieved_pages import RetrievedPages
from citewatch.flows.steps.search import Searches
from citewatch.orchestration.task import inline_tasks, task
from citewatch.orchestration.withholding import is_withheld

T = TypeVar("T")


class Shared:
    """Nothing is searched, read or loaded twice. Not a tuple or a record, which Prefect would search for futures."""

    def __init__(self, run: RunContext, models: Models, searches: Searches, pages: RetrievedPages) -> None:
        self.run, self.models, self.searches, self.pages = run, models, searches, pages


def name_of(states: Sequence[QuestionState]) -> str:
    """For Prefect. A cell's question holds its row's text, which may have to be withheld."""
    first, last = states[0].number + 1, states[-1].number + 1
    if first < last:
        return f"questions {first} to {last}"
    return f"question {first}" if is_withheld() else states[0].question.text


def for_each(step_name: str, states: Sequence[QuestionState], step: Callable[[QuestionState], T]) -> list[T]:
    """One question shows each of its tasks in Prefect. Several share one task, which costs as much as a cell."""
    if len(states) == 1:
        return [step(states[0])]
    results: list[T] = []
    _together(f"{step_name} {name_of(states)}", lambda: results.extend(map(step, states)))
    return results


@task("several questions", "{name}")
def _together(name: str, work: Callable[[], None]) -> None:
    """It returns nothing, since Prefect would search all of a result's text for futures."""
    with inline_tasks():
        work()
