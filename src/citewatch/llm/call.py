"""One prompt on its way to a server: the request for it, made to fit what the server says of itself."""

from typing import Any

from citewatch.llm.failure import ChatError, PromptTooLongError
from citewatch.llm.limits import Overflow, read_longest_reply, read_overflow
from citewatch.llm.messages import Messages, sketch
from citewatch.llm.ollama import was_cut
from citewatch.llm.profile import MODEST_REPLY_TOKENS, ServerProfile
from citewatch.llm.reply import Completion
from citewatch.llm.server import ChatResponse
from citewatch.settings.answer import LlmSettings

SHORTEST_REPLY_TOKENS = 100
# Neither a prompt nor a reply is blamed for filling a context while it is under this.
_SMALL_TOKENS = 1000
_REMINDER = "\n\nReply with a JSON object of this form, and nothing else:\n"


def room_for_prompt(profile: ServerProfile, settings: LlmSettings) -> int:
    """The longest prompt, by our estimate, that the server is not known to refuse."""
    if profile.window is None:
        return profile.longest_prompt
    return min(profile.longest_prompt, _beside_a_reply(profile.window, settings))


def _beside_a_reply(window: int, settings: LlmSettings) -> int:
    return window - min(window // 4, MODEST_REPLY_TOKENS, settings.max_output_tokens)


class Call:
    def __init__(
        self,
        settings: LlmSettings,
        profile: ServerProfile,
        messages: Messages,
        name: str,
        schema: dict[str, Any],
        *,
        allowance: int,
        is_repeat: bool,
    ) -> None:
        """`allowance` is the longest reply that we would pay for. A repeat follows a reply that was not JSON."""
        self._settings, self._profile = settings, profile
        self._messages, self._name, self._schema = messages, name, schema
        self._estimate = messages.tokens
        self._is_repeat = is_repeat
        self._counted: int | None = None
        """The prompt in the server's tokens, once a refusal has told."""
        self.allowance = self.room = allowance
        self.sent = messages

    def request(self) -> dict[str, Any]:
        """The body to send now, which sets `sent` and `room`. Raises PromptTooLongError if it cannot fit."""
        profile = self._profile
        if self._counted is None and self._estimate > room_for_prompt(profile, self._settings):
            raise self._too_long(self._estimate)
        if self._is_repeat or not profile.follows_schema:
            self.sent = self._messages._replace(user=self._messages.user + _REMINDER + sketch(self._schema))
        self.room = min(self.allowance, profile.longest_reply)
        if profile.window:
            left = profile.window - (self._counted or self.sent.tokens)
            self.room = min(self.room, max(left, SHORTEST_REPLY_TOKENS))
        return {
            "model": self._settings.model,
            "messages": [{"role": role, "content": text} for role, text in self.sent._asdict().items()],
            **profile.fields(self._settings, self._name, self._schema),
            profile.length_field: self.room,
        }

    def learn_from(self, refusal: ChatResponse, request: dict[str, Any]) -> None:
        """Let the next request avoid the refusal. Raises PromptTooLongError if only a shorter prompt would."""
        if not refusal.overflowed:
            self._profile.learn_fields(refusal.text, request)
        elif longest := read_longest_reply(refusal.text):
            self._profile.limit_reply(longest)
        elif overflow := read_overflow(refusal.text, self.sent.tokens, self.room):
            self._fit(overflow)
        elif self.room > MODEST_REPLY_TOKENS:
            self._profile.limit_reply(MODEST_REPLY_TOKENS)
        elif self._estimate > _SMALL_TOKENS:
            raise self._too_long(max(self._estimate * 2 // 3, _SMALL_TOKENS))

    def _fit(self, overflow: Overflow) -> None:
        self._profile.limit_window(overflow.window)
        tokens = overflow.prompt or self._counted or self.sent.tokens
        if tokens + self.room <= overflow.window:
            # By that count it fitted, so the server's is higher.
            tokens = max(tokens * 5 // 4, overflow.window - self.room + SHORTEST_REPLY_TOKENS)
        self._counted = tokens
        if tokens > (longest := _beside_a_reply(overflow.window, self._settings)):
            raise self._too_long(self._estimate * longest // tokens)

    def check_context(self, completion: Completion) -> None:
        """Raises a ChatError if the reply's token counts show that the server's context was too small for it."""
        counted, written, window = completion.read, completion.written, self._profile.window
        if not counted:
            return
        if completion.is_from_ollama and was_cut(self.sent, counted, window):
            self._profile.limit_window(window or counted)
            # If our estimate had said that it fitted, the estimate is low for this model.
            fitted = self._estimate <= room_for_prompt(self._profile, self._settings)
            raise self._too_long(self._estimate * 2 // 3 if fitted else self._estimate)
        if completion.is_from_ollama and window and counted + written > window:
            if window - written < _SMALL_TOKENS:
                raise ChatError("llm_context_shifted", cure=self.context_cure)
            raise self._too_long(self._estimate * (window - written) // max(counted, self.sent.tokens))
        if completion.filled_context(self.room) and 0 < written < _SMALL_TOKENS:
            longest = _beside_a_reply(counted + written, self._settings)
            if counted > max(longest, _SMALL_TOKENS):
                self._profile.limit_window(counted + written)
                raise self._too_long(self._estimate * longest // counted)

    @property
    def context_cure(self) -> str:
        if self._profile.is_ollama:
            return "Start Ollama with OLLAMA_CONTEXT_LENGTH=32768"
        return "Give the server a longer context or the account a higher limit"

    def _too_long(self, fitting: int) -> PromptTooLongError:
        """The limit is then under this prompt's size, so a caller who keeps to it cannot go round for ever."""
        if fitting < self._estimate:
            self._profile.limit_prompt(fitting)
        limit = room_for_prompt(self._profile, self._settings)
        return PromptTooLongError(limit, self.context_cure)
