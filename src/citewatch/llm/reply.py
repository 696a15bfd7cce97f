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
    message: _Message = _Message()
    finish_reason: str | None = None


class TokenUsage(Record):
    prompt_tokens: NonNegativeInt | None = None
    completion_tokens: NonNegativeInt | None = None
    total_tokens: NonNegativeInt | None = None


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

    @property
    def read(self) -> int:
        """The prompt's tokens by the server's count, or 0."""
        return (self.usage and self.usage.prompt_tokens) or 0

    @property
    def written(self) -> int:
        """The reply's tokens by the server's count, or 0. Gemini counts thinking only in the total."""
        usage = self.usage or TokenUsage()
        return max(usage.completion_tokens or 0, (usage.total_tokens or 0) - self.read if self.read else 0)

    @property
    def is_from_ollama(self) -> bool:
        return self.system_fingerprint == "fp_ollama"

    def filled_context(self, room: int) -> bool:
        """Whether the server cut the reply before it had used its `room`."""
        return self.truncated and (self.written < 0.9 * room if self.written else self.is_from_ollama)

    @property
    def refused(self) -> bool:
        """Gemini adds the filter's name, as in `content_filter: RECITATION`."""
        return any(
            choice.message.refusal or (choice.finish_reason or "").startswith("content_filter")
            for choice in self.choices
        )

    @property
    def recited(self) -> bool:
        return any("RECITATION" in (choice.finish_reason or "") for choice in self.choices)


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
