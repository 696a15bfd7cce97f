"""Asking the language model for an answer. Nothing in its draft is trusted yet."""

from citewatch.llm.chat import Chat
from citewatch.llm.failure import ChatError
from citewatch.llm.messages import array_of, or_null, strict_object
from citewatch.models.answer import Gap
from citewatch.models.base import Record
from citewatch.tasks.answer.prompt import Prompt

_TEXT = {"type": "string"}
_NUMBER = {"type": "integer"}
_CITATION = strict_object(passage=_NUMBER, quote=_TEXT)
_CLAIM = strict_object(text=_TEXT, scope=or_null(_TEXT), citations=array_of(_CITATION))
_CONFLICT = strict_object(topic=_TEXT, claims=array_of(_NUMBER))
_ANSWER = strict_object(part=_NUMBER, text=or_null(_TEXT), claims=array_of(_NUMBER))
SCHEMA = strict_object(
    claims=array_of(_CLAIM), answers=array_of(_ANSWER), conflicts=array_of(_CONFLICT), gaps=array_of(_TEXT)
)


# These records ask less than the schema does, since not every server enforces it.
class DraftCitation(Record):
    passage: int | str | None = None
    quote: str = ""


class DraftClaim(Record):
    text: str
    scope: str | None = None
    citations: list[DraftCitation] = []


class DraftAnswer(Record):
    part: int | str | None = None
    text: str | int | float | None = None
    claims: list[int] = []


class DraftConflict(Record):
    topic: str = ""
    claims: list[int] = []


class Draft(Record):
    claims: list[DraftClaim]
    answers: list[DraftAnswer] | None = None
    conflicts: list[DraftConflict] = []
    gaps: list[str] = []


def generate(prompt: Prompt, chat: Chat) -> Draft | Gap:
    if not prompt.passages:
        return Gap.of("prompt_too_small")
    try:
        return chat.ask(prompt.messages, "answer", SCHEMA, Draft)
    except ChatError as error:
        return error.gap
