"""Against a real llama.cpp server. It proves the protocol and the verifier, not the quality of answers."""

import os
import socket
import subprocess
import time

import httpx
import pytest

from citewatch.judge.support.verifier import load_verifier
from citewatch.llm.chat import Chat
from citewatch.llm.failure import ChatError, PromptTooLongError
from citewatch.llm.messages import Messages, array_of, strict_object
from citewatch.models.conversation import Conversation
from citewatch.settings import Settings
from citewatch.settings.answer import LlmSettings
from citewatch.tasks.answer.build import build_answer
from citewatch.tasks.answer.checking import in_passages
from citewatch.tasks.answer.generate import Draft, generate, reply_schema
from citewatch.tasks.answer.prompt import Turn, build_prompt
from citewatch.text.questions import read_question
from tests.llm.small_servers import prompt_of
from tests.support.sources import evidence, source

BINARY, MODEL = os.environ.get("TEST_LLAMA_SERVER"), os.environ.get("TEST_LLAMA_GGUF")
KEY = "sk-local"
QUESTION = "How long is the Aster Bridge?"
PAGE = source("The Aster Bridge is 1,200 m long.\nThe bridge opened in 1998.")

pytestmark = pytest.mark.skipif(not (BINARY and MODEL), reason="set TEST_LLAMA_SERVER and TEST_LLAMA_GGUF")


@pytest.fixture(scope="module")
def base_url():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --ctx-size 4096 --parallel 1 --threads 1 --api-key {KEY}"
    options += " --reasoning off"
    with subprocess.Popen([BINARY, "--model", MODEL, *options.split()]) as server:
        try:
            while not is_ready(port):
                assert server.poll() is None, "llama-server stopped"
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def is_ready(port):
    try:
        return httpx.get(f"http://127.0.0.1:{port}/health").is_success
    except httpx.TransportError:
        return False


def chat_at(base_url, **changes):
    # Greedy, so that a tiny model gives the same reply each time.
    settings = {"model": "local", "base_url": base_url, "api_key": KEY, "temperature": 0, **changes}
    return Chat(LlmSettings(**settings))


def test_the_reply_fits_the_schema_and_only_exact_quotes_are_kept(base_url):
    question = read_question(QUESTION)
    conversation, ranked = Conversation(sources=[PAGE]).numbering(evidence(PAGE).passages)
    conversation = conversation.replace(ranked=ranked)
    with chat_at(base_url, max_output_tokens=400, timeout="10m") as chat:
        messages = build_prompt(question, conversation, Turn(0), chat.max_input_tokens)
        reply = generate(messages, chat, may_look=False)
    assert isinstance(reply, Draft), reply
    assert 0 < chat.input_tokens <= messages.tokens
    verifier = load_verifier(Settings(verify={"model": "none"}), QUESTION)
    answer = build_answer(question, reply, in_passages(conversation), conversation.by_id, verifier)
    assert bool(answer.claims or answer.rejected) == bool(reply.claims)
    print(reply, answer, chat.input_tokens, messages.tokens)
    for citation in (citation for claim in answer.claims for citation in claim.citations):
        assert PAGE.document.text[citation.start : citation.end] == citation.quote


def test_a_reply_past_the_length_is_reported_as_truncated(base_url):
    settings = LlmSettings(model="local", base_url=base_url, api_key=KEY, max_output_tokens=100)
    numbers = strict_object(claims={**array_of({"type": "integer"}), "minItems": 200})
    with Chat(settings) as chat, pytest.raises(ChatError, match="truncated"):
        chat.ask(Messages("Count.", "From one."), "numbers", numbers, Draft)
    assert chat.output_tokens == 100


def test_a_prompt_past_the_servers_context_lowers_the_limit(base_url):
    with chat_at(base_url) as chat, pytest.raises(PromptTooLongError, match=r"llm\.max_input_tokens"):
        chat.ask(prompt_of(12_000), "answer", reply_schema(400, may_look=False), Draft)
    assert chat.calls == 1
    assert 1000 < chat.max_input_tokens <= 3072


def test_a_wrong_key_is_named(base_url):
    with chat_at(base_url, api_key="sk-wrong") as chat:
        assert "Check the key" in generate(prompt_of(100), chat).detail
