"""`table`"""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from citewatch.cli import options
from citewatch.cli.commands.ask import ask
from citewatch.cli.destination import destination
from citewatch.cli.output import print_cells, print_json, tell
from citewatch.cli.running import running
from citewatch.models.signatures import with_options_of
from citewatch.settings.load import load_settings, using


@with_options_of(ask, without={"review", "after"})
def table(
    rows: Annotated[
        Path,
        Parameter(
            help="A CSV, TSV or XLSX file with a header row, a text file with a subject a line, "
            "or a folder in which each document is a row."
        ),
    ],
    /,
    *,
    column: Annotated[
        list[str] | None,
        Parameter(
            help='Such as "Price=How much is the {product}?"; repeatable. By default "Answer={subject}".'
        ),
    ] = None,
    dry_run: Annotated[
        bool, Parameter(help="Say how many searches it would make, and stop.", show_default=False)
    ] = False,
    output: options.Output = None,
    format: options.TableFormat = "text",
    verbose: options.Verbose = False,
    **flags: Any,
) -> int:
    from citewatch.flows.steps.table.estimate import estimate
    from citewatch.flows.steps.table.plan import plan_table, read_table_file
    from citewatch.storage.database import Store
    from citewatch.tasks.table.request import parse_columns

    columns, settings = parse_columns(column or ()), load_settings()
    given = options.as_in_python(flags)
    request = read_table_file(rows, columns, None, given, settings, partial(tell, style="yellow"))
    plan = plan_table(request, settings)
    to = destination(format, output, options.TableFormat, keep=[rows, *plan.files])
    if dry_run:
        ahead = estimate(Store(settings.home), plan, plan.questions)
        if format == "json":
            print_json(ahead.model_dump(mode="json"))
        else:
            print(ahead.words)
        return 0
    with running(verbose=verbose), using(settings):
        from citewatch import api

        filled = api.table(request.rows, columns, name=request.name, **request.options)
    return print_cells(filled, to)
