"""`search`. It fetches nothing and is no run, so it does without Prefect."""

from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter

from citewatch.cli import options
from citewatch.cli.exits import FAILED, NOTHING_FOUND
from citewatch.cli.output import console, print_json, tell
from citewatch.errors import InputError
from citewatch.flows.steps.preflight import read_inquiry
from citewatch.flows.steps.search_alone import search_alone
from citewatch.models.paths import expanded
from citewatch.models.search import Candidate, Discovery
from citewatch.report.escape import plain
from citewatch.report.problems import search_ending
from citewatch.settings.load import load_settings
from citewatch.tasks.search.capture import save_capture
from citewatch.tasks.search.registry import choose_engines

Output = Literal["links", "snippets", "both"]


def search(
    query: Annotated[str, Parameter(help="What to search for, in quotes.")],
    /,
    *,
    engine: options.Engines = None,
    limit: options.Limit = 10,
    output: Annotated[Output, Parameter(help="What to print of each result.")] = "both",
    save: Annotated[Path | None, Parameter(help="Write each engine's reply to this folder.")] = None,
    country: options.Country = None,
    language: options.Language = None,
    since: options.Since = None,
    site: options.Site = None,
    format: options.ListFormat = "text",
) -> int:
    context = {"limit": limit, "country": country, "language": language, "since": since, "site": site}
    inquiry, settings = read_inquiry({"question": query, **context}), load_settings()
    queries = [inquiry.query(name, inquiry.question) for name in choose_engines(engine or [], settings)]
    if save:
        _make_folder(save)
    discoveries = search_alone(queries, settings, tell)
    for discovery in discoveries:
        _tell_ending(discovery, save)
    if format == "json":
        print_json(_as_json(discoveries, output))
    else:
        _print_results(discoveries, output)
    states = {each.search.state for each in discoveries}
    return 0 if "observed" in states else NOTHING_FOUND if "empty" in states else FAILED


def _make_folder(folder: Path) -> None:
    try:
        expanded(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot save captures in {folder} ({error.strerror}). Choose another folder."
        ) from None


def _tell_ending(discovery: Discovery, folder: Path | None) -> None:
    search = discovery.search
    if search.state == "observed" and not search.partial:
        tell(f"{search.engine}: {len(discovery.candidates)} results{' (cached)' if search.cached else ''}")
    else:
        tell(f"{search.engine}: {search.state}: {search_ending(search)}", "yellow")
    if search.ignored:
        tell(f"{search.engine} has no parameter for: {', '.join(search.ignored)}", "yellow")
    if search.notice:
        tell(search.notice, "yellow")
    for capture in discovery.captures if folder else []:
        tell(f"Saved {save_capture(capture, folder or '', f'{search.engine}-{search.query}')}")


def _as_json(discoveries: list[Discovery], output: Output) -> dict[str, Any]:
    unwanted = {"links": {"snippet"}, "snippets": {"url", "resolved_url"}, "both": set()}[output]
    rows = [row for discovery in discoveries for row in discovery.candidates]
    return {
        "searches": [each.search.model_dump(mode="json") for each in discoveries],
        "candidates": [
            row.replace(candidate_id=f"source-{place}").model_dump(mode="json", exclude=unwanted)
            for place, row in enumerate(rows)
        ],
    }


def _print_results(discoveries: list[Discovery], output: Output) -> None:
    """Each address once. `--format json` has every row, the excluded ones too."""
    rows: dict[str, Candidate] = {}
    for row in (row for discovery in discoveries for row in discovery.candidates):
        if row.review_state != "excluded":
            rows.setdefault(plain(row.resolved_url or row.url), row)
    out = console()
    for number, (url, row) in enumerate(rows.items(), 1):
        if output == "both":
            out.print(f"{number}. {plain(row.title)}", style="bold", soft_wrap=True)
            out.print(f"   {url}", style="cyan", soft_wrap=True)
            out.print(f"   {plain(row.snippet)}".rstrip(), end="\n\n", soft_wrap=True)
        elif line := url if output == "links" else plain(row.snippet):
            print(line)
