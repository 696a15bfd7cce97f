"""Reading the settings from the TOML file and the environment."""

import json
import os
import tomllib
from collections.abc import Container, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from citewatch.errors import InputError
from citewatch.models.paths import expanded
from citewatch.models.validation import Location, validated
from citewatch.settings.root import Settings

_PREFIX = "CITEWATCH_"
_LISTS = {"engines", "allow_networks", "allow_hosts", "deny_hosts", "prefer_hosts"}
_in_force: ContextVar[Settings | None] = ContextVar("settings", default=None)


def current_settings() -> Settings:
    return _in_force.get() or load_settings()


@contextmanager
def using(settings: Settings) -> Iterator[None]:
    """Flows read their settings here, since a flow's parameters are stored and settings hold keys."""
    token = _in_force.set(settings)
    try:
        yield
    finally:
        _in_force.reset(token)


def config_path() -> Path | None:
    if named := os.environ.get("CITEWATCH_CONFIG"):
        return expanded(named).resolve()
    default = Path("citewatch.toml")
    return default.resolve() if default.exists() else None


def load_settings() -> Settings:
    path = config_path()
    values = _read_file(path) if path else {}
    variables = _apply_environment(values)

    def describe(location: Location) -> str:
        for keys, variable in variables.items():
            if keys[: len(location)] == location[: len(keys)]:
                return f"The variable {variable}"
        key = "".join(f" #{part + 1}" if isinstance(part, int) else f".{part}" for part in location)
        return f"The setting `{key[1:]}` in {path}"

    settings = validated(Settings, values, describe)
    return _anchor_paths(settings, path.parent if path else Path.cwd(), variables)


def read_text(path: Path) -> str:
    try:
        data = path.read_bytes()
        return data.decode(json.detect_encoding(data))
    except OSError as error:
        raise InputError(
            f"Cannot read the settings in {path} ({error.strerror}). Check CITEWATCH_CONFIG."
        ) from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not Unicode text. Save it as UTF-8.") from None


def _read_file(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cure = 'Text needs straight quotes, as in timeout = "30s"'
        if "\u00a0" in text or "\u3000" in text:
            cure += ". The file has a no-break or full-width space, which outside quotes must be a plain one"
        raise InputError(f"{path} is not valid TOML: {error}. {cure}.") from None


def _apply_environment(values: dict[str, Any]) -> dict[tuple[str, ...], str]:
    """Lay each CITEWATCH_TABLE__KEY over `values`, and return the variable behind each path of keys."""
    variables = {}
    for variable, text in os.environ.items():
        if not variable.startswith(_PREFIX) or variable == "CITEWATCH_CONFIG" or not text:
            continue
        *tables, key = variable.removeprefix(_PREFIX).lower().split("__")
        table = values
        for name in tables:
            if not isinstance(table.get(name), dict):
                table[name] = {}
            table = table[name]
        table[key] = _list(text) if key in _LISTS else text
        variables[*tables, key] = variable
    return variables


def _list(text: str) -> list[str]:
    """Both `a,b` and `["a", "b"]`."""
    items = (item.strip(" \"'") for item in text.strip().removeprefix("[").removesuffix("]").split(","))
    return [item for item in items if item]


def _anchor_paths(settings: Settings, folder: Path, from_variables: Container[tuple[str, ...]]) -> Settings:
    """A path in the file means the same wherever the command or a scheduled run starts."""

    def anchored(path: Path | str, *keys: str) -> Path:
        return (Path.cwd() if keys in from_variables else folder) / expanded(path)

    update: dict[str, Any] = {"home": anchored(settings.home, "home")}
    update["watch"] = [
        each.replace(
            files=list(map(anchored, each.files)),
            captures=list(map(anchored, each.captures)),
            rows=anchored(each.rows) if isinstance(each.rows, Path) else each.rows,
            outline=anchored(each.outline) if isinstance(each.outline, Path) else each.outline,
        )
        for each in settings.watch
    ]
    # These take a name as well as a path, so only what is there is a path.
    for name, key in (("rank", "model"), ("verify", "model"), ("fetch", "browser")):
        table = getattr(settings, name)
        value = getattr(table, key)
        if value and value not in ("auto", "none") and (path := anchored(value, name, key)).exists():
            update[name] = table.model_copy(update={key: type(value)(path)})
    return settings.model_copy(update=update)
