"""A run's calls to its language model: counted, capped, retried, and read into records."""

import math
import time
from datetime import timedelta
from threading import Lock
from typing import Any, Self

import httpx

from citewatch.http.deadline import Deadline
from citewatch.http.errors import TimedOutError, TooLargeError, TransferError
from citewatch.http.retry import retry
from citewatch.http.tls import is_untrusted
from citewatch.llm.call import SHORTEST_REPLY_TOKENS, Call, room_for_prompt
from citewatch.llm.endpoint import completions_url
from citewatch.llm.failure import ChatError
from citewatch.llm.messages import Messages, estimate_tokens
from citewatch.llm.ollama import loaded_context
from citewatch.llm.profile import profile_of
from citewatch.llm.reply import Completion, Shape, read_json
from citewatch.llm.server import MAX_REPLY_BYTES, ChatResponse, completion_in, exchange, open_client, refusal
from citewatch.models.urls import hostname
from citewatch.settings.answer import LlmSettings

_RETRY_SECONDS = (0.5, 1.5)
# Limits are by the minute, and a table's other questions may take the turn that a server offered.
_RATE_LIMIT_SECONDS = (1, 4, 15, 40)
_MOST_CHANGES = 10


class Chat:
    """`token_cap` is for all calls together, input and output. `deadline` is on the monotonic clock."""

    def __init__(
        self, settings: LlmSettings, *, token_cap: int | None = None, deadline: float | None = None
    ) -> None:
        self.settings = settings
        self.calls = self.input_tokens = self.output_tokens = 0
        self._token_cap = token_cap
        self._deadline = math.inf if deadline is None else deadline
        self._profile = profile_of(settings)
        self._client: httpx.Client | None = None
        self._lock = Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._client:
            self._client.close()
            self._client = None

    @property
    def max_input_tokens(self) -> int:
        """The longest prompt to build, by `estimate_tokens`: the setting, or less if the server takes less."""
        return min(self.settings.max_input_tokens, room_for_prompt(self._profile, self.settings))

    def ask(self, messages: Messages, name: str, schema: dict[str, Any], shape: type[Shape]) -> Shape:
        """The reply under the JSON schema `name`, read as `shape`. Every failure is a ChatError.

        After a PromptTooLongError, `max_input_tokens` is less than `messages.tokens`.
        """
        for is_repeat in (False, True):
            allowance = self._allowance(messages)
            call = Call(
                self.settings, self._profile, messages, name, schema, allowance=allowance, is_repeat=is_repeat
            )
            try:
                return read_json(self._complete(call), shape)
            except (ValueError, RecursionError):
                continue
        raise ChatError("llm_not_json")

    def _complete(self, call: Call) -> str:
        completion = self._send(call)
        with self._lock:
            self.input_tokens += completion.read or call.sent.tokens
            self.output_tokens += completion.written or estimate_tokens(completion.text)
        call.check_context(completion)
        if completion.truncated:
            raise self._truncation(completion, call)
        if completion.recited:
            raise ChatError("llm_recitation")
        if completion.refused:
            raise ChatError("llm_refused")
        return completion.text

    def _truncation(self, completion: Completion, call: Call) -> ChatError:
        if completion.filled_context(call.room) or call.room < min(
            call.allowance, self._profile.longest_reply
        ):
            cure = (
                f"The server had no more room. {call.context_cure}, "
                "or lower llm.max_input_tokens or llm.reasoning_effort."
            )
        elif call.room < call.allowance:
            cure = "The server refused a longer one. Give it a longer context, or lower llm.reasoning_effort."
        elif call.allowance < self.settings.max_output_tokens:
            return self._token_limit()
        else:
            return ChatError("llm_truncated")
        return ChatError("llm_truncated", cure=cure)

    def _allowance(self, messages: Messages) -> int:
        if self._token_cap is None:
            return self.settings.max_output_tokens
        left = self._token_cap - self.input_tokens - self.output_tokens - messages.tokens
        if left < SHORTEST_REPLY_TOKENS:
            raise self._token_limit()
        return min(left, self.settings.max_output_tokens)

    def _token_limit(self) -> ChatError:
        return ChatError("token_limit", limit=self._token_cap or 0)

    def _send(self, call: Call) -> Completion:
        run_seconds = max(0.0, self._deadline - time.monotonic())
        reply_seconds = self.settings.timeout.total_seconds()
        deadline = Deadline(timedelta(seconds=min(run_seconds, reply_seconds)))
        try:
            response = retry(lambda: self._post(call, deadline), _backoff, deadline)[-1]
        except (TransferError, httpx.HTTPError, httpx.InvalidURL) as error:
            raise self._explain(error, run_ends_first=run_seconds <= reply_seconds) from None
        completion = completion_in(response)
        if completion is None:
            raise refusal(response, self.settings)
        if completion.is_from_ollama:
            self._profile.is_ollama = True
            if not self._profile.window and (
                context := loaded_context(self._open(), self.settings, deadline)
            ):
                self._profile.limit_window(context)
        return completion

    def _post(self, call: Call, deadline: Deadline) -> ChatResponse:
        """The response to as much of the call as the server supports."""
        deadline.check()
        request = call.request()
        for _ in range(_MOST_CHANGES):
            response = exchange(self._open(), completions_url(self.settings), request, deadline)
            with self._lock:
                self.calls += 1
            if not response.faults_request:
                break
            call.learn_from(response, request)
            refused, request = request, call.request()
            if request == refused:
                break
        return response

    def _open(self) -> httpx.Client:
        with self._lock:
            self._client = self._client or open_client(self.settings)
            return self._client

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


def _backoff(response: ChatResponse, tries: int) -> float | None:
    waits = _RATE_LIMIT_SECONDS if response.status == 429 else _RETRY_SECONDS
    if not response.worth_retrying or tries > len(waits):
        return None
    return response.wait or waits[tries - 1]
