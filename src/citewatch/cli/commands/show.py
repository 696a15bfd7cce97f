"""`show`"""

from citewatch.cli import options
from citewatch.cli.output import print_check, print_report
from citewatch.cli.stored import open_store
from citewatch.errors import InputError
from citewatch.models.report import Report
from citewatch.storage.runs import find_run, load_any_report


def show(run: options.RunName, /, *, format: options.ReportFormat = "text") -> None:
    with open_store().reading() as db:
        report = load_any_report(db, find_run(db, run))
    if isinstance(report, Report):
        print_report(report, format)
    elif format == "prov":
        raise InputError("An audit has no PROV form. Choose text, json, markdown or html.")
    else:
        print_check(report, format)
