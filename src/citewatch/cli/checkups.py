"""What `doctor` looks at. Each check describes what it found, or raises the error that a run would meet."""

import shlex

from rich.filesize import decimal

from citewatch.cli.model_names import embedders, judges, readers, rerankers, verifiers
from citewatch.cli.watch_health import check_health
from citewatch.errors import InputError
from citewatch.flows.steps.preflight import check_reading
from citewatch.flows.steps.watch_preflight import check_watch
from citewatch.inference.classifier import is_at_hand, require_runtime
from citewatch.inference.errors import ModelError
from citewatch.inference.folder import local_folder
from citewatch.models.search import Query
from citewatch.report.problems import engine_and_ending
from citewatch.report.wording import count
from citewatch.server.serving import served_apis
from citewatch.settings import Settings
from citewatch.storage.database import Store
from citewatch.storage.private import others_can_read
from citewatch.tasks.search.registry import choose_engines


def store(settings: Settings) -> str:
    found = Store(settings.home)
    found.check_usable()
    return f"{found.path}, {decimal(found.path.stat().st_size)}"


def privacy_warnings(settings: Settings) -> list[str]:
    """For what an earlier release or the user created: we change the mode of no folder."""
    from prefect.settings import get_current_settings

    prefect_home = get_current_settings().home
    contents = {settings.home: "the store, with its copies of pages and files"}
    if others_can_read(prefect_home / "prefect.db"):
        contents.setdefault(prefect_home, "Prefect's database, with its questions and passages")
    return [
        f"Other users can open the folder of {what}. Run: chmod 700 {shlex.quote(str(folder))}"
        for folder, what in contents.items()
        if others_can_read(folder)
    ]


def prefect(settings: Settings) -> str:
    from prefect import __version__

    from citewatch.server.connect import at_api, existing_api, without_password

    api_url = existing_api(settings)
    if api_url is None:
        return f"Version {__version__}. No server is named or serving, so a run starts a temporary one."
    with at_api(api_url, settings.home):
        return f"Version {__version__}. The server at {without_password(api_url)} answers."


def engines(settings: Settings, *, spend: bool) -> str:
    names = choose_engines([], settings)
    if not spend:
        return f"{', '.join(names)}. Not tried: --search spends one search on each."
    from citewatch.flows.steps.library import LibrarySearch
    from citewatch.tasks.search.searcher import Searcher

    library = LibrarySearch(Store(settings.home), settings, lambda _: None)
    with Searcher(settings, "doctor", library) as searcher:
        searches = [
            searcher.search(Query(engine=name, text="bridge", limit=1), name).search for name in names
        ]
    if faults := [each for each in searches if each.state not in ("observed", "empty", "pending")]:
        raise InputError(" ".join(map(engine_and_ending, faults)))
    return f"{', '.join(names)}: each took a search."


def fetching(settings: Settings) -> str:
    check_reading(settings)
    allowed = ", ".join(map(str, settings.fetch.allow_networks))
    return f"Public addresses{f' and {allowed}' if allowed else ' only'}, as {settings.user_agent}"


def ranking(settings: Settings) -> str:
    return _models([*rerankers(settings), *embedders(settings), *judges(settings)], settings, "BM25 alone.")


def reading(settings: Settings) -> str:
    return _models(readers(settings), settings, "No reader.")


def verifying(settings: Settings) -> str:
    return _models(verifiers(settings), settings, "Rules alone.")


def language_model(settings: Settings) -> str:
    if not settings.llm.model:
        return "None: answers are sentences picked from the sources."
    from citewatch.llm.endpoint import check_llm_settings

    check_llm_settings(settings.llm)
    return f"{settings.llm.model} at {settings.llm.base_url}. It was not called."


def watches(settings: Settings) -> str:
    for watch in settings.watch:
        check_watch(watch, settings)
    check_health(settings)
    serving = "is" if served_apis(settings.home) else "is not"
    return f"{count(len(settings.watch), 'watch', 'watches')}. `citewatch serve` {serving} running."


def _models(names: list[str], settings: Settings, without: str) -> str:
    try:
        require_runtime()
    except ModelError as error:
        if {settings.rank.model, settings.rank.embedder, settings.answer.model, settings.verify.model} & set(
            names
        ):
            raise
        return f"{without} {error}" if names else without
    return " ".join(_model(name, settings) for name in names) or without


def _model(name: str, settings: Settings) -> str:
    if not is_at_hand(name, settings.home):
        return f"{name} is fetched on first use, or by `citewatch models`."
    folder = local_folder(name)
    return f"The model in {folder}." if folder else f"{name} is at hand."
