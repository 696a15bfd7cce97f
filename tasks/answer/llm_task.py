"""The steps that need a language model, as Prefect tasks. Apart, so that other runs never load them."""

from citewatch.models.answer import Gap
from citewatch.orchestration.task import task
from citewatch.tasks import plan
from citewatch.tasks.answer import build, looking, written
from citewatch.tasks.answer import generate as generating


def failure_of(reply: object) -> str | None:
    return reply.detail if isinstance(reply, Gap) else None


open_conversation = task("choose passages")(written.open_conversation)
look = task("look", "{asked.tool}: {asked.text!s:.80}")(looking.look)
generate = task("generate", failure=failure_of)(generating.generate)
build_answer = task("verify")(build.build_answer)
split_question = task("split question", failure=failure_of)(plan.split_question)
follow_up_queries = task("plan follow-ups", failure=failure_of)(plan.follow_up_queries)
