"""Every check that can be made before a search is paid for or Prefect is started."""

import json
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from citewatch.errors import InputError
from citewatch.flows.steps.earlier_run import EarlierRun, earlier_run
from citewatch.models.check import Sentence
from citewatch.models.draft import Draft
from citewatch.models.inquiry import MOST_URLS, FollowUp, Inquiry
from citewatch.models.paths import expanded
from citewatch.models.validation import validated
from citewatch.settings import Settings
from citewatch.settings.watch import WatchSettings
from citewatch.tasks.answer.reader import check_reader_settings
from citewatch.tasks.check.local_files import Manuscript, with_links_resolved
from citewatch.tasks.fetch.folders import list_files
from citewatch.tasks.rank.ranker import check_ranker_settings

# Prefect refuses a flow run whose parameters pass 512 KB.
_LARGEST_OPTIONS = 480_000


def read_inquiry(options: Mapping[str, Any]) -> Inquiry:
    given = {name: value for name, value in options.items() if value is not None}
    inquiry = validated(
        FollowUp if "after" in given else Inquiry,
        given,
        lambda at: "The question" if at[0] == "question" else f"The option `{at[0]}`",
    )
    if len(json.dumps(inquiry.urls + inquiry.crawl + inquiry.queries)) > _LARGEST_OPTIONS:
        raise InputError(
            f"The URLs and queries take more than {_LARGEST_OPTIONS // 1000} kB. Split them over several runs."
        )
    return inquiry.replace(files=_absolute(inquiry.files), captures=_absolute(inquiry.captures))


def settings_for(inquiry: Inquiry, settings: Settings) -> Settings:
    """The settings with the inquiry's own options laid over them."""
    update: dict[str, Any] = {}
    if inquiry.llm:
        update["llm"] = settings.llm.model_copy(
            update={"model": None if inquiry.llm == "none" else inquiry.llm}
        )
    if inquiry.max_age is not None:
        update["cache"] = settings.cache.model_copy(update={"max_age": inquiry.max_age})
    if isinstance(inquiry, WatchSettings):
        lists = inquiry.model_dump(include={"allow_hosts", "deny_hosts", "prefer_hosts"}, exclude_none=True)
        update["fetch"] = settings.fetch.model_copy(update=lists)
    return settings.model_copy(update=update)


def check_inquiry(inquiry: Inquiry, settings: Settings) -> list[str]:
    """Returns the engines to search."""
    list_files(inquiry.files)
    if isinstance(inquiry, FollowUp):
        return check_follow_up(earlier_run(inquiry, settings), settings)
    return check_listed_inquiry(inquiry, settings)


def check_follow_up(earlier: EarlierRun, settings: Settings) -> list[str]:
    """Returns the engines to search, should the earlier pages fall short."""
    if earlier.may_search:
        return check_listed_inquiry(earlier.inquiry.replace(urls=[], files=[], crawl=[]), settings)
    if earlier.asked.queries:
        raise InputError("The earlier run searched nowhere, so a query needs an engine to go to. Name one.")
    check_listed_inquiry(earlier.inquiry, settings)
    return []


def check_listed_inquiry(inquiry: Inquiry, settings: Settings) -> list[str]:
    """Returns the engines to search. Its files are not looked at."""
    if isinstance(inquiry, FollowUp):
        raise InputError("Only one question can follow up a run. Leave `after` out.")
    settings = settings_for(inquiry, settings)
    if inquiry.queries and not inquiry.searches:
        raise InputError(
            "A query beside URLs, crawls, files or captures needs an engine to go to. Name one, or drop the query."
        )
    check_settings(settings)
    if inquiry.captures:
        from citewatch.tasks.search.capture import read_capture

        for path in inquiry.captures:
            read_capture(path)
    if not inquiry.searches:
        return []
    from citewatch.tasks.search.registry import choose_engines

    return choose_engines(inquiry.engines, settings)


def read_statements(manuscript: Manuscript, settings: Settings) -> list[Sentence]:
    """The sentences of a text to audit."""
    from citewatch.judge.support.verifier import check_verifier_settings
    from citewatch.tasks.check.markdown import read_sentences

    text = manuscript.text
    if not isinstance(text, str | Draft):
        raise InputError(f"The text to check is a {type(text).__name__}. Read the file, and pass its text.")
    sentences = with_links_resolved(read_sentences(text), manuscript)
    if not any(sentence.cites for sentence in sentences):
        raise InputError(
            "The text has no citations, so there is nothing to check. "
            "Cite with links, footnotes, or marks such as [1] and a list of URLs at the end."
        )
    if len({url for sentence in sentences for url in sentence.urls}) > MOST_URLS:
        raise InputError(f"The text cites more than {MOST_URLS} pages. Check it in parts.")
    check_reading(settings)
    check_verifier_settings(settings)
    return sentences


def check_settings(settings: Settings) -> None:
    check_reading(settings)
    check_ranker_settings(settings)
    check_reader_settings(settings)
    if settings.llm.model:
        from citewatch.judge.support.verifier import check_verifier_settings
        from citewatch.llm.endpoint import check_llm_settings

        check_llm_settings(settings.llm)
        check_verifier_settings(settings)


def check_reading(settings: Settings) -> None:
    if settings.fetch.render:
        from citewatch.tasks.fetch.browser import require_renderer

        require_renderer(settings)
    if settings.prefect.dask and not find_spec("prefect_dask"):
        raise InputError('prefect.dask needs an extra. In the project folder, run: pip install ".[dask]"')


def check_readable(path: Path) -> None:
    try:
        path.open("rb").close()
    except OSError as error:
        raise InputError(f"Cannot read {path} ({error.strerror}). Check the path.") from None


def _absolute(paths: list[Path]) -> list[Path]:
    return list(dict.fromkeys(expanded(path).absolute() for path in paths))
