"""`resume`"""

from citewatch.cli import options
from citewatch.cli.output import print_report
from citewatch.cli.running import running
from citewatch.settings.load import load_settings
from citewatch.storage.database import Store
from citewatch.storage.runs import find_run, load_report


def resume(
    run: options.RunName, /, *, format: options.ReportFormat = "text", verbose: options.Verbose = False
) -> int:
    settings = load_settings()
    with Store(settings.home).reading() as db:
        run_id = load_report(db, find_run(db, run)).run_id
    with running(verbose=verbose):
        from citewatch.api import run_for_report
        from citewatch.flows import resume as resuming

        report = run_for_report(settings, lambda: resuming.resume(run_id))
    return print_report(report, format)
