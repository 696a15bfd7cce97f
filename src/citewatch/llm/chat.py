"""A run's calls to its language model: counted, capped, retried, and read into records."""

import math
import re
import time
from contextlib import suppress
from datetime import timedelta
from typing import Any, Self

import httpx
from pydantic import ValidationError

from citewatch.http.deadline import Deadline
from citewatch.http.errors import TimedOutError, TooLargeError, TransferError
from citewatch.http.retry import retry, retry_after
from citewatch.http.tls import is_untrusted
from citewatch.llm.endpoint import is_openai
from citewatch.llm.failure import ChatError
from citewatch.llm.messages import Messages, estimate_tokens
from citewatch.llm.reply import Completion, Shape, TokenUsage, read_json
from citewatch.llm.server import MAX_REPLY_BYTES, ChatResponse, open_client, post, refusal
from citewatch.models.urls import hostname
from citewatch.settings.answer import LlmSettings

_RETRY_SECONDS = (0.5, 1.5)
_SHORTEST_REPLY_TOKENS = 100
# What nearly every model and context can take, for a server that refuses to keep more room.
_MODEST_REPLY_TOKENS = 4000
_OPTIONAL_FIELDS = ("temperature", "reasoning_effort", "response_format")
# How servers name a field without its name: LM Studio of a schema, Ollama of a model that cannot think.
_OTHER_WORDS = {"response_format": "(?i)schema|'type' must be", "reasoning_effort": "support thinking"}
_REMINDER = "\n\nReply with the JSON object that was described, and nothing else."


class Chat:
    """`token_cap` is for all calls together, input and output. `deadline` is on the monotonic clock."""

    def __init__(
        self, settings: LlmSettings, *, token_cap: int | None = None, deadline: float | None = None
    ) -> None:
        self.settings = settings
        self.calls = self.input_tokens = self.output_tokens = 0
        self._token_cap = token_cap
        self._deadline = math.inf if deadline is None else deadline
        self._client: httpx.Client | None = None
        # Ollama ignores the first name, and OpenAI's reasoning models refuse the second.
        self._length_field = "max_completion_tokens" if is_openai(settings) else "max_tokens"
        self._unsupported: set[str] = set()
        self._longest_reply = settings.max_output_tokens

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._client:
            self._client.close()
            self._client = None

    def ask(self, messages: Messages, name: str, schema: dict[str, Any], shape: type[Shape]) -> Shape:
        """The reply under the JSON schema `name`, read as `shape`. Every failure is a ChatError."""
        wanted = {"type": "json_schema", "json_schema": {"name": name, "schema": schema, "strict": True}}
        for attempt in (messages, messages._replace(user=messages.user + _REMINDER)):
            try:
                return read_json(self._complete(attempt, wanted), shape)
            except (ValueError, RecursionError):
                continue
        raise ChatError("llm_not_json")

    def _complete(self, messages: Messages, response_format: dict[str, Any]) -> str:
        room = self._room_for_reply(messages)
        body = {
            "model": self.settings.model,
            "messages": [{"role": role, "content": text} for role, text in messages._asdict().items()],
            "response_format": response_format,
            "temperature": self.settings.temperature,
            "reasoning_effort": self.settings.reasoning_effort,
        }
        completion = self._send({field: value for field, value in body.items() if value is not None}, room)
        usage = completion.usage or TokenUsage()
        self.input_tokens += usage.prompt_tokens or messages.tokens
        self.output_tokens += usage.completion_tokens or estimate_tokens(completion.text)
        if completion.truncated:
            raise self._truncation(completion, min(room, self._longest_reply))
        if completion.refused:
            raise ChatError("llm_refused")
        return completion.text

    def _truncation(self, completion: Completion, room: int) -> ChatError:
        cure = completion.context_cure(room)
        if not cure and room < self._longest_reply:
            return self._token_limit()
        if not cure and room < self.settings.max_output_tokens:
            cure = "The server refused a longer one. Give it a longer context, or lower llm.reasoning_effort."
        return ChatError("llm_truncated", cure=cure) if cure else ChatError("llm_truncated")

    def _room_for_reply(self, messages: Messages) -> int:
        if self._token_cap is None:
            return self.settings.max_output_tokens
        left = self._token_cap - self.input_tokens - self.output_tokens - messages.tokens
        if left < _SHORTEST_REPLY_TOKENS:
            raise self._token_limit()
        return min(left, self.settings.max_output_tokens)

    def _token_limit(self) -> ChatError:
        return ChatError("token_limit", limit=self._token_cap or 0)

    def _send(self, body: dict[str, Any], room: int) -> Completion:
        run_seconds = max(0.0, self._deadline - time.monotonic())
        reply_seconds = self.settings.timeout.total_seconds()
        deadline = Deadline(timedelta(seconds=min(run_seconds, reply_seconds)))
        try:
            response = retry(lambda: self._post(body, room, deadline), _backoff, deadline)[-1]
        except (TransferError, httpx.HTTPError, httpx.InvalidURL) as error:
            raise self._explain(error, run_ends_first=run_seconds <= reply_seconds) from None
        if response.status == 200:
            with suppress(ValidationError):
                return Completion.model_validate_json(response.text)
        raise refusal(response, self.settings)

    def _post(self, body: dict[str, Any], room: int, deadline: Deadline) -> ChatResponse:
        """The response to as much of `body` as the server supports."""
        deadline.check()
        self._client = self._client or open_client(self.settings)
        while True:
            supported = {field: value for field, value in body.items() if field not in self._unsupported}
            supported[self._length_field] = min(room, self._longest_reply)
            response = post(self._client, self.settings, supported, deadline)
            self.calls += 1
            if not self._adapt(response, supported):
                return response

    def _explain(self, error: Exception, *, run_ends_first: bool) -> ChatError:
        if isinstance(error, TooLargeError):
            return ChatError("llm_too_large", limit=MAX_REPLY_BYTES)
        if isinstance(error, TimedOutError | httpx.ReadTimeout | httpx.WriteTimeout):
            return ChatError("llm_overdue" if run_ends_first else "llm_timeout")
        host = str(hostname(self.settings.base_url))
        if is_untrusted(error):
            return ChatError("llm_untrusted", host=host)
        # Only the error's kind is told: its text can hold the request's headers.
        return ChatError("llm_unreached", host=host, error=type(error).__name__)

    def _adapt(self, response: ChatResponse, sent: dict[str, Any]) -> bool:
        """Change or stop sending a field that the server names in its refusal. True if there was one."""
        if response.status not in (400, 402, 413, 422):
            return False
        said = response.text
        if self._length_field == "max_tokens" and "max_completion_tokens" in said and not response.overflowed:
            self._length_field = "max_completion_tokens"
            return True
        if response.overflowed or response.status == 413 or self._length_field in said:
            self._longest_reply = min(self._longest_reply, _MODEST_REPLY_TOKENS)
            return bool(sent[self._length_field] > _MODEST_REPLY_TOKENS)
        named = {
            field
            for field in _OPTIONAL_FIELDS
            if field in sent and (field in said or re.search(_OTHER_WORDS.get(field, field), said))
        }
        self._unsupported |= named
        return bool(named)


def _backoff(response: ChatResponse, tries: int) -> float | None:
    if not response.worth_retrying or tries > len(_RETRY_SECONDS):
        return None
    return retry_after(response.headers) or _RETRY_SECONDS[tries - 1]
