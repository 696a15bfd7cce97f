"""A scripted OpenAI-compatible chat server on loopback."""

import json

from citewatch.settings.answer import LlmSettings
from tests.support.web import Reply

PATH = "/v1/chat/completions"


def completion(content, finish_reason="stop", *, tokens=(100, 20), **message):
    """A 200 whose message is `content`: text, None, or a dict (sent as JSON text)."""
    text = json.dumps(content) if isinstance(content, dict) else content
    choice = {"message": {"role": "assistant", "content": text, **message}, "finish_reason": finish_reason}
    usage = tokens and {"prompt_tokens": tokens[0], "completion_tokens": tokens[1]}
    return Reply({"object": "chat.completion", "choices": [choice], "usage": usage})


def error(status, message, *, type="invalid_request_error", headers=None):
    return Reply({"error": {"message": message, "type": type, "code": None}}, status, headers=headers or {})


def claim(text, *quotes, passage=1, scope=None):
    """A claim of a reply. Without `quotes`, it quotes its own text."""
    citations = [{"passage": passage, "quote": quote} for quote in quotes or [text]]
    return {"text": text, "scope": scope, "citations": citations}


def calculated(text, formula, **inputs):
    """Each input is its figure and the number of its claim."""
    named = [{"name": name, "figure": figure, "claim": number} for name, (figure, number) in inputs.items()]
    return {"text": text, "calculation": {"formula": formula, "inputs": named}}


def concluded(text, *premises):
    return {"text": text, "premises": list(premises)}


def looking(*looks):
    """A reply that asks to look. Each is a tool, its text and perhaps a source's number."""
    return {"look": [dict(zip(("tool", "text", "source"), each, strict=False)) for each in looks]}


def short(text, *claims, part=1):
    """A short answer of a reply. Without `claims`, it rests on the first."""
    return {"part": part, "text": text, "claims": list(claims or [0])}


def answer(*claims, answers=None, conflicts=(), gaps=()):
    reply = {"claims": list(claims), "conflicts": list(conflicts), "gaps": list(gaps)}
    return reply | ({"answers": answers} if answers else {})


def schema_name(request):
    """`answer` or `queries`."""
    return request.json["response_format"]["json_schema"]["name"]


def prompt_text(request):
    return "\n".join(message["content"] for message in request.json["messages"])


def passages_sent(request):
    """Each as a dict with `passage`, `source`, `text` and, where known, `page`, `published` and `heading`."""
    return [json.loads(line) for line in prompt_text(request).split("\n") if line.startswith('{"passage"')]


def lines_sent(request, kind):
    """The prompt's lines about each `source`, `look` or `rejected` claim, as dicts."""
    lines = request.json["messages"][-1]["content"].split("\n")
    return [json.loads(line) for line in lines if line.startswith(f'{{"{kind}": ') and '"tool"' not in line]


class ChatServer:
    """Gives `replies` in order on `site`, the last one for ever.

    Each is the content of a completion, a whole Reply, or a function from the Request to either.
    """

    def __init__(self, site, *replies):
        self.base_url = site.url("/v1")
        self.replies = list(replies)
        self.requests = []
        site[PATH] = self._reply

    def settings(self, **changes):
        return LlmSettings(**{"model": "scripted", "base_url": self.base_url, **changes})

    def _reply(self, request):
        self.requests.append(request)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        reply = reply(request) if callable(reply) else reply
        return reply if isinstance(reply, Reply) else completion(reply)
