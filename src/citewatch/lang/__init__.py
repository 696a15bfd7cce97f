"""Each language's words, from the TOML file named for its code. `en.toml` explains the lists and their form."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from citewatch.text.patterns import Pattern

_REFERENCE = r"(?<!\?P)<(?:(\w+) )?([a-z][\w.]*)>"
_NOTHING = "(?!)"


class Language(NamedTuple):
    code: str
    name: str
    """As its stemmer is called."""
    order: int
    has_spaces: bool
    lists: dict[str, str]


class _Entry(NamedTuple):
    text: str
    is_pattern: bool
    has_spaces: bool

    @property
    def source(self) -> str:
        return self.text if self.is_pattern else re.escape(self.text)


@cache
def languages() -> list[Language]:
    found = []
    for path in Path(__file__).parent.glob("*.toml"):
        data = tomllib.loads(path.read_text(encoding="utf-8"))
        found.append(Language(path.stem, **data.pop("language"), lists=dict(_flattened(data))))
    return sorted(found, key=lambda language: (language.order, language.code))


def words(name: str, of: str = "all") -> list[str]:
    """The plain words of a list. `of` is a language's code, `spaced`, `unspaced` or `all`."""
    entries = list(_entries(name, of))
    if any(entry.is_pattern for entry in entries):
        raise ValueError(f"The list {name} takes only plain words, and no pattern.")
    return [entry.text for entry in entries]


def table(name: str, of: str = "all") -> dict[str, list[str]]:
    """The words of each list in a table, by the rest of its name."""
    names = dict.fromkeys(
        key for language in languages() for key in language.lists if key.startswith(f"{name}.")
    )
    return {key.removeprefix(f"{name}."): words(key, of) for key in names}


def pattern(template: str, flags: int = 0, **parts: str) -> Pattern:
    """A pattern in which `<table.list>` stands for any entry of that list, and `<part>` for one of `parts`.

    `<ja table.list>`, `<spaced table.list>` and `<unspaced table.list>` take only those languages' entries.
    `<whole table.list>` takes all, and keeps the plain words of spaced languages from matching inside a word.
    """
    return Pattern(partial(_expanded, template, parts), flags)


def patterns(name: str, flags: int = 0, **parts: str) -> list[Pattern]:
    """One for each entry of a list, so that they can name the same groups."""
    return [pattern(entry.source, flags, **parts) for entry in _entries(name, "all")]


def _expanded(template: str, parts: dict[str, str]) -> str:
    def replacement(reference: re.Match[str]) -> str:
        of, name = reference.groups("all")
        return _expanded(_any_entry(name, of) if "." in name else parts[name], parts)

    return re.sub(_REFERENCE, replacement, template)


def _any_entry(name: str, of: str) -> str:
    bounded: list[str] = []
    sources: list[str] = []
    for entry in _entries(name, "all" if of == "whole" else of):
        is_bounded = of == "whole" and entry.has_spaces and not entry.is_pattern
        (bounded if is_bounded else sources).append(entry.source)
    if bounded:
        sources.insert(0, rf"\b(?:{'|'.join(bounded)})\b")
    return f"(?:{'|'.join(sources) or _NOTHING})"


def _entries(name: str, of: str) -> Iterator[_Entry]:
    having = [language for language in languages() if name in language.lists]
    if not having:
        raise KeyError(f"No language has the list {name}.")
    for language in having:
        if of not in ("all", language.code, "spaced" if language.has_spaces else "unspaced"):
            continue
        for line in map(str.strip, language.lists[name].splitlines()):
            is_pattern = line.startswith("/") and line.endswith("/")
            for text in [line[1:-1]] if is_pattern else filter(None, map(str.strip, line.split(","))):
                yield _Entry(text, is_pattern, language.has_spaces)


def _flattened(data: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in data.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
