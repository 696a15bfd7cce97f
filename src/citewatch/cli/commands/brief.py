"""`brief`"""

from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from citewatch.cli import options
from citewatch.cli.commands.ask import ask
from citewatch.cli.destination import destination
from citewatch.cli.output import print_json, print_report, tell
from citewatch.cli.running import running
from citewatch.models.signatures import with_options_of
from citewatch.settings.load import load_settings, using


@with_options_of(ask, without={"after"})
def brief(
    topic: Annotated[str, Parameter(help="What the brief is about, in quotes.")],
    /,
    *,
    outline: Annotated[
        Path | None,
        Parameter(help="A text file with a section's question on each line. By default, a model plans them."),
    ] = None,
    dry_run: Annotated[
        bool,
        Parameter(help="Say how many searches and model calls it would make, and stop.", show_default=False),
    ] = False,
    output: options.Output = None,
    format: options.ReportFormat = "text",
    verbose: options.Verbose = False,
    **flags: Any,
) -> int:
    from citewatch.flows.steps.brief.request import check_brief, estimate, read_brief
    from citewatch.tasks.fetch.folders import list_files

    request = read_brief(topic, outline, options.as_in_python(flags))
    read = [*list_files(request.inquiry.files).paths, *request.inquiry.captures, *filter(None, [outline])]
    to = destination(format, output, options.ReportFormat, keep=read)
    settings = load_settings()
    ahead = estimate(request, check_brief(request, settings), settings)
    if dry_run:
        if format == "json":
            print_json(ahead.model_dump(mode="json"))
        else:
            print(ahead.words)
        return 0
    tell(ahead.words)
    with running(verbose=verbose), using(settings):
        from citewatch import api

        given = request.inquiry.model_dump(mode="json", exclude_defaults=True, exclude={"question"})
        report = api.brief(topic, outline=request.outline, **given)
    return print_report(report, to)
