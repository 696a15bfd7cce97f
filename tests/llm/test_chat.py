import gzip
import json
import socket
import sys
import threading
import time
import tracemalloc
from contextlib import suppress

import pytest

from citewatch.llm.chat import Chat
from citewatch.llm.failure import ChatError
from citewatch.llm.messages import Messages, array_of, strict_object
from citewatch.llm.server import MAX_REPLY_BYTES
from citewatch.models.base import Record
from citewatch.settings.answer import LlmSettings
from tests.support.chat import ChatServer, completion, error
from tests.support.web import Reply

GOOD = {"queries": ["a"]}
SCHEMA = strict_object(queries=array_of({"type": "string"}))
AT_ONCE = {"retry-after-ms": "1"}


class Queries(Record):
    queries: list[str]


def ask(chat):
    with chat:
        try:
            return chat.ask(Messages("Plan.", "Question: why?"), "queries", SCHEMA, Queries).queries
        except ChatError as failure:
            return failure.gap


def test_a_request_has_the_schema_the_key_and_a_length_that_ollama_reads(site):
    server = ChatServer(site, GOOD)
    chat = Chat(server.settings(api_key="sk-own"))
    assert ask(chat) == ["a"]
    [request] = server.requests
    assert request.headers["Authorization"] == "Bearer sk-own"
    assert request.json["response_format"] == {
        "type": "json_schema",
        "json_schema": {"name": "queries", "schema": SCHEMA, "strict": True},
    }
    assert (request.json["model"], request.json["max_tokens"]) == ("scripted", 16_000)
    assert (chat.calls, chat.input_tokens, chat.output_tokens) == (1, 100, 20)


@pytest.mark.parametrize(
    "content",
    [
        '```json\n{"queries":["a"]}\n```',
        'Here {you} are: {"queries":["a"]} Anything else?',
        '<think>perhaps {"queries":["b"]}</think>{"queries":["a"]}',
        'maybe {"queries":["b"]}</think>\n{"queries":["a"]}',
        '\ufeff{"queries":["a"], "extra": 1}',
        [{"type": "text", "text": '{"queries":'}, {"type": "text", "text": '["a"]}'}],
    ],
)
def test_only_the_final_json_is_read(site, content):
    assert ask(Chat(ChatServer(site, completion(content)).settings())) == ["a"]


def test_a_reply_may_speak_of_thinking_tags_and_hold_half_a_surrogate_pair(site):
    server = ChatServer(site, {"queries": ["the </think> tag", "\ud83d"]})
    assert ask(Chat(server.settings())) == ["the </think> tag", "\ufffd"]


def test_broken_json_is_asked_for_once_more(site):
    assert ask(Chat(ChatServer(site, '{"queries":[""a""]}', GOOD).settings())) == ["a"]


@pytest.mark.parametrize("content", ['[""a""]', "It is 5 [1].", "", None, {"queries": 5}, "[" * 100_000])
def test_nonsense_twice_is_a_failure(site, content):
    chat = Chat(ChatServer(site, content).settings())
    assert ask(chat).reason == "llm_invalid_reply"
    assert (chat.calls, chat.input_tokens) == (2, 200)


@pytest.mark.parametrize(
    "reply",
    [
        completion("", "length", tokens=(100, 16_000), reasoning_content="Let me see"),
        completion(None, "length", tokens=None),
        completion('{"queries":["a', "length", tokens=(100, 16_000)),
        completion(GOOD, "length", tokens=(100, 16_000)),
        completion('<think>perhaps {"queries":["b"]}'),
    ],
)
def test_a_reply_that_was_cut_short_is_never_used(site, reply):
    chat = Chat(ChatServer(site, reply).settings())
    gap = ask(chat)
    assert gap.reason == "llm_truncated"
    assert "llm.max_output_tokens, or lower llm.reasoning_effort" in gap.detail
    assert chat.calls == 1


@pytest.mark.parametrize("reply", [completion(None, refusal="No."), completion("", "content_filter")])
def test_a_refusal_is_named(site, reply):
    assert ask(Chat(ChatServer(site, reply).settings())).reason == "llm_refused"


@pytest.mark.parametrize("status", [408, 409, 429, 500, 503])
def test_a_passing_error_is_retried(site, status):
    assert ask(Chat(ChatServer(site, error(status, "Busy", headers=AT_ONCE), GOOD).settings())) == ["a"]


def test_retries_wait_as_told_and_end(site):
    server = ChatServer(site, error(429, "Slow down", headers={"retry-after-ms": "50"}))
    started = time.monotonic()
    assert "HTTP 429: Slow down" in ask(Chat(server.settings())).detail
    assert len(server.requests) == 5
    assert time.monotonic() - started >= 0.2


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (error(429, "Pay up", type="insufficient_quota"), "quota is spent"),
        (error(429, "Tomorrow", headers={"Retry-After": "86400"}), "Tomorrow"),
        (error(500, "Too long", type="exceed_context_size_error"), "llm.max_input_tokens"),
        (error(400, "'max_completion_tokens' is too large for the context length"), "llm.max_output_tokens"),
        (error(401, "Who are you?"), "No key was sent"),
        (Reply({"error": "model 'scripted' not found"}, 404), "model 'scripted' not found"),
        (Reply("<html>Welcome</html>"), "llm.base_url"),
        (Reply({"error": {"message": "Upstream is down"}}), "Upstream is down"),
        (Reply(status=307, headers={"Location": "/elsewhere"}), "llm.base_url"),
        (Reply(b" " * (MAX_REPLY_BYTES + 1)), "bytes"),
    ],
)
def test_a_lasting_error_is_explained_and_not_retried(site, reply, words):
    gap = ask(Chat(ChatServer(site, reply).settings(max_output_tokens=4000)))
    assert gap.reason == "llm_failed"
    assert words in gap.detail
    assert len(site.requests) == 1


def test_a_key_that_the_server_repeats_is_hidden(site):
    server = ChatServer(site, error(401, "Incorrect API key provided: sk-own"))
    assert "provided: [key]." in ask(Chat(server.settings(api_key="sk-own"))).detail


def test_fields_that_a_server_refuses_are_left_out_from_then_on(site):
    def choosy(request):
        if "max_tokens" in request.json:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        refused = [
            field for field in ("temperature", "reasoning_effort", "response_format") if field in request.json
        ]
        return error(400, f"Unsupported value: '{refused[0]}'") if refused else GOOD

    server = ChatServer(site, choosy)
    chat = Chat(server.settings(temperature=0.6, reasoning_effort="low"))
    assert ask(chat) == ask(chat) == ["a"]
    assert len(server.requests) == 6
    assert server.requests[-1].json["max_completion_tokens"] == 16_000


@pytest.mark.parametrize("given", [{}, {"temperature": 0}, {"reasoning_effort": "low"}])
def test_sampling_and_effort_are_the_servers_choice_unless_set(site, given):
    server = ChatServer(site, GOOD)
    ask(Chat(server.settings(**given)))
    sent = server.requests[0].json
    assert {field: sent[field] for field in ("temperature", "reasoning_effort") if field in sent} == given


def test_a_model_that_cannot_think_is_asked_without_an_effort(site):
    server = ChatServer(site, error(400, '"scripted" does not support thinking'), GOOD)
    assert ask(Chat(server.settings(reasoning_effort="low"))) == ["a"]
    assert "reasoning_effort" not in server.requests[1].json


@pytest.mark.parametrize("scheme", ["socks5", "socks4"])
def test_a_proxy_that_cannot_be_used_is_a_gap(site, monkeypatch, scheme):
    monkeypatch.setitem(sys.modules, "socksio", None)
    for name in ("all_proxy", "http_proxy"):
        monkeypatch.setenv(name, site.origin.replace("http://", f"{scheme}://someone:hunter2@"))
    monkeypatch.setenv("no_proxy", "")
    gap = ask(Chat(LlmSettings(model="m", base_url="http://llm.invalid/v1")))
    assert (gap.reason, "ALL_PROXY" in gap.detail, "someone" in gap.detail) == ("llm_failed", True, False)


def test_a_server_that_is_down_is_a_gap(site):
    settings = ChatServer(site, GOOD).settings()
    site.close()
    assert "Check that it is running" in ask(Chat(settings)).detail


def drip(request):
    def spaces():
        for _ in range(600):
            time.sleep(0.05)
            yield b" "

    return Reply(spaces())


def test_a_reply_that_drips_ends_at_the_timeout(site):
    assert "llm.timeout" in ask(Chat(ChatServer(site, drip).settings(timeout="300ms"))).detail


def test_headers_that_drip_end_at_the_timeout():
    gave_up = threading.Event()

    def serve(listener):
        with listener.accept()[0] as connection, suppress(OSError):
            connection.sendall(b"HTTP/1.1 200 OK\r\nX-Slow: ")
            for _ in range(600):
                if gave_up.wait(0.05):
                    return
                connection.sendall(b"x")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, args=(listener,), daemon=True).start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        gap = ask(Chat(LlmSettings(model="m", base_url=url, timeout="1s")))
        gave_up.set()
    assert "llm.timeout" in gap.detail


def test_a_compressed_reply_is_read_and_never_expanded_past_the_limit(site):
    good = json.dumps({"choices": [{"message": {"content": json.dumps(GOOD)}}]}).encode()
    bodies = [gzip.compress(data) for data in (good, bytes(10 * MAX_REPLY_BYTES))]
    server = ChatServer(site, *(Reply(body, headers={"Content-Encoding": "gzip"}) for body in bodies))
    assert ask(Chat(server.settings())) == ["a"]
    tracemalloc.start()
    try:
        gap = ask(Chat(server.settings()))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert "passed 4,000,000 bytes" in gap.detail
    assert peak < MAX_REPLY_BYTES


@pytest.mark.parametrize("seconds", [-1, 0.3])
def test_the_runs_deadline_holds(site, seconds):
    chat = Chat(ChatServer(site, drip).settings(), deadline=time.monotonic() + seconds)
    assert ask(chat).reason == "time_limit"


def test_the_token_cap_shortens_a_reply_and_then_refuses_the_call(site):
    server = ChatServer(site, completion(GOOD, tokens=(30, 400)))
    chat = Chat(server.settings(), token_cap=500)
    assert ask(chat) == ["a"]
    assert ask(chat).reason == "token_limit"
    [request] = server.requests
    assert 400 < request.json["max_tokens"] < 500


def test_a_reply_that_the_cap_cut_names_the_cap(site):
    chat = Chat(ChatServer(site, completion("{", "length", tokens=(20, 480))).settings(), token_cap=500)
    assert ask(chat).reason == "token_limit"


def test_tokens_are_estimated_when_the_server_does_not_count_them(site):
    chat = Chat(ChatServer(site, completion(GOOD, tokens=None)).settings())
    ask(chat)
    assert chat.input_tokens > chat.output_tokens > 0
