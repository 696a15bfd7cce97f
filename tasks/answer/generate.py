"""Asking the language model for an answer, or where it wants to look. Nothing in its draft is trusted yet."""

from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator

from citewatch.llm.chat import Chat
from citewatch.llm.failure import ChatError, PromptTooLongError
from citewatch.llm.messages import Messages, array_of, or_null, strict_object, text_of
from citewatch.models.answer import Gap
from citewatch.models.base import Record

MAX_LOOKS = 6
MAX_CLAIMS = 30
MAX_CITATIONS = 8
MAX_GAPS = 8

T = TypeVar("T")
Listed = Annotated[list[T], BeforeValidator(lambda given: [] if given is None else given)]

_NUMBER = {"type": "integer"}
_TOOL: dict[str, Any] = {"type": "string", "enum": ["find", "outline", "read", "search"]}
_LOOK = strict_object(tool=_TOOL, text=text_of(200), source=or_null(_NUMBER))
_INPUT = strict_object(name=text_of(40), figure=text_of(60), claim=_NUMBER)
_CALCULATION = strict_object(formula=text_of(400), inputs=array_of(_INPUT, 24))
_TOKENS_A_CLAIM = 250


def reply_schema(tokens: int, *, may_look: bool, is_section: bool = False) -> dict[str, Any]:
    """With bounds for a reply of about `tokens`, since a small model fills every list and string to its end."""
    most = max(1, min(MAX_CLAIMS, tokens // _TOKENS_A_CLAIM))
    numbers, others = array_of(_NUMBER, most), most - 1
    citation = strict_object(passage=_NUMBER, quote=text_of(_longest_quote(tokens)))
    # The quote comes first, so that the claim is written from it.
    claim = strict_object(
        citations=array_of(citation, min(most, MAX_CITATIONS)),
        text=text_of(600),
        scope=or_null(text_of(120)),
        premises=array_of(_NUMBER, others),
        calculation=or_null(_CALCULATION) if others else {"type": "null"},
    )
    answer = strict_object(part=_NUMBER, text=or_null(text_of(100)), claims=numbers)
    layout = {"type": "string", "enum": ["prose", "list"]}
    return strict_object(
        look=array_of(_LOOK, min(most, MAX_LOOKS) if may_look else 0),
        claims=array_of(claim, most),
        **({"layout": layout} if is_section else {"answers": array_of(answer, min(most, 12))}),
        conflicts=array_of(strict_object(topic=text_of(200), claims=numbers), min(others, 4)),
        gaps=array_of(text_of(240), min(most, MAX_GAPS)),
    )


def _longest_quote(tokens: int) -> int:
    return min(400, tokens // 5)


# These records ask less than the schema does, since not every server enforces it.
class DraftLook(Record):
    tool: str = "find"
    text: str | int | None = None
    source: int | str | None = None


class DraftCitation(Record):
    passage: int | str | None = None
    quote: str = ""


class DraftInput(Record):
    name: str = ""
    figure: str | int | float = ""
    claim: int | None = None


class DraftCalculation(Record):
    formula: str = ""
    inputs: Listed[DraftInput] = []


class DraftClaim(Record):
    text: str
    scope: str | None = None
    citations: Listed[DraftCitation] = []
    premises: Listed[int] = []
    calculation: DraftCalculation | None = None

    @property
    def rests_on(self) -> list[int]:
        inputs = self.calculation.inputs if self.calculation else []
        return [*(each.claim for each in inputs if each.claim is not None), *self.premises]

    @property
    def is_worked(self) -> bool:
        return bool(self.premises or (self.calculation and self.calculation.formula))


class DraftAnswer(Record):
    part: int | str | None = None
    text: str | int | float | None = None
    claims: Listed[int] = []


class DraftConflict(Record):
    topic: str = ""
    claims: Listed[int] = []


class Draft(Record):
    look: Listed[DraftLook] = []
    claims: Listed[DraftClaim] = []
    answers: Listed[DraftAnswer] = []
    layout: str | None = None
    """Of a brief's section, which has no `answers`."""
    conflicts: Listed[DraftConflict] = []
    gaps: Listed[str] = []

    def model_post_init(self, _: object) -> None:
        if not self.model_fields_set:
            raise ValueError("It has none of an answer's fields.")


def generate(
    messages: Messages, chat: Chat, *, may_look: bool = True, is_section: bool = False
) -> Draft | Gap | None:
    """None if the server turned out to take only shorter prompts, which `chat` now knows."""
    tokens = chat.settings.max_output_tokens
    schema = reply_schema(tokens, may_look=may_look, is_section=is_section)
    try:
        draft = chat.ask(messages, "answer", schema, Draft)
    except PromptTooLongError:
        return None
    except ChatError as error:
        return error.gap
    return draft.replace(claims=[_with_whole_words(claim, _longest_quote(tokens)) for claim in draft.claims])


def _with_whole_words(claim: DraftClaim, longest: int) -> DraftClaim:
    """A server that holds a quote to its bound makes the model end it with any word that fits."""
    citations = [
        cited.replace(quote=cited.quote.rstrip().rsplit(" ", 1)[0]) if len(cited.quote) == longest else cited
        for cited in claim.citations
    ]
    return claim.replace(citations=citations)
