"""The tools. None takes a setting, so a caller cannot loosen the policy, and only `open` takes a path."""

from functools import partial
from inspect import cleandoc
from typing import Annotated, Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.types import ToolAnnotations
from pydantic import Field

from citewatch.flows.steps.preflight import read_inquiry
from citewatch.mcp import arguments, looking, results
from citewatch.mcp.arguments import (
    AsOf,
    Country,
    Crawl,
    Depth,
    Engines,
    Language,
    Limit,
    MaxAge,
    Offset,
    Site,
    Urls,
)
from citewatch.mcp.calls import Runs, look_up
from citewatch.mcp.desk import Desk, as_draft
from citewatch.mcp.folders import Folders
from citewatch.mcp.stored import served_report
from citewatch.models.check import CheckReport
from citewatch.models.report import Report
from citewatch.models.search import Since
from citewatch.models.table import Table
from citewatch.settings.load import current_settings, load_settings
from citewatch.storage.database import Store
from citewatch.version import VERSION

_ON_THE_WEB = ToolAnnotations(read_only_hint=True, open_world_hint=True)
_IN_THE_STORE = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_FIRST_SECTIONS: dict[type, results.Section] = {Report: "claims", CheckReport: "statements", Table: "cells"}
_MOST_NAMES = 100

server: MCPServer[None] = MCPServer(
    "citewatch",
    version=VERSION,
    instructions="Research in which every claim has an exact quote from a stored page. `research` answers by itself. "
    "To work an answer out yourself: `search`, `open`, `find` or `read_source`, and then `submit`, which checks your "
    f"claims and your arithmetic. {results.UNTRUSTED}",
    log_level="WARNING",
)
runs, desk = Runs(), Desk()


def serve(wait_seconds: float, folders: Folders) -> None:
    runs.wait_seconds, desk.folders = wait_seconds, folders
    description = f"{cleandoc(open_sources.__doc__ or '')}\n\n{folders.rule}"
    server.add_tool(open_sources, name="open", description=description, annotations=_ON_THE_WEB)
    server.run("stdio")


@server.tool(annotations=_ON_THE_WEB)
async def research(
    context: Context[None, Any],
    question: str,
    queries: Annotated[list[str] | None, Field(description="Search for these, not the question.")] = None,
    engines: Engines = None,
    urls: Urls = None,
    crawl: Crawl = None,
    limit: Limit = 10,
    max_age: MaxAge = None,
    depth: Depth = 1,
    country: Country = None,
    language: Language = None,
    since: Since | None = None,
    site: Site = None,
    as_of: AsOf = None,
    after: Annotated[str | None, Field(description="The run_id that this is a follow-up to.")] = None,
) -> results.Findings:
    """Research a question on the web. Short answers come first, then claims, each with an exact quote and its source.

    `no_evidence` means that the pages read do not answer it, and `failed` that none could be read.
    `running` means that it takes longer: collect it with get_report, and do not ask again.
    """
    options = {name: value for name, value in locals().items() if name != "context" and value is not None}

    def work() -> results.Findings:
        from citewatch import api

        if after:
            served_report(after, desk.folders)  # Refuses a run that the caller may not read.
        return results.findings(api.research(**options))

    return await runs.start(context, work, partial(results.unfinished_findings, question))


@server.tool(annotations=_ON_THE_WEB)
async def brief(
    context: Context[None, Any],
    topic: str,
    outline: Annotated[
        list[str] | None,
        Field(description="A question for each section. Needed unless the user has set up a language model."),
    ] = None,
    queries: Annotated[list[str] | None, Field(description="Search only for these.")] = None,
    engines: Engines = None,
    urls: Urls = None,
    crawl: Crawl = None,
    limit: Limit = 10,
    max_age: MaxAge = None,
    depth: Depth = 1,
    country: Country = None,
    language: Language = None,
    since: Since | None = None,
    site: Site = None,
    as_of: AsOf = None,
) -> results.Brief:
    """Write a brief on a broad topic: a summary and sections, in which each sentence has an exact quote.

    It searches for each section, and takes minutes. `running` means: collect it with get_report.
    """
    options = {name: value for name, value in locals().items() if name != "context" and value is not None}

    def work() -> results.Brief:
        from citewatch import api

        return results.brief(api.brief(**options))

    return await runs.start(context, work, partial(results.unwritten_brief, topic))


@server.tool(annotations=_ON_THE_WEB)
async def table(
    context: Context[None, Any],
    rows: Annotated[
        list[dict[str, str | int | float | None] | str],
        Field(
            description="Each maps headers to values; a string has the header `subject`. `url` gives its pages."
        ),
    ],
    columns: Annotated[
        dict[str, str],
        Field(description='Names and questions, as in {"Price": "How much is the {product}?"}.'),
    ],
    dry_run: Annotated[bool, Field(description="Only say how many searches it would make.")] = False,
    queries: Annotated[
        list[str] | None, Field(description="Search for these, which may hold {header}.")
    ] = None,
    engines: Engines = None,
    urls: Urls = None,
    crawl: Crawl = None,
    limit: Limit = 10,
    max_age: MaxAge = None,
    depth: Depth = 1,
    country: Country = None,
    language: Language = None,
    since: Since | None = None,
    site: Site = None,
    as_of: AsOf = None,
) -> results.Cells:
    """Ask the same questions of many rows. Each cell has a short answer and its quote, or says why it is empty."""
    own = ("context", "rows", "columns", "dry_run")
    options = {
        name: value for name, value in locals().items() if name not in (*own, "own") and value is not None
    }

    def work() -> results.Cells:
        from citewatch import api

        return results.cells(api.table(rows, columns, name="an agent's table", **options))

    def count() -> results.Cells:
        from citewatch.flows.steps.table.estimate import estimate
        from citewatch.flows.steps.table.plan import plan_table, read_table

        plan = plan_table(read_table(rows, columns, "", options), load_settings())
        return results.Cells(summary=estimate(Store(plan.settings.home), plan, plan.questions).words)

    return await (look_up(count) if dry_run else runs.start(context, work, results.unfinished_cells))


@server.tool(annotations=_ON_THE_WEB)
async def check(
    context: Context[None, Any],
    text: Annotated[str, Field(description="Markdown that cites with links, footnotes, or [1] and a list.")],
) -> results.Audit:
    """Check each cited sentence of a text against its sources: supported, contradicted, not_found or inaccessible."""

    def work() -> results.Audit:
        from citewatch import api

        return results.audit(api.check(text, name="an agent's text"))

    return await runs.start(context, work, results.unfinished_audit)


@server.tool(annotations=_IN_THE_STORE)
async def get_report(
    context: Context[None, Any], run_id: str, section: results.Section | None = None, offset: Offset = 0
) -> results.Page:
    """A page of one section of a stored run. By default its claims, a check's statements, or a table's cells.

    It also waits for a run that was still `running`, and gives what that call would have given as `result`.
    """
    late = runs.late.get(run_id)
    result = late and await runs.collect(context, run_id)
    if late and result is None:
        return results.unfinished_page(section or "claims", offset, run_id, late.progress)

    def work() -> results.Page:
        report = served_report(result.run_id if result else run_id, desk.folders)
        page = results.page_of(report, section or _FIRST_SECTIONS[type(report)], offset)
        return page if section or offset else page.model_copy(update={"result": result})

    return await look_up(work)


@server.tool(annotations=_ON_THE_WEB)
async def search(
    query: str,
    engines: Engines = None,
    limit: Limit = 10,
    country: Country = None,
    language: Language = None,
    since: Since | None = None,
    site: Site = None,
) -> looking.Leads:
    """Search the web, and fetch nothing. Titles and snippets are only leads: `open` a page to cite it."""
    options = {name: value for name, value in locals().items() if name != "query"}

    def work() -> looking.Leads:
        from citewatch.cli.output import tell
        from citewatch.flows.steps.search_alone import search_alone
        from citewatch.tasks.search.registry import choose_engines

        inquiry, settings = read_inquiry({"question": query, **options}), current_settings()
        names = choose_engines(inquiry.engines, settings)
        return looking.leads(
            search_alone([inquiry.query(name, inquiry.question) for name in names], settings, tell)
        )

    return await look_up(work)


async def open_sources(
    context: Context[None, Any],
    urls: Annotated[list[str] | None, Field(max_length=_MOST_NAMES, description="Web pages or PDFs.")] = None,
    files: Annotated[
        list[str] | None,
        Field(max_length=_MOST_NAMES, description="Paths, folders or globs, full or from an allowed folder."),
    ] = None,
    run_id: Annotated[str | None, Field(description="Add to this run. Alone, it lists its sources.")] = None,
    max_age: MaxAge = None,
) -> results.Opened:
    """Read and store pages or files, and give each one's `retrieval_id` and outline.

    Then `find` words in them, `read_source` a page or section, and `submit` your answer, with the `run_id` that
    this returns. A source that could not be read says why in its `outcome`, and the others stand. A run
    reads each source once: to try one again, open it without `run_id`.
    """
    work = partial(desk.open, urls or [], files or [], run_id, max_age)
    return await runs.start(context, work, looking.unfinished_opening, run_id)


@server.tool(annotations=_IN_THE_STORE)
async def find(
    run_id: str,
    text: Annotated[str, Field(max_length=500, description="Words that the source is likely to use.")],
    retrieval_id: Annotated[str | None, Field(description="Look in this source alone.")] = None,
    limit: Annotated[int, Field(ge=1, le=12, description="How many passages.")] = 5,
) -> looking.Found:
    """The passages of a run's sources that best match some words, such as the name of a table's row.

    It goes by words, not meaning. Figures have the scale that `context` gives, such as "In millions".
    """
    return await look_up(partial(desk.find, run_id, text, retrieval_id, limit))


@server.tool(annotations=_IN_THE_STORE)
async def read_source(
    retrieval_id: str,
    offset: Offset = 0,
    length: Annotated[int, Field(ge=1, le=results.PAGE_CHARACTERS)] = 8000,
    page: Annotated[int | None, Field(ge=1, description="Of a PDF, as `find` and the outline count.")] = None,
    section: Annotated[
        str | None,
        Field(max_length=500, description="A section's or table's title, or words that stand in it."),
    ] = None,
) -> looking.SourceText:
    """A page, a section or any part of a source's stored text. A citation's `start` and `end` are offsets into it."""
    return await look_up(partial(desk.read, retrieval_id, page, section, offset, length))


@server.tool(annotations=_IN_THE_STORE)
async def submit(
    context: Context[None, Any],
    run_id: str,
    question: Annotated[str, Field(description="As the user asked it.")],
    claims: Annotated[list[arguments.Claim], Field(max_length=_MOST_NAMES)],
    answers: Annotated[
        list[arguments.ShortAnswer] | None,
        Field(description="The short answer, one for each part. A lone figure needs none."),
    ] = None,
    conflicts: Annotated[
        list[arguments.Conflict] | None, Field(description="Where sources disagree.")
    ] = None,
    gaps: Annotated[list[str] | None, Field(description="Parts that the sources do not answer.")] = None,
    as_of: AsOf = None,
) -> results.Findings:
    """Have your own answer checked against a run's sources, and stored with a receipt for every claim that passes.

    Claims count from 0. Add no knowledge of your own. There are three kinds:
    - Stated, with `citations`: one fact, close to the source's words. Name its subject, and give a figure with its
    sign, currency, scale and period.
    - Calculated, with `calculation` and no citations. First state each input as a claim of its own; an input may
    also be another claim's result. Code computes the formula, and the text must give that one result, rounded as
    you like. A formula has the inputs' names, + - * / **, brackets, min, max, abs and comparisons. Its bare numbers
    are whole numbers up to 12, 100, 360, 365, 1000, or the question's own. Inputs count at full size, so never
    convert millions; a percentage needs * 100; one date minus another gives days.
    - Concluded, with `premises`: a yes or no, ranking or judgement, with no figure, year or name that they lack.

    "claims": [
    {"text": "Acme's sales were $6,140 million in 2023.", "citations": [{"retrieval_id": "…", "quote": "…"}]},
    {"text": "Acme's sales were $5,600 million in 2022.", "citations": [{"retrieval_id": "…", "quote": "…"}]},
    {"text": "Acme's sales grew 9.6% in 2023.", "calculation": {"formula": "(now - before) / before * 100", "inputs":
    [{"name": "now", "figure": "$6,140 million", "claim": 0},
    {"name": "before", "figure": "$5,600 million", "claim": 1}]}},
    {"text": "Yes, Acme's sales grew.", "premises": [2]}],
    "answers": [{"text": "9.6%", "claims": [2]}]

    What does not pass is in `rejected`, with the reason: mend it and submit all again, or leave it out of what you
    tell the user. Another question on the same sources gets a run of its own, so use the `run_id` that comes back.
    """

    def work() -> results.Findings:
        inquiry = read_inquiry({"question": question, "as_of": as_of})
        return desk.submit(run_id, inquiry, as_draft(claims, answers or [], conflicts or [], gaps or []))

    return await runs.start(context, work, partial(results.unfinished_findings, question), run_id)
