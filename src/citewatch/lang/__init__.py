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


@cache
def languages() -> list[Language]:
    found = []
    for path in Path(__file__).parent.glob("*.toml"):
        data = tomllib.loads(path.read_text(encoding="utf-8"))
        found.append(Language(path.stem, **data.pop("language"), lists=dict(_flattened(data))))
    return sorted(found, key=lambda language: (language.order, language.code))


def words(name: str, of: str = "all") -> list[str]:
    """The plain words of a list. `of` is a language's code, `spaced`, `unspaced` or `all`."""
    found: list[str] = []
    for _, line in _lines(name, of):
        if _is_pattern(line):
            raise ValueError(f"The list {name} takes only plain words, and no pattern.")
        found += _words_in(line)
    return found


def table(name: str, of: str = "all") -> dict[str, list[str]]:
    """The words of each list in a table, by the rest of its name."""
    prefix = f"{name}."
    return {key.removeprefix(prefix): words(key, of) for key in _having() if key.startswith(prefix)}


def pattern(template: str, flags: int = 0, **parts: str) -> Pattern:
    """A pattern in which `<table.list>` stands for any entry of that list, and `<part>` for one of `parts`.

    `<ja table.list>`, `<spaced table.list>` and `<unspaced table.list>` take only those languages' entries.
    `<whole table.list>` takes all, and keeps the plain words of spaced languages from matching inside a word.
    """
    return Pattern(partial(_expanded, template, parts), flags)


def patterns(name: str, flags: int = 0, **parts: str) -> list[Pattern]:
    """One for each entry of a list, so that they can name the same groups."""
    return [pattern(source, flags, **parts) for _, line in _lines(name, "all") for source in _sources(line)]


def _expanded(template: str, parts: dict[str, str]) -> str:
    def replacement(reference: re.Match[str]) -> str:
        of, name = reference.groups("all")
        return _expanded(_any_entry(name, of) if "." in name else parts[name], parts)

    return re.sub(_REFERENCE, replacement, template)


def _any_entry(name: str, of: str) -> str:
    bounded: list[str] = []
    sources: list[str] = []
    for language, line in _lines(name, "all" if of == "whole" else of):
        is_bounded = of == "whole" and language.has_spaces and not _is_pattern(line)
        (bounded if is_bounded else sources).extend(_sources(line))
    if bounded:
        sources.insert(0, rf"\b(?:{'|'.join(bounded)})\b")
    return f"(?:{'|'.join(sources) or _NOTHING})"


def _lines(name: str, of: str) -> list[tuple[Language, str]]:
    return [
        (language, line.strip())
        for language in _having()[name]
        if of in ("all", language.code, "spaced" if language.has_spaces else "unspaced")
        for line in language.lists[name].splitlines()
    ]


def _is_pattern(line: str) -> bool:
    return line.startswith("/") and line.endswith("/")


def _words_in(line: str) -> Iterator[str]:
    return filter(None, map(str.strip, line.split(",")))


def _sources(line: str) -> list[str]:
    return [line[1:-1]] if _is_pattern(line) else list(map(re.escape, _words_in(line)))


@cache
def _having() -> dict[str, list[Language]]:
    """The languages that have each list."""
    found: dict[str, list[Language]] = {}
    for language in languages():
        for name in language.lists:
            found.setdefault(name, []).append(language)
    return found


def _flattened(data: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in data.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
