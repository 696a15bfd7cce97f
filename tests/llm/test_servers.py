"""Replies of particular servers, as their manuals, source or users' reports give them."""

import json

import pytest

from citewatch.http.deadline import Deadline
from citewatch.llm.chat import Chat
from citewatch.llm.messages import Messages, array_of, or_null, strict_object, text_of
from tests.llm.test_chat import AT_ONCE, GOOD, Queries, ask
from tests.support.chat import ChatServer, completion, error, prompt_text
from tests.support.web import Reply

UPSTREAM = {
    "code": 502,
    "message": "Provider returned error",
    "metadata": {"provider_name": "Chutes", "raw": "no instances available for sk-own"},
}
IN_A_CHOICE = {"choices": [{"message": {"content": ""}, "finish_reason": "error", "error": UPSTREAM}]}


def test_the_schema_has_no_list_of_types_which_lm_studio_refuses():
    assert '"type": [' not in json.dumps(or_null(text_of(5)))


def test_a_schema_that_lm_studio_refuses_is_left_out(site):
    said = "Error in iterating prediction stream: ValueError: 'type' must be a string"
    server = ChatServer(site, Reply({"error": said}, 400), GOOD)
    assert ask(Chat(server.settings())) == ["a"]
    assert "response_format" not in server.requests[1].json


@pytest.mark.parametrize("body", [{"error": UPSTREAM}, IN_A_CHOICE])
def test_openrouters_error_inside_a_200_is_retried_and_named(site, body):
    failure = Reply(body, headers=AT_ONCE)
    assert ask(Chat(ChatServer(site, failure, GOOD).settings())) == ["a"]
    server = ChatServer(site, failure)
    detail = ask(Chat(server.settings(api_key="sk-own"))).detail
    assert "502: Provider returned error: Chutes: no instances available for [key]" in detail
    assert len(server.requests) == 3


def test_openrouters_spent_credit_is_not_retried(site):
    server = ChatServer(site, Reply({"error": {"code": 402, "message": "Insufficient credits"}}, 402))
    assert "quota is spent" in ask(Chat(server.settings())).detail
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("refusal", "room"),
    [
        (
            error(400, "max_tokens is too large: 16000. This model supports at most 4096 completion tokens"),
            4096,
        ),
        (error(400, "max_tokens: 16000 > 8192, which is the maximum allowed number of output tokens"), 8192),
        (error(400, "`max_tokens` must be less than or equal to `8192`, under the `context_window`"), 8192),
        (
            error(429, "Request too large on output tokens per minute (OTPM): Limit 1000, Requested 1263."),
            1000,
        ),
        (error(402, "This request requires more credits, or fewer max_tokens."), 4000),
    ],
)
def test_a_server_that_refuses_room_to_think_is_asked_for_less(site, refusal, room):
    server = ChatServer(site, lambda request: refusal if request.json["max_tokens"] > room else GOOD)
    chat = Chat(server.settings())
    assert ask(chat) == ask(chat) == ["a"]
    assert [request.json["max_tokens"] for request in server.requests] == [16_000, room, room]
    assert chat.max_input_tokens == 12_000


@pytest.mark.parametrize(
    ("fingerprint", "written", "cure"),
    [
        ("fp_ollama", 1100, "OLLAMA_CONTEXT_LENGTH"),
        ("b9222", 1100, "Give the server a longer context"),
        ("fp_ollama", 16_000, "llm.max_output_tokens"),
    ],
)
def test_the_cure_for_length_is_whichever_limit_was_met(site, fingerprint, written, cure):
    reply = completion("", "length", tokens=(2996, written), reasoning="Let me see")
    reply.body["system_fingerprint"] = fingerprint
    gap = ask(Chat(ChatServer(site, reply).settings()))
    assert (gap.reason, cure in gap.detail) == ("llm_truncated", True)


def gemini_error(status, message, *details):
    return Reply([{"error": {"code": status, "message": message, "details": list(details)}}], status)


def gemini_quota(period, delay):
    violation = {"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel-FreeTier"}
    return gemini_error(
        429,
        "You exceeded your current quota.",
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [violation]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay},
    )


@pytest.mark.parametrize(("delay", "seconds"), [("41s", 42), ("7.25s", 7.25)])
def test_geminis_wait_is_read_from_the_body(site, monkeypatch, delay, seconds):
    waits = []
    monkeypatch.setattr(Deadline, "sleep", lambda _, wait: waits.append(wait) or True)
    assert ask(Chat(ChatServer(site, gemini_quota("Minute", delay), GOOD).settings())) == ["a"]
    assert waits == [seconds]


def test_a_rate_limit_that_names_no_wait_gets_a_minute(site, monkeypatch):
    waits = []
    monkeypatch.setattr(Deadline, "sleep", lambda _, wait: waits.append(wait) or True)
    gap = ask(Chat(ChatServer(site, gemini_error(429, "Resource has been exhausted.")).settings()))
    assert (sum(waits), "exhausted" in gap.detail) == (60, True)


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (gemini_quota("Day", "1s"), "current quota. The account's quota is spent"),
        (gemini_quota("Minute", "600s"), "raise llm.timeout"),
        (gemini_error(400, "API key not valid."), "Check the key"),
    ],
)
def test_geminis_lasting_errors_are_named_at_once(site, reply, words):
    assert words in ask(Chat(ChatServer(site, reply).settings(api_key="own"))).detail
    assert len(site.requests) == 1


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (completion(None, "content_filter: RECITATION"), "llm_recitation"),
        (Reply({"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}]}), "llm_refused"),
        (Reply({"error": {"code": "content_filter", "param": "prompt", "status": 400}}, 400), "llm_refused"),
    ],
)
def test_a_filtered_reply_is_not_paid_for_twice(site, reply, code):
    gap = ask(Chat(ChatServer(site, reply).settings()))
    assert (gap.reason, gap.cause.code, len(site.requests)) == ("llm_refused", code, 1)


def test_thinking_that_gemini_counts_only_in_the_total_is_counted(site):
    reply = completion("{", "length", tokens=(3000, 10))
    reply.body["usage"]["total_tokens"] = 19_000
    chat = Chat(ChatServer(site, reply).settings())
    assert "Raise llm.max_output_tokens" in ask(chat).detail
    assert (chat.output_tokens, chat.max_input_tokens) == (16_000, 12_000)


def groq_failed(generation):
    said = "Generated JSON does not match the expected schema."
    return Reply(
        {"error": {"message": said, "code": "json_validate_failed", "failed_generation": generation}}, 400
    )


def test_json_that_groq_failed_is_asked_for_again_under_the_same_schema(site):
    server = ChatServer(site, groq_failed("The maximum context length is 512 tokens"), GOOD)
    chat = Chat(server.settings())
    assert ask(chat) == ["a"]
    first, second = server.requests
    assert first.json["response_format"] == second.json["response_format"]
    assert prompt_text(second).endswith('{"queries": [string]}')
    assert chat.max_input_tokens == 12_000


def test_json_that_groq_failed_is_used_if_it_can_be_read(site):
    assert ask(Chat(ChatServer(site, groq_failed('{"queries": ["a"], "more": 1}')).settings())) == ["a"]
    assert len(site.requests) == 1


@pytest.mark.parametrize(
    ("generation", "reason", "calls"),
    [
        ("", "llm_invalid_reply", 2),
        ("max completion tokens reached before generating a valid document", "llm_truncated", 1),
    ],
)
def test_groqs_failed_json_is_named(site, generation, reason, calls):
    gap = ask(Chat(ChatServer(site, groq_failed(generation)).settings()))
    assert (gap.reason, len(site.requests)) == (reason, calls)


def bounded_schemas_sent(server):
    """A property may itself be called `maxItems`."""
    schema = strict_object(queries=array_of(text_of(80), most=4), maxItems=or_null(text_of(9)))
    for _ in range(2):
        with Chat(server.settings()) as chat:
            assert chat.ask(Messages("Plan.", "Why?"), "queries", schema, Queries).queries == ["a"]
    formats = [request.json.get("response_format") for request in server.requests]
    return schema, [sent and sent["json_schema"]["schema"] for sent in formats]


UNBOUNDED = strict_object(queries=array_of({"type": "string"}), maxItems=or_null({"type": "string"}))


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "For 'array' type, property 'maxItems' is not supported"),
        error(400, "Failed to initialize samplers: failed to parse grammar"),
        gemini_error(400, "The specified schema produces a constraint that has too many states for serving."),
        gemini_error(400, "Request contains an invalid argument."),
    ],
)
def test_a_schema_loses_its_bounds_before_it_is_given_up(site, refusal):
    schema, sent = bounded_schemas_sent(ChatServer(site, refusal, GOOD))
    assert schema["properties"]["queries"] == {
        "type": "array",
        "items": {"type": "string", "maxLength": 80},
        "maxItems": 4,
    }
    assert sent == [schema, UNBOUNDED, UNBOUNDED]


def test_a_model_that_takes_no_schema_is_shown_its_form(site):
    refusal = error(400, "This model does not support response format `json_schema`.")
    server = ChatServer(site, refusal, refusal, GOOD)
    schema, sent = bounded_schemas_sent(server)
    assert sent == [schema, UNBOUNDED, None, None]
    assert prompt_text(server.requests[-1]).endswith('{"queries": [string], "maxItems": string or null}')
