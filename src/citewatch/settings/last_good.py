"""What is known of the watches when the settings no longer load. Their URLs are secrets, so no copy goes to disk."""

import json
import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from citewatch.errors import InputError
from citewatch.models.paths import expanded
from citewatch.settings.load import config_path, current_settings, read_text
from citewatch.settings.root import Settings
from citewatch.settings.watch import WatchSettings

# `serve` hands its runs what it last read. Without the underscore, these would be taken for settings.
_VARIABLE = "_CITEWATCH_LAST_GOOD_{}"
_MOST_BAD_LINES = 20


class KnownWatch(NamedTuple):
    watch: WatchSettings
    home: Path


class BrokenFile(NamedTuple):
    """What can still be read of settings that do not load."""

    text: str
    home: Path
    tables: list[dict[str, Any]]

    def watches(self, stored: Mapping[str, str]) -> list[WatchSettings]:
        """Each with those of its keys that are sound. `stored` has the questions of the watches that have run.

        A watch whose heading or name is past reading is listed if the file still mentions it.
        """
        found: dict[str, WatchSettings] = {}
        for table in self.tables:
            if watch := _sound_part(table, stored):
                found.setdefault(watch.name, watch)
        mentioned = set(re.findall(r"[\w.-]+", re.sub(r"(?m)^\s*#.*", "", self.text)))
        lost = [name for name in stored if name in mentioned and name not in found]
        return [*found.values(), *(WatchSettings(name=name, question=stored[name]) for name in lost)]


def hand_down(watch: WatchSettings, home: Path) -> None:
    """To the processes that this one starts from now on."""
    text = json.dumps([watch.question[:1000], [url.get_secret_value() for url in watch.notify], str(home)])
    if text != os.environ.get(_variable(watch.name)):
        os.environ[_variable(watch.name)] = text


def versions_of(name: str) -> Iterator[KnownWatch]:
    """From the settings if they load, as `serve` last read them, and from what can be read of the file."""
    with suppress(InputError):
        settings = current_settings()
        yield KnownWatch(settings.watch_named(name), settings.home)
    if text := os.environ.get(_variable(name)):
        question, notify, home = json.loads(text)
        yield KnownWatch(WatchSettings(name=name, question=question, notify=notify), Path(home))
    if broken := read_broken_file():
        yield from (KnownWatch(watch, broken.home) for watch in broken.watches({}) if watch.name == name)


def _variable(name: str) -> str:
    return _VARIABLE.format(name.encode(errors="replace").hex().upper())


def read_broken_file() -> BrokenFile | None:
    """None if there is no file to read, or it no longer says which store it means."""
    with suppress(InputError, TypeError):
        if path := config_path():
            text = read_text(path)
            values = _without_bad_lines(text)
            if home := _home(path, text, values):
                tables = _near("watch", values)
                tables = tables if isinstance(tables, list) else [tables]
                return BrokenFile(text, home, [table for table in tables if isinstance(table, dict)])
    return None


def _home(path: Path, text: str, values: dict[str, Any]) -> Path | None:
    if named := os.environ.get("CITEWATCH_HOME"):
        return expanded(named).absolute()
    if stated := _near("home", values):
        return path.parent / expanded(stated)
    return None if re.search(r"(?m)^\s*home\b", text) else Settings().home


def _sound_part(table: dict[str, Any], stored: Mapping[str, str]) -> WatchSettings | None:
    name = _near("name", table)
    if not isinstance(name, str):
        return None
    keys = {"name": name, "question": stored.get(name, name)}
    watch = None
    for key in ("name", "question", "schedule", "timezone", "notify"):
        if value := _near(key, table):
            with suppress(ValueError):
                watch = WatchSettings.model_validate(keys | {key: value})
                keys[key] = value
    return watch


def _near(key: str, table: dict[str, Any]) -> Any:
    """Its value, though the key be misspelt."""
    return next((table[each] for each in get_close_matches(key, table, n=1, cutoff=0.75)), None)


def _without_bad_lines(text: str) -> dict[str, Any]:
    lines = text.split("\n")
    for _ in range(_MOST_BAD_LINES):
        try:
            return tomllib.loads("\n".join(lines))
        except tomllib.TOMLDecodeError as error:
            place = re.search(r"at line (\d+)", str(error))
            del lines[int(place[1]) - 1 if place else -1]
    return {}
