"""What a server's refusal says would fit. None has a field for it but llama.cpp, so these are their words."""

import re
from typing import NamedTuple

_NUMBER = r"([1-9]\d{0,8})\b"
_CONTEXT = (
    rf"maximum context length is {_NUMBER}",  # OpenAI, Azure, OpenRouter, vLLM
    rf"max_model_len=(?:max_total_tokens=)?{_NUMBER}",  # vLLM, of a reply longer than the whole context
    rf"n_ctx\W{{1,4}}{_NUMBER}",  # llama.cpp, LM Studio
    rf"context length of only {_NUMBER}",  # LM Studio
    rf"tokens > {_NUMBER} maximum",  # Anthropic
)
# Not vLLM's "contains at least", which is only where it stopped counting.
_PROMPT = (
    rf"\({_NUMBER} (?:in the messages|in your prompt|of text input)",
    rf"(?:request has|prompt contains|resulted in|prompt is too long:|keep the first) {_NUMBER} (?:input )?tokens",
    rf"(?:n_prompt_tokens|n_keep)\W{{1,4}}{_NUMBER}",
)
_REPLY = (
    rf"at most {_NUMBER} completion tokens",  # OpenAI, Azure
    rf"tokens\b.{{0,80}} less than or equal to `?{_NUMBER}",  # Groq
    rf"\(OTPM\): Limit {_NUMBER}, Requested",  # Groq, of output tokens a minute
    rf"max_tokens: \d+ > {_NUMBER}",  # Anthropic
)
# With "Used" between the two, the request is not too large, only too early.
_A_MINUTE = re.compile(rf"\(TPM\): Limit {_NUMBER}, Requested {_NUMBER}")
_OVERFLOW = re.compile(
    r"context[_ ](size|length|window)|max_model_len|n_ctx|prompt is too long", re.IGNORECASE
)


class Overflow(NamedTuple):
    """In the server's own tokens."""

    window: int
    """What a prompt and its reply may take together."""
    prompt: int | None


def is_overflow(said: str) -> bool:
    return bool(_OVERFLOW.search(said) or _A_MINUTE.search(said) or read_longest_reply(said))


def read_overflow(said: str, estimate: int, room: int) -> Overflow | None:
    """The sizes in the refusal of a prompt of about `estimate` tokens with `room` for its reply."""
    if found := _A_MINUTE.search(said):
        limit, requested = int(found[1]), int(found[2])
        # Groq's sum may hold the reply's room or not, and OpenAI's may be that room alone.
        prompt = min(requested, requested - room, key=lambda tokens: abs(tokens - estimate))
        return Overflow(limit, prompt if prompt > 0 and requested != room else None)
    window = _first_number(_CONTEXT, said)
    return Overflow(window, _first_number(_PROMPT, said)) if window else None


def read_longest_reply(said: str) -> int | None:
    return _first_number(_REPLY, said)


def _first_number(patterns: tuple[str, ...], said: str) -> int | None:
    return next((int(found[1]) for pattern in patterns if (found := re.search(pattern, said))), None)
