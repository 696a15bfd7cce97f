"""`resume`"""

from citewatch.cli import options
from citewatch.cli.destination import destination
from citewatch.cli.output import print_cells, print_report
from citewatch.cli.running import running
from citewatch.flows.runtime.kept import is_brief
from citewatch.models.report import Report
from citewatch.settings.load import load_settings
from citewatch.storage.database import Store
from citewatch.storage.runs import find_run, is_table, load_report


def resume(
    run: options.RunName,
    /,
    *,
    output: options.Output = None,
    format: options.AnyFormat = "text",
    verbose: options.Verbose = False,
) -> int:
    settings = load_settings()
    with Store(settings.home).reading() as db:
        run_id = find_run(db, run)
        has_cells, has_sections = is_table(db, run_id), is_brief(db, run_id)
        if not (has_cells or has_sections):
            load_report(db, run_id)  # Refuses a run that has none, before Prefect is started.
    to = destination(format, output, options.TableFormat if has_cells else options.ReportFormat)
    with running(verbose=verbose):
        from citewatch.api import run_for_report
        from citewatch.flows.resume import resume, resume_brief, resume_table

        table = run_for_report(settings, lambda: resume_table(run_id)) if has_cells else None
        report = table or run_for_report(settings, lambda: (resume_brief if has_sections else resume)(run_id))
    return print_report(report, to) if isinstance(report, Report) else print_cells(report, to)
