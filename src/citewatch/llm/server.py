"""One request to a chat server, within a time and a size, and what its errors mean."""

import json
import re
from typing import Any, NamedTuple

import httpx

from citewatch.http.body import read_body
from citewatch.http.client import client_for
from citewatch.http.deadline import Deadline
from citewatch.http.errors import TransferError
from citewatch.llm.endpoint import api_key, completions_url, llm_secrets
from citewatch.llm.failure import ChatError
from citewatch.settings.answer import LlmSettings

MAX_REPLY_BYTES = 4_000_000
_CONNECT_SECONDS = 10
_OVERFLOW = re.compile(r"context[_ ](size|length|window)|max_model_len", re.IGNORECASE)
_MESSAGE = re.compile(r'"(?:message|error|detail)"\s*:\s*"((?:[^"\\]|\\.)*)"')


class ChatResponse(NamedTuple):
    status: int
    headers: httpx.Headers
    text: str

    @property
    def overflowed(self) -> bool:
        return bool(_OVERFLOW.search(self.text))

    @property
    def out_of_quota(self) -> bool:
        return self.status == 402 or "insufficient_quota" in self.text

    @property
    def worth_retrying(self) -> bool:
        passing = self.status in (408, 409, 429) or self.status >= 500
        return passing and not self.out_of_quota and not self.overflowed


def open_client(settings: LlmSettings) -> httpx.Client:
    key = api_key(settings)
    headers = {"Accept-Encoding": "identity"} | ({"Authorization": f"Bearer {key}"} if key else {})
    try:
        return client_for(completions_url(settings), headers)
    except TransferError as error:
        raise ChatError("llm_not_set_up", error.cause) from None


def post(
    client: httpx.Client, settings: LlmSettings, body: dict[str, Any], deadline: Deadline
) -> ChatResponse:
    """Raises httpx's errors and TransferError."""
    timeout = httpx.Timeout(deadline.timeout() + 1, connect=_CONNECT_SECONDS)

    def send() -> ChatResponse:
        with client.stream("POST", completions_url(settings), json=body, timeout=timeout) as stream:
            data = read_body(stream, MAX_REPLY_BYTES, deadline)
        text = data.decode(errors="replace")
        status = _status_within(text) if stream.status_code == 200 else stream.status_code
        return ChatResponse(status, stream.headers, text)

    # httpx's timeout starts again at each read, so on its own it never ends a drip.
    return deadline.call(send)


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
    if response.status in (401, 403) and "moderation" not in response.text:
        unsent = "No key was sent: this server gets only the one in llm.api_key."
        return "Check the key." if api_key(settings) else unsent
    if response.status == 404 or response.status < 400:
        return "Check llm.model, and llm.base_url, which usually ends in /v1."
    return ""
