"""What is sent to a model: instructions, data that cannot pass for instructions, and its size."""

import json
import re
from typing import Any, NamedTuple

# Servers turn `<|im_end|>` or `[INST]` into real control tokens, wherever in a message they stand.
_CONTROL = re.compile(r"<|\[(?=/?[A-Z_]+\])|[\x85\u2028\u2029]")
_TOKEN = re.compile(r"[A-Za-z]{1,7}|[\u0370-\u06ff]{1,2}|[!-/:-@]{1,2}|\S")
_FRAMING_TOKENS = 20


class Messages(NamedTuple):
    system: str
    user: str

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.system) + estimate_tokens(self.user) + _FRAMING_TOKENS


def data_line(**fields: object) -> str:
    """One line of JSON. No text in it can end its string, its line or the message."""
    line = json.dumps({name: value for name, value in fields.items() if value}, ensure_ascii=False)
    return _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", line)


def estimate_tokens(text: str) -> int:
    """On the high side, since the model's tokenizer is unknown: many spend a token on each digit or kanji."""
    return len(_TOKEN.findall(text))


def strict_object(**properties: Any) -> dict[str, Any]:
    """The JSON schema of an object as OpenAI's strict mode wants it: closed, with all properties required."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def or_null(schema: dict[str, Any]) -> dict[str, Any]:
    """Not a list of types, which LM Studio refuses."""
    return {"anyOf": [schema, {"type": "null"}]}


def array_of(items: dict[str, Any], most: int | None = None) -> dict[str, Any]:
    return {"type": "array", "items": items} | ({} if most is None else {"maxItems": most})


def text_of(longest: int) -> dict[str, Any]:
    """A string of at most so many characters. Like `most` items, it binds only where a server takes it."""
    return {"type": "string", "maxLength": longest}


def without_bounds(schema: dict[str, Any]) -> dict[str, Any]:
    plain = {keyword: value for keyword, value in schema.items() if keyword not in ("maxItems", "maxLength")}
    if "properties" in plain:
        plain["properties"] = {name: without_bounds(part) for name, part in plain["properties"].items()}
    if "items" in plain:
        plain["items"] = without_bounds(plain["items"])
    if "anyOf" in plain:
        plain["anyOf"] = [without_bounds(option) for option in plain["anyOf"]]
    return plain


def sketch(schema: dict[str, Any]) -> str:
    """A schema in few tokens, such as `{"queries": [string]}`, for a model whose server does not enforce it."""
    if "properties" in schema:
        return (
            "{" + ", ".join(f'"{name}": {sketch(part)}' for name, part in schema["properties"].items()) + "}"
        )
    if "items" in schema:
        return f"[{sketch(schema['items'])}]"
    if "anyOf" in schema:
        return " or ".join(map(sketch, schema["anyOf"]))
    if "enum" in schema:
        return " or ".join(map(json.dumps, schema["enum"]))
    return str(schema.get("type", "any"))
