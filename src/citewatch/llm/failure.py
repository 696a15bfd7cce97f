"""How a call to the language model fails."""

from citewatch.causes import Cause
from citewatch.errors import CitewatchError
from citewatch.models.answer import Gap


class ChatError(CitewatchError):
    """Its `gap` tells the user. The arguments are those of a `Cause`."""

    def __init__(self, code: str, /, *because: Cause, **args: int | str) -> None:
        self.gap = Gap.of(code, *because, **args)
        super().__init__(self.gap.detail)


class PromptTooLongError(ChatError):
    """A prompt within the chat's `max_input_tokens`, which is now lower, is worth another try."""

    def __init__(self, limit: int, cure: str) -> None:
        super().__init__("llm_prompt_too_long", limit=limit, cure=cure)
