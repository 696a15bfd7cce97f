"""Checking an answer that an agent wrote, and storing it as its run's report."""

from collections.abc import Sequence

from citewatch.flows.evidence import evidence
from citewatch.flows.runtime.ending import finish
from citewatch.flows.steps.agent_run import AnyReport, agent_run
from citewatch.flows.steps.report import build_report
from citewatch.flows.steps.stored_run import store_report
from citewatch.flows.steps.submitted import checked
from citewatch.judge.support.verifier import check_verifier_settings
from citewatch.models.answer import Step
from citewatch.models.inquiry import Inquiry
from citewatch.models.page_load import CacheCheck
from citewatch.models.report import Report
from citewatch.orchestration.flow import flow
from citewatch.orchestration.task import opaque
from citewatch.settings.load import current_settings
from citewatch.storage.agent_runs import set_question
from citewatch.tasks.answer.generate import Draft


@flow("check an agent's answer")
def submit(base: AnyReport, inquiry: Inquiry, draft: Draft, steps: Sequence[Step]) -> Report:
    """review the pages of the run `base` ─► verify ─► calculate. An answer to another question is kept."""
    settings = current_settings()
    check_verifier_settings(settings)
    is_taken = isinstance(base, Report) and bool(base.claims) and base.question != inquiry.question
    with agent_run(settings, inquiry, base, may_change=not is_taken) as (shared, state, earlier):
        run = shared.run
        [state] = evidence("an agent's sources", opaque([state]), opaque(CacheCheck()), [], shared).states
        state = checked(shared, state, draft, [*(earlier.steps if earlier else ()), *steps])
        spent = earlier.usage if earlier else None
        report = build_report(run, shared.models, state, shared.pages.retrievals, spent)
        with run.store.writing() as db:
            set_question(db, run.run_id, inquiry)
        return finish(run, store_report(run, report))
