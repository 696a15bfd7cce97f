from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from citewatch.llm.chat import Chat
from citewatch.llm.failure import ChatError, PromptTooLongError
from tests.llm import small_servers as servers
from tests.llm.small_servers import ask_until_it_fits, counting, prompt_of
from tests.llm.test_chat import SCHEMA, Queries, ask
from tests.support.chat import ChatServer

NAMING_SIZES = [
    "openai",
    "openai_by_the_minute",
    "anthropic",
    "groq",
    "openrouter",
    "vllm",
    "older_vllm",
    "lm_studio",
    "older_lm_studio",
    "llama_cpp",
]


def ask_with(chat, tokens):
    return chat.ask(prompt_of(tokens), "queries", SCHEMA, Queries).queries


@pytest.mark.parametrize("name", NAMING_SIZES)
def test_a_server_that_says_what_would_fit_gets_it_at_the_second_prompt_and_from_then_on(site, name):
    server = ChatServer(site, counting(getattr(servers, name), 4096))
    with Chat(server.settings()) as chat:
        assert ask_until_it_fits(chat) == (["a"], 2)
        assert chat.calls == 2
    with Chat(server.settings()) as chat:
        assert chat.max_input_tokens == 3072
        assert (ask_until_it_fits(chat), chat.calls) == ((["a"], 1), 1)
    assert server.requests[-1].json["max_tokens"] >= 1024


@pytest.mark.parametrize("name", ["groq", "vllm", "llama_cpp", "without_figures"])
def test_a_tokenizer_that_spends_more_than_we_estimate_is_fitted_too(site, name):
    server = ChatServer(site, counting(getattr(servers, name), 6000, density=1.6))
    with Chat(server.settings()) as chat:
        assert ask_until_it_fits(chat)[0] == ["a"]
        assert 2000 < chat.max_input_tokens < 6000 / 1.6


@pytest.mark.parametrize("name", ["openai", "groq", "openrouter", "vllm", "older_vllm"])
def test_where_only_the_replys_room_is_too_large_the_prompt_stays(site, name):
    server = ChatServer(site, counting(getattr(servers, name), 6000))
    with Chat(server.settings()) as chat:
        assert ask_with(chat, 3600) == ["a"]
    first, second = (request.json for request in server.requests)
    assert first["messages"] == second["messages"]
    assert second["max_tokens"] >= 2400


def test_a_prompt_that_is_known_not_to_fit_is_not_sent(site):
    with Chat(ChatServer(site, counting(servers.groq, 6000)).settings()) as chat:
        for _ in range(2):
            with pytest.raises(
                PromptTooLongError, match=r"about 4,500 tokens.*llm.max_input_tokens"
            ) as failure:
                ask_with(chat, 9000)
    assert (failure.value.gap.reason, chat.calls) == ("llm_failed", 1)


def test_a_prompt_that_left_llama_cpp_no_room_to_finish_is_too_long(site):
    with Chat(ChatServer(site, counting(servers.llama_cpp, 4096)).settings(max_input_tokens=4700)) as chat:
        assert ask_until_it_fits(chat) == (["a"], 2)


def test_limits_are_those_of_one_model_and_key_and_never_pass_the_setting(site):
    server = ChatServer(site, counting(servers.groq, 6000))
    ask(Chat(server.settings()))
    changes = [{}, {"max_input_tokens": 2000}, {"model": "other"}, {"api_key": "other"}]
    limits = [Chat(server.settings(**change)).max_input_tokens for change in changes]
    assert limits == [4500, 2000, 12_000, 12_000]


def test_threads_that_meet_a_limit_together_all_get_their_replies(site):
    server = ChatServer(site, counting(servers.vllm, 4096))
    with Chat(server.settings()) as chat, ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: ask_until_it_fits(chat)[0], range(16)))
    assert replies == [["a"]] * 16
    assert (chat.calls, chat.output_tokens, chat.max_input_tokens) == (len(server.requests), 16 * 200, 3072)


def ollama_at(site, window=4096, density=0.85, **ways):
    site["/api/ps"] = servers.loaded_in_ollama("scripted:latest", window)
    return ChatServer(site, counting(partial(servers.ollama, **ways), window, density))


@pytest.mark.parametrize("keeps_half", [True, False])
@pytest.mark.parametrize("tokens", [4700, 4900, 12_000])
def test_a_reply_to_a_prompt_that_ollama_cut_or_shifted_is_not_used(site, keeps_half, tokens):
    with Chat(ollama_at(site, keeps_half=keeps_half).settings(max_input_tokens=tokens)) as chat:
        with pytest.raises(PromptTooLongError, match="OLLAMA_CONTEXT_LENGTH"):
            ask_with(chat, tokens)
        assert chat.max_input_tokens == 3072
        assert ask_until_it_fits(chat) == (["a"], 1)
    assert site.hits("/api/ps") == 1


@pytest.mark.parametrize("keeps_half", [True, False])
def test_a_cut_shows_in_the_counts_where_ollama_does_not_tell_its_context(site, keeps_half):
    server = ollama_at(site, keeps_half=keeps_half)
    del site.routes["/api/ps"]
    with Chat(server.settings()) as chat:
        assert ask_until_it_fits(chat) == (["a"], 2)


def test_ollama_with_a_tokenizer_that_spends_more_than_we_estimate_is_fitted_too(site):
    with Chat(ollama_at(site, density=1.6).settings()) as chat:
        assert ask_until_it_fits(chat)[0] == ["a"]


@pytest.mark.parametrize("density", [0.65, 1.1])
def test_ollama_with_room_enough_keeps_the_whole_prompt(site, density):
    with Chat(ollama_at(site, 32_768, density).settings()) as chat:
        assert (ask_until_it_fits(chat), chat.max_input_tokens) == ((["a"], 1), 12_000)


def test_a_long_reply_that_shifted_ollamas_context_gets_room_the_next_time(site):
    with Chat(ollama_at(site, wanted=2000).settings(max_input_tokens=3600)) as chat:
        assert ask_until_it_fits(chat) == (["a"], 2)


def test_a_reply_that_alone_fills_ollamas_context_names_the_cure(site):
    with Chat(ollama_at(site, wanted=5000).settings()) as chat:
        for _ in range(2):
            with pytest.raises(ChatError, match="OLLAMA_CONTEXT_LENGTH") as failure:
                ask_with(chat, 2000)
            assert failure.value.gap.reason == "llm_truncated"


@pytest.mark.parametrize(("given", "sent"), [(None, [None, 0.6]), (0, [0, 0])])
def test_ollama_is_sent_a_temperature_once_it_is_known(site, given, sent):
    server = ollama_at(site)
    for _ in range(2):
        ask(Chat(server.settings(temperature=given)))
    assert [request.json.get("temperature") for request in server.requests] == sent
