"""A brief's own calls to the language model, as Prefect tasks."""

from citewatch.orchestration.task import task
from citewatch.tasks.answer.llm_task import failure_of
from citewatch.tasks.brief import edit, plan

plan_sections = task("plan sections", failure=failure_of)(plan.plan_sections)
propose_edits = task("sum up", failure=failure_of)(edit.propose_edits)
