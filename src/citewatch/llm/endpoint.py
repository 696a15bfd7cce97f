"""Where the chat server is, and which key it may be sent."""

import os

from citewatch.errors import InputError
from citewatch.http.proxies import is_loopback
from citewatch.models.urls import hostname, web_url
from citewatch.settings.answer import LlmSettings

_PATH = "/chat/completions"
# The services whose address does not end in a plain /v1.
_ROOTS = {
    "openai.azure.com": "/openai/v1",
    "cognitiveservices.azure.com": "/openai/v1",
    "services.ai.azure.com": "/openai/v1",
    "generativelanguage.googleapis.com": "/v1beta/openai",
    "api.groq.com": "/openai/v1",
    "openrouter.ai": "/api/v1",
}
_OLLAMA_PORT = "11434"


def check_llm_settings(settings: LlmSettings) -> None:
    """Refuse settings that cannot work, before any search is paid for."""
    if not settings.model:
        return
    if web_url(settings.base_url) is None:
        raise InputError(
            "llm.base_url must be an http or https address without a user name or password, such as "
            "http://127.0.0.1:11434/v1. A key goes in llm.api_key."
        )
    key = api_key(settings)
    if not key and is_openai(settings):
        raise InputError(
            f"The model {settings.model!r} would be asked at api.openai.com, which needs a key. Set "
            "OPENAI_API_KEY, or set llm.base_url to your own server, such as http://127.0.0.1:11434/v1."
        )
    if not (key.isascii() and key.isprintable()):
        raise InputError(
            "The language model's key holds a line break or a character that is not ASCII. "
            "Copy it again into llm.api_key or OPENAI_API_KEY."
        )


def llm_secrets(settings: LlmSettings) -> list[str]:
    """Every key that must stay out of the store, logs and reports."""
    return [key for key in (_own_key(settings), _openai_key()) if key]


def api_key(settings: LlmSettings) -> str:
    """OPENAI_API_KEY is often set for other programs, so a third party's server is not sent it."""
    named_with_key = hostname(settings.base_url) == hostname(os.environ.get("OPENAI_BASE_URL"))
    trusted = is_openai(settings) or is_local(settings) or named_with_key
    return _own_key(settings) or (_openai_key() if trusted else "")


def completions_url(settings: LlmSettings) -> str:
    """People also paste a bare origin, or the whole address of the endpoint."""
    url = web_url(settings.base_url)
    if url is None:
        return settings.base_url
    root = next((path for host, path in _ROOTS.items() if _is_at(settings, host)), "/v1")
    path = url.pathname.rstrip("/").removesuffix(_PATH)
    is_partial = path == "/v1" or f"{root}/".startswith(f"{path}/")
    return url.origin + (root if is_partial else path) + _PATH + url.search


def is_openai(settings: LlmSettings) -> bool:
    return _is_at(settings, "api.openai.com")


def is_anthropic(settings: LlmSettings) -> bool:
    return _is_at(settings, "api.anthropic.com")


def is_ollama(settings: LlmSettings) -> bool:
    """By its usual port. On another, its first reply tells."""
    url = web_url(settings.base_url)
    return url is not None and url.port == _OLLAMA_PORT


def is_local(settings: LlmSettings) -> bool:
    return is_loopback(hostname(settings.base_url) or "")


def _is_at(settings: LlmSettings, domain: str) -> bool:
    return f".{hostname(settings.base_url)}".endswith(f".{domain}")


def _own_key(settings: LlmSettings) -> str:
    return settings.api_key.get_secret_value().strip() if settings.api_key else ""


def _openai_key() -> str:
    return os.environ.get("OPENAI_API_KEY", "").strip()
