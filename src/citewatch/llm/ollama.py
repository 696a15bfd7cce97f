"""Ollama cuts a prompt that passes its context, and drops half of it when a reply does. It reports neither."""

import re

import httpx

from citewatch.http.deadline import Deadline
from citewatch.http.errors import TransferError
from citewatch.llm.endpoint import completions_url
from citewatch.llm.messages import Messages
from citewatch.llm.server import exchange
from citewatch.models.base import Record
from citewatch.settings.answer import LlmSettings

_ASKING_SECONDS = 5
# Over a whole prompt, a tokenizer spends more tokens than there are words and groups of digits.
_AT_LEAST_A_TOKEN = re.compile(r"[A-Za-z]+|[0-9]{1,3}|[^\x00-\x7f]+")


class _LoadedModel(Record):
    name: str
    context_length: int = 0


class _Loaded(Record):
    models: list[_LoadedModel]


def loaded_context(client: httpx.Client, settings: LlmSettings, deadline: Deadline) -> int | None:
    """The context that the model is running with. None from an old Ollama, or through a proxy that hides it."""
    url = completions_url(settings).replace("/v1/chat/completions", "/api/ps")
    try:
        with deadline.at_most(_ASKING_SECONDS):
            loaded = _Loaded.model_validate_json(exchange(client, url, None, deadline).text)
    except (TransferError, httpx.HTTPError, ValueError):
        return None
    wanted = str(settings.model).lower().removesuffix(":latest")
    for model in loaded.models:
        if model.name.lower().removesuffix(":latest") == wanted and model.context_length > 0:
            return model.context_length
    return None


def was_cut(messages: Messages, counted: int, context: int | None) -> bool:
    """Whether Ollama, which counted so many tokens, read only a part of the prompt."""
    # It keeps a whole context or, in later versions, half of one and the first four or five tokens.
    if context and (counted >= context - 1 or counted - context // 2 in (2, 3)):
        return True
    return counted < sum(len(_AT_LEAST_A_TOKEN.findall(text)) for text in messages)
