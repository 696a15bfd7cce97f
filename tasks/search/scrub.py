"""Outside values made fit to keep: no keys, and nothing that JSON or the store would refuse."""

import logging
import math
import re
from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import quote, quote_plus

REDACTED = "[redacted]"
DEEPEST = 64
# No service issues a key this short, and blanking such a word would spoil the results that hold it.
SHORTEST_KEY = 6


def without_surrogates(text: str) -> str:
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def storable(text: str) -> str:
    return without_surrogates(text).replace("\0", "\ufffd")


def scrub(value: Any, clean: Callable[[str], str] = storable, depth: int = 0) -> Any:
    """`value` as plain JSON, with `clean` applied to every string in it."""
    if depth > DEEPEST:
        return "[nested too deeply]"
    if isinstance(value, dict):
        return {clean(str(name)): scrub(each, clean, depth + 1) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [scrub(each, clean, depth + 1) for each in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, int) else clean(str(value))


class Redactor(logging.Filter):
    """Blanks keys in text, and in the lines of the loggers that it is added to."""

    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__()
        keys = [storable(secret) for secret in secrets if len(secret) >= SHORTEST_KEY]
        forms = {form for key in keys for form in (key, quote(key), quote(key, safe=""), quote_plus(key))}
        self._forms = sorted(forms, key=len, reverse=True)

    def clean(self, text: str) -> str:
        for form in self._forms:
            text = text.replace(form, REDACTED)
        return storable(text)

    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = self.clean(record.getMessage()), None
        return True
