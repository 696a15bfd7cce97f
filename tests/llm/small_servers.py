"""Servers with little room. Each counts a prompt's tokens, and answers as its source or users' reports say."""

from citewatch.llm.failure import PromptTooLongError
from citewatch.llm.messages import Messages, estimate_tokens
from tests.llm.test_chat import GOOD, SCHEMA, Queries
from tests.support.chat import completion, error, prompt_text
from tests.support.web import Reply


def prompt_of(tokens):
    return Messages("Plan.", "span 12 m. " * ((tokens - Messages("Plan.", "").tokens) // 5))


def ask_until_it_fits(chat):
    """The reply to the longest prompt that the chat allows, and the number of prompts that it took."""
    for prompts in range(1, 7):
        messages = prompt_of(chat.max_input_tokens)
        try:
            return chat.ask(messages, "queries", SCHEMA, Queries).queries, prompts
        except PromptTooLongError:
            assert chat.max_input_tokens < messages.tokens
    raise AssertionError("No prompt fitted.")


def counting(answer, window, density=0.85):
    """A ChatServer's reply by `answer`. The tokenizer spends `density` tokens for each that we estimate."""

    def reply(request):
        prompt = round(estimate_tokens(prompt_text(request)) * density) + 12
        room = request.json.get("max_tokens") or request.json["max_completion_tokens"]
        return answer(window, prompt, room) or completion(GOOD, tokens=(prompt, 200))

    return reply


def refusing(words, status=400):
    """Refuses a prompt and reply that pass the window together."""

    def answer(window, prompt, room):
        said = words.format(
            window=window, prompt=prompt, room=room, sum=prompt + room, least=window - room + 1
        )
        return error(status, said) if prompt + room > window else None

    return answer


def refusing_prompts(words, status=400):
    return lambda window, prompt, _: refusing(words, status)(window, prompt, 0)


_MAXIMUM = "This model's maximum context length is {window} tokens"
_A_MINUTE = "Request too large for model `m` on tokens per minute (TPM): Limit {window}, Requested "
openai = refusing(
    _MAXIMUM + ". However, you requested {sum} tokens ({prompt} in the messages, {room} in the completion)."
)
openai_by_the_minute = refusing_prompts(_A_MINUTE + "{prompt}.", 429)
anthropic = refusing_prompts("prompt is too long: {prompt} tokens > {window} maximum")
groq = refusing(_A_MINUTE + "{sum}, please reduce your message size and try again.", 413)
openrouter = refusing(
    "This endpoint's maximum context length is {window} tokens. "
    "However, you requested about {sum} tokens ({prompt} of text input, {room} in the output)."
)
older_vllm = refusing(
    "'max_tokens' or 'max_completion_tokens' is too large: {room}. "
    + _MAXIMUM
    + " and your request has {prompt} input tokens ({room} > {window} - {prompt})."
)
lm_studio = refusing_prompts("Cannot truncate prompt with n_keep ({prompt}) >= n_ctx ({window})")
older_lm_studio = refusing_prompts(
    "Trying to keep the first {prompt} tokens when context the overflows. "
    "However, the model is loaded with context length of only {window} tokens, which is not enough."
)
without_figures = refusing_prompts("the prompt is longer than the context length currently available")


def vllm(window, prompt, room):
    if room > window:
        return error(
            400, f"max_tokens={room} cannot be greater than max_model_len=max_total_tokens={window}."
        )
    said = ". However, you requested {room} output tokens and your prompt contains at least {least} input tokens."
    return refusing(_MAXIMUM + said)(window, prompt, room)


def llama_cpp(window, prompt, room):
    if prompt >= window:
        fault = {
            "code": 400,
            "message": "the request exceeds the available context size, try increasing it",
            "type": "exceed_context_size_error",
            "n_prompt_tokens": prompt,
            "n_ctx": window,
        }
        return Reply({"error": fault}, 400)
    return completion("{", "length", tokens=(prompt, window - prompt)) if prompt + 200 > window else None


def ollama(window, prompt, room, *, keeps_half=True, wanted=200):
    """A cut prompt gets a reply that looks whole. So does one whose reply shifted the context."""
    kept = prompt
    if prompt >= window:
        kept = window - (window - 4) // 2 if keeps_half else window
    written = min(wanted, room)
    is_whole = kept == prompt and prompt + written <= window
    ending = "length" if written < wanted else "stop"
    reply = completion(GOOD if is_whole else {"queries": ["half read"]}, ending, tokens=(kept, written))
    reply.body["system_fingerprint"] = "fp_ollama"
    return reply


def loaded_in_ollama(name, window):
    return {"models": [{"name": "other:8b", "context_length": 512}, {"name": name, "context_length": window}]}
