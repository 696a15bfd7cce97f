"""What comes before an audit: reading its text, and choosing who gives a second opinion."""

from collections.abc import Sequence
from pathlib import Path

from citewatch.errors import InputError
from citewatch.flows.steps.preflight import check_readable, read_inquiry
from citewatch.models.draft import Draft
from citewatch.models.urls import web_url
from citewatch.settings import Settings
from citewatch.settings.load import current_settings
from citewatch.tasks.check.document import read_address, read_file
from citewatch.tasks.check.local_files import Manuscript
from citewatch.tasks.fetch.folders import list_files


def read_text(given: str | Path | Draft, files: Sequence[str | Path] = ()) -> tuple[Manuscript, str]:
    """The text of a file, of the page that a lone address names, or of `given` itself; and its name.

    `files` are the files, folders and globs that it may cite.
    """
    citable = list_files(read_inquiry({"question": "files", "files": files}).files).paths
    if isinstance(given, Path):
        check_readable(given)
        return Manuscript(
            read_file(given, current_settings()), given.absolute().as_uri(), citable
        ), given.name
    if isinstance(given, str) and len(given.split()) == 1 and web_url(given):
        address = given.strip()
        return Manuscript(read_address(address, current_settings()), address, citable), address
    return Manuscript(given, "", citable), "a text"


def with_second_opinion(settings: Settings, llm: str | bool | None) -> Settings:
    """A draft may be confidential, so a model in the settings is sent none of it unasked."""
    model = settings.llm.model if llm is True else llm if llm and llm != "none" else None
    if llm is True and not model:
        raise InputError("No language model is set. Name one after --llm, or set llm.model.")
    chosen = settings.llm.model_copy(update={"model": model})
    if model:
        from citewatch.llm.endpoint import check_llm_settings

        check_llm_settings(chosen)
    return settings.model_copy(update={"llm": chosen})
