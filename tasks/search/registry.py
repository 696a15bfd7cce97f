"""Which engines there are, which are ready, and which a run uses."""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec

from citewatch.errors import InputError
from citewatch.models.search import EngineStatus, Query
from citewatch.settings import Settings
from citewatch.settings.search import EngineSettings
from citewatch.tasks.search.catalog import engine_names, load_engine
from citewatch.tasks.search.engine import Account, Engine, PackageEngine
from citewatch.tasks.search.engines.library import Library

KEYLESS_DEFAULTS = ("tavily", "wikipedia")
_CX_VARIABLES = ("GOOGLE_CSE_ID", "GOOGLE_CX")


def choose_engines(names: Sequence[str], settings: Settings) -> list[str]:
    """The engines named, else those in the settings, else those with a key, else the keyless ones."""
    for name in settings.engine:
        load_engine(name)
    chosen = known_engines(names or settings.engines) or _with_keys(settings) or list(KEYLESS_DEFAULTS)
    for name in chosen:
        status = _status(name, load_engine(name), settings)
        if not status.ready:
            raise InputError(f"The engine {name} {status.note}")
    return chosen


def known_engines(names: Sequence[str]) -> list[str]:
    """The names as typed, each once. An unknown one is refused; keys are not looked at."""
    typed = list(dict.fromkeys(part.strip().lower() for name in names for part in name.split(",")))
    for name in typed:
        load_engine(name)
    return typed


def engine_statuses(settings: Settings) -> list[EngineStatus]:
    statuses = []
    for name in engine_names():
        try:
            statuses.append(_status(name, load_engine(name), settings))
        except InputError as error:
            statuses.append(EngineStatus(name=name, ready=False, note=str(error)))
    return statuses


def engine_secrets(settings: Settings) -> list[str]:
    """Every engine key within reach, in use or not."""
    keys = [_own_key(name, settings) for name in settings.engine]
    keys += [_from_environment([variable]) for _, engine in _loadable() for variable in engine.key_variables]
    return [key for key in dict.fromkeys(keys) if key]


def cache_key(query: Query, settings: Settings) -> str:
    engine = load_engine(query.engine)
    account = account_for(query.engine, engine, settings)
    # A cached search repeats its notice, which must end once the user has done what it asks.
    notices = filter(None, [engine.notice_for(account)])
    asked = json.dumps([query.model_dump(), account.base_url, account.cx, *notices], sort_keys=True)
    return hashlib.sha256(asked.encode()).hexdigest()


def account_for(name: str, engine: Engine, settings: Settings) -> Account:
    table = settings.engine.get(name, EngineSettings())
    return Account(
        base_url=table.base_url or engine.base_url,
        key=_own_key(name, settings) or _from_environment(engine.key_variables),
        cx=table.cx or (_from_environment(_CX_VARIABLES) if name == "google" else ""),
        contact=settings.contact or "",
    )


def _with_keys(settings: Settings) -> list[str]:
    names = []
    for name, engine in _loadable():
        # Unasked, SerpApi's key is not spent twice, and a Google key without a cx is for something else.
        in_environment = name != "bing" and _from_environment(engine.key_variables)
        meant = in_environment and (name != "google" or account_for(name, engine, settings).cx)
        if meant or _own_key(name, settings):
            names.append(name)
    return names


def _status(name: str, engine: Engine, settings: Settings) -> EngineStatus:
    account = account_for(name, engine, settings)
    variable = next(iter(engine.key_variables), None)
    table = f"under [engine.{name}] in the settings file"
    lack = None
    if isinstance(engine, Library):
        return EngineStatus(name=name, ready=True, note="searches the pages in your store, with no network.")
    if isinstance(engine, PackageEngine):
        if find_spec(engine.package) is None:
            lack = f'needs an extra. In your clone of citewatch, run: pip install ".[{engine.package}]"'
    elif not account.base_url:
        variable = f"CITEWATCH_ENGINE__{name.upper()}__BASE_URL"
        lack = f"needs your server's address. Set {variable}, or base_url {table}."
    elif variable and not account.key and not engine.key_optional:
        lack = f"needs a key. Set {variable}, or api_key {table}."
    elif not (account.key.isascii() and account.key.isprintable()):
        lack = f"has a key with a stray character in it. Copy it again into {variable or 'api_key'}."
    elif name == "google" and not account.cx:
        variable = _CX_VARIABLES[0]
        lack = f"needs the id of your search engine. Set {variable}, or cx {table}."
    keyless = f"works without a key; set {variable} for more searches." if variable else "needs no key."
    note = lack or ("has a key." if account.key else keyless)
    return EngineStatus(
        name=name,
        ready=not lack,
        note=f"{note} {engine.notice_for(account) or ''}".strip(),
        variable=variable,
    )


def _loadable() -> Iterator[tuple[str, Engine]]:
    """A broken plugin troubles only those who name it."""
    for name in engine_names():
        with suppress(InputError):
            yield name, load_engine(name)


def _own_key(name: str, settings: Settings) -> str:
    key = settings.engine.get(name, EngineSettings()).api_key
    return key.get_secret_value().strip() if key else ""


def _from_environment(variables: Sequence[str]) -> str:
    return next((value for name in variables if (value := os.environ.get(name, "").strip())), "")
