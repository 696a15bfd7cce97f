"""Each row of the manual's table of servers, set up as it says, against a stand-in on loopback."""

import re
import tomllib
from pathlib import Path

import httpx
import pytest

from citewatch.llm.chat import Chat
from citewatch.llm.endpoint import check_llm_settings, completions_url
from citewatch.settings.answer import LlmSettings
from tests.llm import small_servers as servers
from tests.support.chat import completion, error, prompt_text

MANUAL = (Path(__file__).parents[2] / "docs/language-models.md").read_text()
ROWS = {
    name: (base_url, re.findall("`(.+?)`", also))
    for name, base_url, also in re.findall(r"^\| ([^|]+) \| `(http\S+)` \|([^|]*)\|", MANUAL, re.MULTILINE)
}


def reasoning_model(answer):
    def reply(request):
        if "max_tokens" in request.json:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        return answer(request)

    return reply


def anthropic(request):
    """It ignores the schema, so the model knows only what the prompt tells it."""
    knows_form = '{"queries": [string]}' in prompt_text(request)
    return (
        servers.counting(servers.anthropic, 200_000)(request) if knows_form else completion("Search for a.")
    )


# The host and path at which each listens, how it answers, and the requests that a full prompt takes there.
STAND_INS = {
    "OpenAI": ("api.openai.com/v1", reasoning_model(servers.counting(servers.openai, 128_000)), 1),
    "Anthropic": ("api.anthropic.com/v1", anthropic, 1),
    "Gemini": ("generativelanguage.googleapis.com/v1beta/openai", servers.counting(lambda *_: None, 0), 1),
    "Azure": (
        "resource.openai.azure.com/openai/v1",
        reasoning_model(servers.counting(servers.openai, 128_000)),
        2,
    ),
    "OpenRouter": ("openrouter.ai/api/v1", servers.counting(servers.openrouter, 16_384), 2),
    "Groq": ("api.groq.com/openai/v1", servers.counting(servers.groq, 6000), 2),
    "Ollama": ("127.0.0.1:11434/v1", servers.counting(servers.ollama, 4096), 2),
    "LM Studio": ("127.0.0.1:1234/v1", servers.counting(servers.lm_studio, 4096), 2),
    "vLLM": ("127.0.0.1:8000/v1", servers.counting(servers.vllm, 4096), 2),
    "llama.cpp": ("127.0.0.1:8080/v1", servers.counting(servers.llama_cpp, 4096), 2),
}


@pytest.fixture
def stand_in(site, monkeypatch):
    """Every request goes to `site`, whatever its address. The Host header still tells where it was meant for."""

    def divert(request):
        request.url = httpx.URL(site.origin).copy_with(raw_path=request.url.raw_path)

    def client_for(url, headers):
        return httpx.Client(headers=headers, event_hooks={"request": [divert]}, trust_env=False)

    monkeypatch.setattr("citewatch.llm.server.client_for", client_for)
    return site


def test_the_manual_lists_these_servers():
    assert list(ROWS) == list(STAND_INS)


@pytest.mark.parametrize("name", STAND_INS)
def test_a_full_prompt_gets_its_reply_with_the_manuals_settings(stand_in, name):
    (base_url, also), (address, reply, requests) = ROWS[name], STAND_INS[name]
    host, path = address.split("/", 1)
    stand_in[f"/{path}/chat/completions"] = reply
    stand_in["/api/ps"] = servers.loaded_in_ollama("m", 4096)
    lines = ['api_key = "own"' if line == "api_key" else line for line in also]
    settings = LlmSettings(model="m", base_url=base_url, **tomllib.loads("\n".join(lines)))
    check_llm_settings(settings)
    with Chat(settings) as chat:
        assert servers.ask_until_it_fits(chat)[0] == ["a"]
    first = stand_in.requests[0]
    assert chat.calls == requests
    assert first.headers["Host"] == host
    assert first.headers["Authorization"] == ("Bearer own" if base_url.startswith("https") else None)
    assert first.json.get("temperature") == (0.6 if name == "Ollama" else None)


@pytest.mark.parametrize("name", STAND_INS)
def test_the_bare_origin_or_the_whole_address_will_do(name):
    base_url = ROWS[name][0]
    origin, whole = "/".join(base_url.split("/")[:3]), f"{base_url}/chat/completions"
    for pasted in (origin, f"{origin}/", f"{origin}/v1", f"{base_url}/", whole):
        assert completions_url(LlmSettings(base_url=pasted)) == whole.lower()


def test_an_azure_deployments_own_address_is_kept():
    url = "https://own.openai.azure.com/openai/deployments/m/chat/completions?api-version=2024-10-21"
    assert completions_url(LlmSettings(base_url=url)) == url
