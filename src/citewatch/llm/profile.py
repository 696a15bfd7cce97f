"""What has been learned of a server and its model: the fields that it takes, and the sizes."""

import re
import sys
from threading import Lock
from typing import Any

from citewatch.llm.endpoint import api_key, completions_url, is_anthropic, is_ollama, is_openai
from citewatch.llm.messages import without_bounds
from citewatch.settings.answer import LlmSettings

# What nearly every model and context can take, for a server that refuses to keep more room.
MODEST_REPLY_TOKENS = 4000
# Sent none, Ollama takes 1 in place of the model's own. This is what thinking models' makers advise.
_OLLAMA_TEMPERATURE = 0.6
# How servers name a field: LM Studio speaks of a schema's type, and Ollama of a model that cannot think.
_FIELD_WORDS = {
    "temperature": re.compile("temperature"),
    "reasoning_effort": re.compile("reasoning_effort|support thinking"),
    "response_format": re.compile("response[_ ]format|schema|grammar|'type' must be", re.IGNORECASE),
}
# Gemini may say no more than "invalid argument" of a schema with too many states.
_BOUNDS_WORDS = re.compile("max_?(items|length)|invalid argument", re.IGNORECASE)


class ServerProfile:
    """Threads share it. It only ever learns to ask for less, so the order of their lessons does not matter."""

    def __init__(self, settings: LlmSettings) -> None:
        # Ollama ignores the first name, and OpenAI's reasoning models refuse the second.
        self.length_field = "max_completion_tokens" if is_openai(settings) else "max_tokens"
        self.is_ollama = is_ollama(settings)
        self.takes_bounds = True
        self.refused_fields: frozenset[str] = frozenset()
        self.window: int | None = None
        """The server's tokens for a prompt and its reply together: a context, or a minute's allowance."""
        self.longest_prompt = self.longest_reply = sys.maxsize
        self._ignores_schema = is_anthropic(settings)
        self._lock = Lock()

    @property
    def follows_schema(self) -> bool:
        return not self._ignores_schema and "response_format" not in self.refused_fields

    def fields(self, settings: LlmSettings, name: str, schema: dict[str, Any]) -> dict[str, Any]:
        """The optional fields of a request, as far as the server takes them."""
        schema = schema if self.takes_bounds else without_bounds(schema)
        temperature = settings.temperature
        if temperature is None and self.is_ollama:
            temperature = _OLLAMA_TEMPERATURE
        wanted = {
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": name, "schema": schema, "strict": True},
            },
            "temperature": temperature,
            "reasoning_effort": settings.reasoning_effort,
        }
        refused = self.refused_fields
        return {field: value for field, value in wanted.items() if value is not None and field not in refused}

    def limit_window(self, tokens: int) -> None:
        with self._lock:
            self.window = min(self.window or tokens, tokens)

    def limit_prompt(self, tokens: int) -> None:
        """`tokens` is by our estimate."""
        with self._lock:
            self.longest_prompt = min(self.longest_prompt, tokens)

    def limit_reply(self, tokens: int) -> None:
        with self._lock:
            self.longest_reply = min(self.longest_reply, tokens)

    def learn_fields(self, said: str, sent: dict[str, Any]) -> None:
        """Change, or stop sending, what a server names in its refusal of the request `sent`."""
        if "max_tokens" in sent and "max_completion_tokens" in said:
            self.length_field = "max_completion_tokens"
        elif "max_tokens" in said or "max_completion_tokens" in said:
            self.limit_reply(MODEST_REPLY_TOKENS)
        else:
            self._leave_out(said, sent)

    def _leave_out(self, said: str, sent: dict[str, Any]) -> None:
        named = {field for field, words in _FIELD_WORDS.items() if field in sent and words.search(said)}
        schema = sent.get("response_format", {}).get("json_schema", {}).get("schema", {})
        if schema != without_bounds(schema) and ("response_format" in named or _BOUNDS_WORDS.search(said)):
            self.takes_bounds = False
            named.discard("response_format")
        with self._lock:
            self.refused_fields |= named


_PROFILES: dict[tuple[str, str | None, int], ServerProfile] = {}


def profile_of(settings: LlmSettings) -> ServerProfile:
    """The same one for the life of the process. Each key has its own, as limits go with the account."""
    server = (completions_url(settings), settings.model, hash(api_key(settings)))
    return _PROFILES.setdefault(server, ServerProfile(settings))


def forget_servers() -> None:
    _PROFILES.clear()
