"""An agent's draft, checked as a language model's is. Where that names a passage, this names a retrieval."""

from collections.abc import Mapping, Sequence

from citewatch.flows.steps.question_state import QuestionState
from citewatch.flows.steps.shared import Shared
from citewatch.judge.support.premise import SourceSpan
from citewatch.models.answer import Gap, Step
from citewatch.models.document import Source
from citewatch.orchestration.task import opaque
from citewatch.storage.agent_runs import stored_retrievals
from citewatch.storage.database import Store
from citewatch.tasks.answer.checking import places_of
from citewatch.tasks.answer.evidence import Evidence
from citewatch.tasks.answer.generate import Draft, DraftAnswer, DraftCitation, DraftClaim
from citewatch.tasks.answer.llm_task import build_answer
from citewatch.tasks.answer.task import find_conflicts
from citewatch.tasks.answer.written import finished
from citewatch.tasks.evidence import concluded, usable_sources
from citewatch.text.facts import read_values
from citewatch.text.questions import Question
from citewatch.text.statements import ParsedStatement
from citewatch.values.quantities import Quantity

_AGENT = "an agent"


def checked(shared: Shared, state: QuestionState, draft: Draft, steps: Sequence[Step]) -> QuestionState:
    """The state with what stands of the draft as its answer."""
    question, reviewed, sources = state.question, state.reviewed, usable_sources(state.reviewed)
    cited = [str(citation.passage) for claim in draft.claims for citation in claim.citations]
    named = _by_any_id(shared.run.store, [*cited, *(step.retrieval_id or "" for step in steps)], sources)

    def locate(citation: DraftCitation) -> list[SourceSpan]:
        source = named.get(str(citation.passage))
        return places_of(citation.quote, source, 0, len(source.document.text)) if source else []

    def in_this_run(step: Step) -> Step:
        source = named.get(step.retrieval_id or "")
        return step.replace(retrieval_id=source.retrieval.retrieval_id if source else None)

    shared.run.progress.set(step="checking")
    draft = draft.replace(answers=draft.answers or _evident_answers(question, draft.claims))
    verifier = shared.models.verifier
    found = build_answer(opaque(question), opaque(draft), locate, opaque(sources), verifier)
    if found.claims:
        evidence = Evidence(sources=sources, passages=reviewed.evidence.passages)
        found = finished(question, find_conflicts(opaque(question), opaque(found), opaque(evidence)), sources)
    elif found.rejected:
        found = found.replace(gaps=[Gap.of("llm_unsupported"), *found.gaps])
    if verifier.notice:
        found = found.replace(gaps=[*found.gaps, Gap.of("no_entailment_model", notice=verifier.notice)])
    found = concluded(question, reviewed, found.replace(steps=[in_this_run(step) for step in steps]))
    return state.with_cited_pages(found, sources, _AGENT).replace(answer=found)


def _evident_answers(question: Question, claims: Sequence[DraftClaim]) -> list[DraftAnswer]:
    """For a draft that names no short answer: the figure that all of its last claims give, if there is one."""
    premises = {number for claim in claims for number in claim.rests_on}
    last = [number for number in range(len(claims)) if number not in premises]
    figures = {_figure_of(claims[number], question, claims) for number in last}
    if len(question.parts) > 1 or question.form == "yes_no" or len(figures) != 1 or None in figures:
        return []
    return [DraftAnswer(part=1, text=figures.pop(), claims=last)]


def _figure_of(claim: DraftClaim, question: Question, claims: Sequence[DraftClaim]) -> str | None:
    """A calculation's one new figure, or a statement's one value of the kind that is asked for."""
    if not claim.is_worked:
        statement = ParsedStatement(question, claim.text)
        figures = [value.text for value in statement.answers] if statement.gives_a_value else []
    elif claim.calculation and set("<>=").isdisjoint(claim.calculation.formula):
        texts = [
            question.text,
            *(each.text for number, each in enumerate(claims) if number in claim.rests_on),
        ]
        given = {
            value.readings for text in texts for value in read_values(text) if isinstance(value, Quantity)
        }
        figures = [
            value.text
            for value in read_values(claim.text)
            if isinstance(value, Quantity) and value.readings not in given
        ]
    else:
        figures = []
    return figures[0] if len(figures) == 1 else None


def _by_any_id(store: Store, ids: Sequence[str], sources: Mapping[str, Source]) -> dict[str, Source]:
    """An agent may know a source by its id in the run that this one took its pages from."""
    with store.reading() as db:
        stored = stored_retrievals(db, ids)
    copies = {(source.retrieval.url, source.retrieval.document_id): source for source in sources.values()}
    known = {key: copies.get((page.url, page.document_id)) for key, page in stored.items()}
    return {key: source for key, source in known.items() if source} | dict(sources)
