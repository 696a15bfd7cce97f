"""`ask`"""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from citewatch.cli import options
from citewatch.cli.destination import destination
from citewatch.cli.output import print_report
from citewatch.cli.running import running
from citewatch.settings.load import load_settings, using


def ask(
    question: Annotated[str, Parameter(help="What to find out, in quotes.")],
    /,
    *,
    query: Annotated[
        list[str] | None, Parameter(help="Search for this, not the question; repeatable.")
    ] = None,
    engine: options.Engines = None,
    url: Annotated[
        list[str] | None, Parameter(help="Read this page; repeatable. Without --engine, nothing is searched.")
    ] = None,
    file: Annotated[
        list[Path] | None, Parameter(help="Read this local file, folder or glob, likewise.")
    ] = None,
    crawl: Annotated[
        list[str] | None, Parameter(help="Read the site at and under this address, likewise.")
    ] = None,
    capture: Annotated[
        list[Path] | None, Parameter(help="Read the results in this saved search reply, likewise.")
    ] = None,
    limit: options.Limit = 10,
    max_age: Annotated[str | None, Parameter(help="How old a cached page may be, such as 24h or 0.")] = None,
    llm: Annotated[str | None, Parameter(help="A language model to write the answer, or: none")] = None,
    review: Annotated[
        Literal["auto", "manual"], Parameter(help="With manual, you decide which pages may be cited.")
    ] = "auto",
    depth: Annotated[int, Parameter(help="How many rounds of research are allowed.")] = 1,
    country: options.Country = None,
    language: options.Language = None,
    since: options.Since = None,
    site: options.Site = None,
    as_of: Annotated[
        str | None,
        Parameter(help='The day that "now" and "latest" mean, such as 2024-03-22. By default, today.'),
    ] = None,
    after: Annotated[
        str | None,
        Parameter(help="Follow up this run, starting from its pages: an id, the start of one, or: last"),
    ] = None,
    output: options.Output = None,
    format: options.ReportFormat = "text",
    verbose: options.Verbose = False,
) -> int:
    from citewatch.flows.steps.earlier_run import earlier_run
    from citewatch.flows.steps.preflight import check_inquiry, read_inquiry
    from citewatch.models.inquiry import FollowUp
    from citewatch.tasks.fetch.folders import list_files

    sources = {"engines": engine, "urls": url, "files": file, "crawl": crawl, "captures": capture}
    context = {"limit": limit, "country": country, "language": language, "since": since, "site": site}
    method = {"max_age": max_age, "llm": llm, "review": review, "depth": depth, "as_of": as_of}
    inquiry = read_inquiry(
        {"question": question, "queries": query, "after": after, **sources, **context, **method}
    )
    read = [*list_files(inquiry.files).paths, *inquiry.captures]
    settings = load_settings()
    if isinstance(inquiry, FollowUp):
        earlier = earlier_run(inquiry, settings)
        inquiry, read = inquiry.replace(after=earlier.report.run_id), [*read, *earlier.inquiry.files]
    to = destination(format, output, options.ReportFormat, keep=read)
    check_inquiry(inquiry, settings)
    with running(verbose=verbose), using(settings):
        from citewatch.api import research

        report = research(**inquiry.model_dump(mode="json", exclude_defaults=True))
    return print_report(report, to)
