"""One request to a chat server, within a time and a size, and what its errors mean."""

import json
import re
from typing import Any, NamedTuple

import httpx
from pydantic import ValidationError

from citewatch.http.body import read_body
from citewatch.http.client import client_for
from citewatch.http.deadline import Deadline
from citewatch.http.errors import TransferError
from citewatch.http.retry import retry_after
from citewatch.llm.endpoint import api_key, completions_url, llm_secrets
from citewatch.llm.failure import ChatError
from citewatch.llm.limits import is_overflow
from citewatch.llm.reply import Completion
from citewatch.settings.answer import LlmSettings

MAX_REPLY_BYTES = 4_000_000
_CONNECT_SECONDS = 10
_SPENT = re.compile("insufficient_quota|PerDay|per-day|credit balance is too low")
_RETRY_DELAY = re.compile(r"retryDelay\W{1,8}(\d{1,9}(?:\.\d+)?)s")
_MESSAGE = re.compile(r'"(?:message|error|detail)"\s*:\s*"((?:[^"\\]|\\.)*)"')


class ChatResponse(NamedTuple):
    status: int
    headers: httpx.Headers
    text: str

    @property
    def overflowed(self) -> bool:
        return self.status >= 400 and (self.status == 413 or is_overflow(self.text))

    @property
    def out_of_quota(self) -> bool:
        return self.status == 402 or bool(_SPENT.search(self.text))

    @property
    def faults_request(self) -> bool:
        """Whether another request might do. Groq also sends a 400 when the model's JSON was at fault."""
        return (self.overflowed or self.status in (400, 402, 422)) and completion_in(self) is None

    @property
    def worth_retrying(self) -> bool:
        passing = self.status in (408, 409, 429) or self.status >= 500
        return passing and not self.out_of_quota and not self.overflowed

    @property
    def wait(self) -> float | None:
        """The seconds that the server asks for. Gemini gives them in the body, rounded down."""
        if found := _RETRY_DELAY.search(self.text):
            return float(found[1]) + (0 if "." in found[1] else 1)
        return retry_after(self.headers)


def open_client(settings: LlmSettings) -> httpx.Client:
    key = api_key(settings)
    headers = {"Accept-Encoding": "identity"} | ({"Authorization": f"Bearer {key}"} if key else {})
    try:
        return client_for(completions_url(settings), headers)
    except TransferError as error:
        raise ChatError("llm_not_set_up", error.cause) from None


def exchange(client: httpx.Client, url: str, body: dict[str, Any] | None, deadline: Deadline) -> ChatResponse:
    """A POST of `body`, or without one a GET. Raises httpx's errors and TransferError."""
    timeout = httpx.Timeout(deadline.timeout() + 1, connect=_CONNECT_SECONDS)

    def send() -> ChatResponse:
        with client.stream("POST" if body else "GET", url, json=body, timeout=timeout) as stream:
            data = read_body(stream, MAX_REPLY_BYTES, deadline)
        text = data.decode(errors="replace")
        status = _status_within(text) if stream.status_code == 200 else stream.status_code
        return ChatResponse(status, stream.headers, text)

    # httpx's timeout starts again at each read, so on its own it never ends a drip.
    return deadline.call(send)


def completion_in(response: ChatResponse) -> Completion | None:
    """What the model wrote, also where Groq or Azure's filter wraps that in an error. None for any other error."""
    if response.status == 200:
        try:
            return Completion.model_validate_json(response.text)
        except ValidationError:
            return None
    error = _error_in(response.text)
    if error.get("code") == "content_filter":
        return Completion.model_validate({"choices": [{"finish_reason": "content_filter"}]})
    if error.get("code") != "json_validate_failed":
        return None
    text = str(error.get("failed_generation", "")).encode(errors="replace").decode()
    ending = "length" if text.startswith("max completion tokens reached") else "stop"
    return Completion.model_validate({"choices": [{"message": {"content": text}, "finish_reason": ending}]})


def refusal(response: ChatResponse, settings: LlmSettings) -> ChatError:
    """The server's own words, without the keys that some servers repeat, and the cure if one is known."""
    said = _words_of(response.text)
    for key in llm_secrets(settings):
        said = said.replace(key, "[key]")
    said = " ".join(said.split())[:300].rstrip(".")
    said = f"HTTP {response.status}: {said}" if said else f"HTTP {response.status}"
    return ChatError("llm_http_error", said=said, cure=_cure(response, settings))


def _error_in(text: str) -> dict[str, Any]:
    """OpenRouter sends 200 before its provider has answered, and a failure in the body or in its first choice."""
    try:
        body = json.loads(text)
        body = body[0] if isinstance(body, list) else body  # Gemini's errors come in a list.
        error = body.get("error") or body["choices"][0].get("error")
        if not error and body["choices"][0]["finish_reason"] == "error":
            return {"code": 502, "message": "The model failed in the middle of its reply"}
    except (ValueError, RecursionError, LookupError, TypeError, AttributeError):
        return {}
    return error if isinstance(error, dict) else {}


def _status_within(text: str) -> int:
    code = str(_error_in(text).get("code"))
    return int(code) if re.fullmatch("[45][0-9][0-9]", code) else 200


def _words_of(text: str) -> str:
    error = _error_in(text)
    if not isinstance(message := error.get("message"), str):
        return found[1] if (found := _MESSAGE.search(text)) else ""
    metadata = error.get("metadata")
    # OpenRouter's own message is often only "Provider returned error".
    details = [metadata.get(name) for name in ("provider_name", "raw")] if isinstance(metadata, dict) else []
    words = ": ".join(str(each) for each in [message, *details] if each)
    return words.encode(errors="replace").decode()


def _cure(response: ChatResponse, settings: LlmSettings) -> str:
    if response.overflowed:
        return "Lower llm.max_input_tokens or llm.max_output_tokens, or give the server a longer context."
    if response.out_of_quota:
        return "The account's quota is spent."
    if response.status == 429:
        return "Wait, or raise llm.timeout, which holds for the waits too."
    # Gemini answers a bad key with 400.
    if "API key" in response.text or (response.status in (401, 403) and "moderation" not in response.text):
        unsent = "No key was sent: this server gets only the one in llm.api_key."
        return "Check the key." if api_key(settings) else unsent
    if response.status == 404 or response.status < 400:
        return "Check llm.model, and llm.base_url, which usually ends in /v1."
    return ""
