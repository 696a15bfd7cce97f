"""From a server's completion to the record that was asked for."""

import json
import re
from typing import TypeVar

from pydantic import NonNegativeInt

from citewatch.llm.failure import ChatError
from citewatch.models.base import Record

Shape = TypeVar("Shape", bound=Record)

_THINKING_ENDS = re.compile(r"</think(?:ing)?>")
_THINKING_STARTS = re.compile(r"<think(?:ing)?>")
_OBJECT_STARTS = re.compile(r'\{\s*"')
_SURROGATE = re.compile("[\ud800-\udfff]")


class _Part(Record):
    text: str = ""


class _Message(Record):
    content: str | list[_Part] | None = None
    refusal: str | None = None


class _Choice(Record):
    message: _Message
    finish_reason: str | None = None


class TokenUsage(Record):
    prompt_tokens: NonNegativeInt | None = None
    completion_tokens: NonNegativeInt | None = None


class Completion(Record):
    choices: list[_Choice]
    usage: TokenUsage | None = None
    system_fingerprint: str | None = None

    @property
    def text(self) -> str:
        content = self.choices[0].message.content if self.choices else None
        return "".join(part.text for part in content) if isinstance(content, list) else content or ""

    @property
    def truncated(self) -> bool:
        return any(choice.finish_reason == "length" for choice in self.choices)

    def context_cure(self, room: int) -> str | None:
        """For a reply that the server cut before it had used its `room`: the server's context was full."""
        written = self.usage.completion_tokens if self.usage else None
        is_ollama = self.system_fingerprint == "fp_ollama"
        if not (written < 0.9 * room if written else is_ollama):
            return None
        how = (
            "Start Ollama with OLLAMA_CONTEXT_LENGTH=32768"
            if is_ollama
            else "Give the server a longer context"
        )
        return f"The server's context was full. {how}, or lower llm.max_input_tokens or llm.reasoning_effort."

    @property
    def refused(self) -> bool:
        return any(each.message.refusal or each.finish_reason == "content_filter" for each in self.choices)


def read_json(text: str, shape: type[Shape]) -> Shape:
    """The JSON object in a reply, past any thinking, code fence or chatter. ValueError if there is none."""
    try:
        # Tried whole first, since a quote in it may itself speak of `</think>`.
        value = json.loads(text, strict=False)
    except ValueError:
        answer = _THINKING_ENDS.split(text, maxsplit=1)[-1]
        start = _OBJECT_STARTS.search(answer)
        if _THINKING_STARTS.search(answer, 0, start.start() if start else len(answer)):
            raise ChatError("llm_still_thinking") from None
        value, _ = json.JSONDecoder(strict=False).raw_decode(answer, start.start() if start else 0)
    # Half of a surrogate pair is valid JSON, and could be neither stored nor printed.
    return shape.model_validate_json(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
